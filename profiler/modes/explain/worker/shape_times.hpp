#pragma once

#include <map>
#include <optional>

#include "profiler/worker/rows/recorder.hpp"

namespace counterbook::profiler {

// Where a program's time in kernels goes.
class ShapeTimes {
 public:
  struct Shape {
    results::RowName name;
    wire::Dimensions grid{};
    wire::Dimensions block{};
    std::int64_t dynamic_shared = 0;
    std::optional<std::string> range;  // of its first launch
    std::int64_t launches = 0;
    double time_ns = 0;

    std::string key() const { return wire::shape_name(name.symbol, grid, block, dynamic_shared); }
  };

  struct Choice {
    std::vector<const Shape*> shapes;
    bool rotates = false;
  };

  void add(const Shape& more);

  // The shapes to measure, and whether they repeat often enough to rotate the passes.
  Choice choose(int passes, std::optional<bool> rotates) const;

  void store(JobContext& job) const;

 private:
  std::vector<const Shape*> by_time() const;

  using Key = std::tuple<std::string, wire::Dimensions, wire::Dimensions, std::int64_t>;
  std::map<Key, Shape> shapes_;
};

}  // namespace counterbook::profiler
