#include "profiler/jobs/job_results.hpp"

#include <algorithm>

#include "profiler/mode.hpp"

namespace counterbook::profiler {

namespace {

results::Conditions conditions_of(const Job& job, const JobPlan& plan, const Mode& mode) {
  results::Conditions conditions{
      .device = plan.device.index,
      .device_name = plan.device.name,
      .chip = plan.device.chip,
      .cupti_version = job.cupti_version,
      .counterbook_version = plan.version,
      .passes = job.passes.value_or(plan.passes()),
      .runs = job.progress.runs,
      .replay = job.replay.value_or(plan.replay),
      .flush_cache =
          job.request.get(options::flush_cache) || plan.flushes_cache || job.replay == "kernel",
      .could_replay = mode.takes(options::replay.name) && plan.imported_from.empty(),
      .imported_from = plan.imported_from};
  const auto clock = plan.device.attributes.find("device__attribute_clock_rate");
  if (clock != plan.device.attributes.end()) conditions.clock_rate_mhz = clock->second / 1000;
  return conditions;
}

bool selects_all(const JobRequest& request) {
  return request.get(options::kernels).empty() && request.get(options::launch_skip) == 0 &&
         !request.get(options::launch_count) && request.get(options::ranges).empty() &&
         !request.get(options::launches_per_shape);
}

void add_rank_and_host(results::Grouping& by) {
  if (by.summarises) return;
  by.keys.insert(by.keys.end(), {&results::keys::rank, &results::keys::host});
  if (by.table.is_timeline) by.table = {.trailing = nullptr};
  if (!by.table.title.empty()) by.table.title.push_back(&results::keys::rank);
}

}  // namespace

std::vector<results::Grouping> groupings_of(const JobPlan& plan) {
  std::vector<results::Grouping> all = mode_named(plan.mode).groupings;
  // A launch has only one pass of its own.
  if (plan.replay == "rotate") {
    std::erase_if(
        all, [](const auto& by) { return !by.summarises && by.series == results::launch_series; });
    std::ranges::stable_partition(all, [](const auto& by) { return by.name == "shape"; });
  }
  if (plan.has_ranks) std::ranges::for_each(all, add_rank_and_host);
  if (!plan.has_only_summaries) return all;
  std::erase_if(all, [](const auto& by) { return !by.summarises || !by.apart.empty(); });
  if (all.empty()) throw std::out_of_range("its mode has no summaries");
  for (results::Grouping& by : all) {
    by.series = by.name;
    by.is_stored = true;
  }
  return all;
}

results::JobResults results_of(const std::filesystem::path& data_dir, const OpenJob& open) {
  const auto& [job, plan, parts] = open;
  const Mode& mode = mode_named(plan.mode);
  results::Source source{data_dir, parts, plan.inputs, {}, job.finished()};
  const std::vector<results::Grouping> groupings = groupings_of(plan);
  for (const results::Grouping& each : groupings) {
    if (std::ranges::count(each.keys, &results::keys::start_ns) > 0)
      source.series.push_back(each.series);
  }
  return {
      {plan.mode, groupings.front(), job.complete, conditions_of(job, plan, mode), plan.columns},
      std::move(source),
      groupings,
      selects_all(job.request)};
}

}  // namespace counterbook::profiler
