#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "profiler/wire/messages.hpp"

namespace counterbook::profiler::agent {

// Decides, under rotation, which launches are measured and in which pass. Each batch is one pass,
// and is costly to begin. So every shape that lacks values is measured in the batch at hand, which
// ends when one of them comes round again.
class PassChooser {
 public:
  // `ask` waits until the worker has read the batches so far.
  explicit PassChooser(std::function<wire::Rotation(int next_pass)> ask) : ask_(std::move(ask)) {}

  // Asked once for each launch, in their order.
  bool wants(std::int64_t shape);
  bool is_done(std::int64_t shape) { return shapes_[shape].is_done(); }

  // Whether the batch should end before this launch.
  bool ends_batch(std::int64_t shape) const;

  // The pass for a batch that begins with this launch. Any but the next costs a batch for each that
  // is passed over.
  int begin_batch(std::int64_t shape, int passes);

  void count(std::int64_t shape);
  int pass() const { return pass_; }

 private:
  struct Shape {
    std::optional<wire::Rotation::Need> need;  // as the worker last said
    std::set<int> passes;
    int in_this_batch = 0;

    bool is_done() const { return need && need->passes.empty(); }
  };

  std::function<wire::Rotation(int)> ask_;
  std::map<std::int64_t, Shape> shapes_;
  int pass_ = -1;
  bool has_repeated_pass_ = false;  // some shape has, and may need no more
  int passengers_left_ = 0;
};

}  // namespace counterbook::profiler::agent
