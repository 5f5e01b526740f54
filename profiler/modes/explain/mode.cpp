#include "profiler/mode.hpp"
#include "profiler/modes/explain/options.hpp"
#include "profiler/modes/kernel/passes.hpp"
#include "profiler/modes/kernel/witnesses.hpp"
#include "profiler/modes/stalls/reasons.hpp"
#include "translator/translator.hpp"

namespace counterbook::profiler {

namespace {

constexpr translator::ModeTraits traits{"explain", catalog::List::range, true};

void refuse_other_replay(const JobRequest& request) {
  const Replay replay = request.get(options::replay);
  if (replay != Replay::application && replay != Replay::none) return;
  throw Error(
      Error::Kind::invalid, "invalid_request",
      "Mode explain needs several passes in one run, so its replay is 'kernel' or 'rotate'.");
}

void add_columns(JobPlan& plan, translator::Translator& translator) {
  const auto own = translator.columns(plan.device.chip, {"preset:explain"}, {}, traits);
  std::erase_if(plan.columns, [&](const translator::Column& column) {
    return std::ranges::count(own, column.name, &translator::Column::name) > 0;
  });
  plan.columns.insert(plan.columns.begin(), own.begin(), own.end());
}

// The worker may choose the other replay, once it has seen whether the kernels repeat.
void add_collections(JobPlan& plan, const JobRequest& request, catalog::Catalog& catalog) {
  plan_passes(plan, JobRequest(request).set(options::replay, Replay::rotate), catalog);
  const std::vector<std::string> reasons = sampled_reasons(plan.device.chip, catalog);
  plan.inputs.insert(plan.inputs.end(), reasons.begin(), reasons.end());
}

std::vector<translator::Column> only_duration(const std::vector<std::string>& /*inputs*/) {
  return {{"duration", "duration", "exact", "nanosecond", std::string(witness::duration)}};
}

std::vector<results::Grouping> groupings() {
  using namespace results::keys;
  results::Grouping traced = trace_mode().grouping();
  traced.series = results::traced_series;
  traced.own_columns = only_duration;
  results::Grouping lines = stalls_mode().grouping("line");
  lines.own_columns = sample_columns;
  return {results::by_kernel(),
          results::by_shape(),
          results::by_range(range),
          {.name = "time",
           .series = results::time_series,
           .keys = {&name, &symbol, &invocations, &grid, &block, &dynamic_shared, &range},
           .own_columns = only_duration},
          traced,
          lines};
}

}  // namespace

Mode explain_mode() {
  return {.traits = traits,
          .summary =
              "What `explain` needs, for the kernels that take the time. It runs the program twice",
          .options = options::all_of(
              {options::for_names(), options::for_launches(), {options::replay, options::once}}),
          .groupings = groupings(),
          .check = refuse_other_replay,
          .add_columns = add_columns,
          .add_collections = add_collections};
}

}  // namespace counterbook::profiler
