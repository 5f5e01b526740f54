#include "profiler/mode.hpp"
#include "profiler/modes/trace/keys.hpp"

namespace counterbook::profiler {

namespace {

void put_duration_first(JobPlan& plan, translator::Translator&) {
  std::erase_if(plan.columns, [](const auto& column) { return column.name == "duration"; });
  plan.columns.insert(plan.columns.begin(),
                      {"duration", "duration", "exact", "nanosecond", "duration"});
}

std::vector<results::Grouping> groupings() {
  using namespace results::keys;
  using results::keys::index;
  return {results::by_launch({&index, &name, &symbol, &kind, &pid, &context, &stream, &start_ns,
                              &correlation, &grid, &block, &registers, &static_shared,
                              &dynamic_shared, &bytes, &source_memory, &destination_memory},
                             {&range}),
          results::by_kernel({&symbol, &kind}),
          results::by_shape({&symbol, &kind}),
          results::by_range(range),
          results::by_rank(),
          {.name = "call",
           .series = results::call_series,
           .keys = {&index, &name, &kind, &pid, &thread, &start_ns, &correlation}},
          results::summary_of(results::call_series, "api", {&kind})};
}

}  // namespace

Mode trace_mode() {
  return {.traits = {.name = "trace", .has_launch_values = true},
          .summary = "The times of kernels, copies and API calls, with no counters",
          .options = options::all_of({options::for_names(), options::for_launches()}),
          .groupings = groupings(),
          .needs_counters = false,
          .add_columns = put_duration_first};
}

}  // namespace counterbook::profiler
