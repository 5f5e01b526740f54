#pragma once

#include <string>
#include <vector>

namespace counterbook::profiler {

// How a metric's samples make its value for a launch.
struct SampledInput {
  enum class Kind {
    count,     // adds up
    clock,     // a count that goes on while nothing runs, so only the launch's own time is taken
    rate,      // over elapsed time, and so over the launch's own
    quotient,  // a mean, weighted by another of the metrics
    setting,
  };

  Kind kind = Kind::count;
  std::size_t weight = 0;

  bool is_of_work() const { return kind != Kind::clock && kind != Kind::setting; }
};

// One for each. Throws an Error for a metric that cannot be had from its samples.
std::vector<SampledInput> sampled_inputs(const std::vector<std::string>& metrics);

// For a value in proportion to the instructions executed, which tracing adds to, the name of their
// count. Otherwise empty.
std::string instruction_count_of(const std::string& metric);

}  // namespace counterbook::profiler
