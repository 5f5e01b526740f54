#include <algorithm>

#include "profiler/mode.hpp"
#include "profiler/modes/source/nvdisasm.hpp"
#include "profiler/modes/stalls/keys.hpp"
#include "profiler/modes/stalls/options.hpp"
#include "profiler/modes/stalls/reasons.hpp"
#include "translator/names/outside_names.hpp"
#include "translator/translator.hpp"

namespace counterbook::profiler {

namespace {

void add_default_columns(JobPlan& plan, translator::Translator& translator) {
  if (!plan.columns.empty()) return;
  plan.columns = sample_columns(sampled_reasons(plan.device.chip, translator.catalog()));
}

void add_collection(JobPlan& plan, const JobRequest&, catalog::Catalog&) {
  plan.collections = {{plan.inputs, false, 1}};
}

std::vector<results::Grouping> groupings() {
  using namespace results::keys;
  std::vector<results::Grouping> all{
      source_mode().grouping("line"),
      source_mode().grouping("instruction"),
      {.name = "kernel", .series = results::sampled_kernel_series, .keys = {&name, &symbol}}};
  for (results::Grouping& by : all) {
    by.keys.push_back(&stall);
    by.table.leading.push_back(&stall);
    by.table.most_columns = 6;
  }
  return all;
}

}  // namespace

// A chip samples the reasons for which it has counters.
std::vector<std::string> sampled_reasons(const std::string& chip, catalog::Catalog& catalog) {
  std::vector names{std::string(sample_count)};
  for (const translator::OutsideName& each : translator::outside_names()) {
    if (reason_in(each.name).empty() || each.given_by == nullptr) continue;
    if (catalog.can_collect(chip, each.nearest.at(0), catalog::List::range)) {
      names.push_back(each.name);
    }
  }
  return names;
}

std::vector<translator::Column> sample_columns(const std::vector<std::string>& names) {
  std::vector<translator::Column> columns;
  for (const std::string& name : names) {
    const std::string label(name == sample_count ? "samples" : reason_in(name));
    if (!label.empty()) columns.push_back({label, name, "exact", "warp", name});
  }
  return columns;
}

Mode stalls_mode() {
  return {.traits = {.name = "stalls", .samples_warps = true},
          .summary = "Where warps wait and why, by source line, while the program runs as it is",
          .options = options::all_of(
              {options::for_names(), options::for_launches(), {options::period_log2}}),
          .groupings = groupings(),
          .missing_tool = [] { return find_tool(nvdisasm_tool).problem; },
          .add_columns = add_default_columns,
          .add_collections = add_collection};
}

}  // namespace counterbook::profiler
