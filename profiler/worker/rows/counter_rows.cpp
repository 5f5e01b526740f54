#include "profiler/worker/rows/counter_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace counterbook::profiler {

CounterRows::CounterRows(JobContext& job, bool patches_graphs)
    : job_(job), patches_graphs_(patches_graphs) {
  const auto& inputs = job.plan.inputs;
  for (const Collection& collection : job.plan.collections) {
    auto& places = inputs_of_collection_.emplace_back();
    for (const auto& name : collection.metrics) {
      places.push_back(std::ranges::find(inputs, name) - inputs.begin());
    }
  }
}

std::int64_t CounterRows::add(StoredRow row) {
  if (has_all_counters(row)) job_.status.progress.collected = ++complete_;
  const std::int64_t position = job_.status.progress.rows++;
  job_.rows.put(results::launch_series, {position}, std::move(row));
  return position;
}

void CounterRows::use_collection(std::size_t index) { collection_ = index; }

void CounterRows::fill(std::int64_t position, std::span<const double> values) {
  StoredRow& row = at(position);
  const bool was_complete = has_all_counters(row);
  const auto& places = inputs_of_collection_.at(collection_);
  // Range profiling's software counters need patched code, which a graph that was built beforehand
  // does not run.
  const bool lacks_patches =
      row.cautions.contains(results::Caution::whole_graph) && !patches_graphs_;
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (lacks_patches && is_software(job_.plan.inputs.at(places[index]))) {
      leave_empty(position, "software counters cannot count a graph that runs as a whole");
    } else {
      row.inputs.at(places[index]) = values[index];
    }
  }
  if (!was_complete && has_all_counters(row)) ++complete_;
  ++job_.status.progress.collected;
}

void CounterRows::leave_empty(std::int64_t position, const std::string& reason) {
  StoredRow& row = at(position);
  if (!row.reason.empty()) return;
  row.reason = reason;
  ++empty_by_reason_[reason];
}

void CounterRows::finish(std::string_view plural) {
  Progress& progress = job_.status.progress;
  progress.collected = complete_;
  std::int64_t unexplained = progress.rows - complete_;
  for (const auto& [reason, count] : empty_by_reason_) unexplained -= count;
  if (unexplained > 0) empty_by_reason_["the job ended first"] += unexplained;
  for (const auto& [reason, count] : empty_by_reason_) {
    job_.warn_of_missing(fmt::format("Counters are missing for {} of {} {}: {}.", count,
                                     progress.rows, plural, reason));
  }
}

bool CounterRows::has_all_counters(const StoredRow& row) const {
  return std::ranges::none_of(inputs_of_collection_, [&](const auto& places) {
    return std::ranges::any_of(places,
                               [&](std::size_t place) { return std::isnan(row.inputs.at(place)); });
  });
}

}  // namespace counterbook::profiler
