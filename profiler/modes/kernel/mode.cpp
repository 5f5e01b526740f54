#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "profiler/mode.hpp"
#include "profiler/modes/kernel/keys.hpp"
#include "profiler/modes/kernel/passes.hpp"

namespace counterbook::profiler {

namespace {

// Reading an SM's counters takes far longer than reading any other unit's.
double ms_for_a_pass(const std::vector<std::string>& metrics) {
  const auto any = [&](const char* pattern) {
    const RE2 expression(pattern);
    return std::ranges::any_of(metrics,
                               [&](auto& name) { return RE2::PartialMatch(name, expression); });
  };
  if (any(R"(^(sm|smsp|tpc|idc)__([^s]|s[^a])|^l1tex__t_(sectors|bytes)\.|^l1tex__throughput)"))
    return 1.1;
  return any("^([^g]|g[^p]|gp[^u]|gpu__[^t])") ? 0.15 : 0.02;
}

std::vector<Cost> costs(const CostQuery& query) {
  constexpr double ms_to_restore = 6;
  const double one = ms_for_a_pass(query.metrics);
  if (query.passes <= 1) return {{"--mode kernel", one, "Each launch runs alone."}};
  return {{"--replay kernel", query.passes * (one + ms_to_restore),
           "More where the program has much memory."},
          {"--replay application", query.passes * one,
           fmt::format("The program runs {} times.", query.passes)},
          {"--replay rotate", 1.1,
           fmt::format("Only until a shape has its values, which takes {} launches or more. "
                       "Each change of pass adds 60 ms.",
                       query.passes)}};
}

std::string faster_way(const JobRequest& request, int passes) {
  if (request.get(options::replay) == Replay::rotate || request.get(options::launch_count) ||
      request.get(options::launches_per_shape)) {
    return {};
  }
  return passes > 1 ? "--replay rotate takes each pass from another of a kernel's launches, and "
                      "then lets it run free."
                    : "--launches-per-shape 3 measures only a few launches of each kernel, and "
                      "--mode survey samples them all at full speed.";
}

}  // namespace

Mode kernel_mode() {
  using namespace results::keys;
  return {.traits = {"kernel", catalog::List::range, true},
          .summary = "Counters for each kernel launch",
          .options = options::all_of({options::for_names(),
                                      options::for_launches(),
                                      {options::invocation},
                                      options::for_replay()}),
          .groupings = {results::by_launch({&results::keys::index, &name, &symbol, &pid, &context,
                                            &stream, &grid, &block, &invocation, &correlation},
                                           {&range, &range_stack}),
                        results::by_kernel(), results::by_shape(), results::by_range(range),
                        results::by_rank()},
          .needs_names = true,
          .add_collections = plan_passes,
          .costs = costs,
          .faster_way = faster_way};
}

}  // namespace counterbook::profiler
