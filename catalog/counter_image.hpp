#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "catalog/metric.hpp"

namespace counterbook::catalog {

// Reads values out of counter images, with no GPU. CUPTI crashes on a damaged image, so this
// belongs in a child process. One thread at a time.
class ImageEvaluator {
 public:
  ImageEvaluator(const std::string& chip, std::vector<std::string> full_names, List list);
  ~ImageEvaluator();

  // One value for each name; NaN where the image does not hold it.
  std::vector<double> evaluate(std::span<const std::uint8_t> image, std::size_t range_index);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A sample's start and end in nanoseconds, on the GPU's own clock.
std::pair<std::int64_t, std::int64_t> gpu_times_of_sample(std::span<const std::uint8_t> image,
                                                          std::size_t range_index);

}  // namespace counterbook::catalog
