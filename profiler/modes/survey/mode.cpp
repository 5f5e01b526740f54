#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "profiler/mode.hpp"
#include "profiler/modes/kernel/hidden_inputs.hpp"
#include "profiler/modes/sample/one_pass.hpp"
#include "profiler/modes/survey/options.hpp"
#include "profiler/modes/survey/sampled_input.hpp"
#include "translator/formulas/presets.hpp"
#include "translator/translator.hpp"

namespace counterbook::profiler {

namespace {

constexpr translator::ModeTraits traits{"survey", catalog::List::sample, true};
constexpr std::string_view duration = "gpu__time_duration.sum";  // from the trace

std::vector<std::string> sampled_in(const std::vector<translator::Column>& columns) {
  std::vector<std::string> metrics = translator::counters_in(columns);
  std::erase(metrics, duration);
  return metrics;
}

// As many of the preset's values as this chip samples in one pass.
void add_columns(JobPlan& plan, translator::Translator& translator) {
  catalog::Catalog& catalog = translator.catalog();
  const std::string& chip = plan.device.chip;
  if (sampled_in(plan.columns).empty()) {
    const auto can_sample = [&](const std::string& name) {
      return catalog.can_collect(chip, name, catalog::List::sample);
    };
    auto own = translator::find_preset("preset:survey")->columns_where(can_sample);
    while (catalog.passes(chip, sampled_in(own), catalog::List::sample) > 1) own.pop_back();
    plan.columns.insert(plan.columns.begin(), own.begin(), own.end());
  }
  std::erase_if(plan.columns, [](const auto& column) { return column.name == "duration"; });
  plan.columns.insert(plan.columns.begin(),
                      {"duration", "duration", "exact", "nanosecond", std::string(duration)});
}

// On a GPU that never idles, sampling sm__inst_executed loses samples, and its twin loses none.
void count_in_real_time(JobPlan& plan, catalog::Catalog& catalog) {
  const auto in_real_time = [](std::string& text) {
    RE2::GlobalReplace(&text, R"(\bsm__inst_executed\.)", "sm__inst_executed_realtime.");
  };
  const auto is_sampled = [&](const std::string& name) {
    return catalog.can_collect(plan.device.chip, name, catalog::List::sample);
  };
  JobPlan changed = plan;
  for (translator::Column& column : changed.columns) in_real_time(column.expression);
  const std::vector<std::string> metrics = sampled_in(changed.columns);
  if (!std::ranges::all_of(metrics, is_sampled)) return;
  if (catalog.passes(plan.device.chip, metrics, catalog::List::sample) > 1) return;
  std::ranges::for_each(changed.inputs, in_real_time);
  const std::set<std::string> inputs(changed.inputs.begin(), changed.inputs.end());
  changed.inputs.assign(inputs.begin(), inputs.end());
  plan = std::move(changed);
}

// Tracing puts instructions into kernels. How many is known, but not of which kinds.
void allow_for_tracing(JobPlan& plan, std::vector<std::string>& metrics) {
  static const RE2 of_instructions("inst_(executed|issued)|issue_active");
  for (translator::Column& column : plan.columns) {
    for (const std::string& metric : sampled_in({column})) {
      if (!RE2::PartialMatch(metric, of_instructions)) continue;
      const std::string count = instruction_count_of(metric);
      if (count.empty()) {
        throw Error(
            Error::Kind::unmet, "needs_isolate",
            fmt::format("{} would count the instructions that tracing adds to a kernel. Add "
                        "`isolate`, under which there are none.",
                        metric));
      }
      column.status = "approximate";
      column.note =
          "The instructions that tracing adds, as measured on an H100, are taken off. A kernel of "
          "few instructions can read 8% low. With `isolate`, the count is exact.";
      if (std::ranges::count(metrics, count) > 0) continue;
      metrics.push_back(count);
      plan.inputs.push_back(count);
    }
  }
}

void add_collection(JobPlan& plan, const JobRequest& request, catalog::Catalog& catalog) {
  if (!request.get(options::isolate)) count_in_real_time(plan, catalog);
  std::vector<std::string> metrics = sampled_in(plan.columns);
  if (!request.get(options::isolate)) allow_for_tracing(plan, metrics);
  plan.collections = {one_sampled_pass(plan.device.chip, metrics, catalog)};
  add_hidden_inputs(plan, catalog, catalog::List::sample);
  sampled_inputs(plan.collections.front().metrics);
}

std::vector<Cost> costs(const CostQuery& query) {
  if (!query.can_be_sampled) return {};
  return {{"--mode survey", 0.002, "Launches run as they are. Short ones share their samples."},
          {"--mode survey --isolate", 0.14, "Each launch runs alone."}};
}

std::vector<results::Grouping> groupings() {
  using namespace results::keys;
  std::vector all{trace_mode().grouping(), results::by_kernel({&symbol, &kind}),
                  results::by_shape({&symbol, &kind}), results::by_range(range),
                  results::by_rank()};
  all.front().table.most_launches = 1;
  for (results::Grouping& by : all) by.table.sort = by.summarises ? "duration" : "";
  return all;
}

}  // namespace

Mode survey_mode() {
  return {.traits = traits,
          .summary = "Counters for every launch, from samples, while the program runs as it is",
          .options = options::all_of({options::for_names(),
                                      options::for_launches(),
                                      {options::interval_ms, options::isolate}}),
          .groupings = groupings(),
          .is_default_without_names = true,
          .add_columns = add_columns,
          .add_collections = add_collection,
          .costs = costs};
}

}  // namespace counterbook::profiler
