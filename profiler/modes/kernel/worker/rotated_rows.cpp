#include "profiler/modes/kernel/worker/rotated_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "profiler/modes/kernel/witnesses.hpp"
#include "results/columns/input_rule.hpp"

namespace counterbook::profiler {

// Processes share an evaluator.
RotatedRows::RotatedRows(JobContext& job, CounterRows& rows, int process)
    : job_(job),
      rows_(rows),
      metrics_(job.plan.collections.at(0).metrics),
      next_mean_(std::int64_t{process} << 32) {
  for (const std::string& metric : metrics_) {
    is_count_.push_back(results::rule_for(metric).kind == results::InputRule::Kind::count);
  }
}

void RotatedRows::expect(std::int64_t launch, std::int64_t shape, StoredRow row) {
  expected_[launch] = {shape, std::move(row)};
}

std::optional<AlikeLaunches::Launch> RotatedRows::witnesses_in(const Values& values,
                                                               int pass) const {
  const auto value_of = [&](const char* name) -> std::optional<double> {
    const std::size_t place = std::ranges::find(metrics_, name) - metrics_.begin();
    if (place == values.size() || !std::isfinite(values[place])) return std::nullopt;
    return values[place];
  };
  if (const auto patched = value_of(witness::patched_instructions)) return {{pass, *patched}};
  const auto instructions = value_of(witness::instructions);
  if (!instructions) return std::nullopt;
  return {{pass, *instructions, value_of(witness::duration)}};
}

void RotatedRows::take(const wire::Batch& batch, const wire::Bytes& image, Evaluator& evaluator) {
  evaluator_ = &evaluator;
  std::vector<std::size_t> ranges(batch.launches.size());
  std::iota(ranges.begin(), ranges.end(), 0);
  const Values values = evaluator.evaluate(image, ranges);
  std::vector<std::vector<std::int64_t>> means(ranges.size());
  std::set<std::int64_t> seen;
  for (const std::size_t range : ranges) {
    const std::int64_t id = batch.launches[range];
    if (id == wire::unselected) continue;
    const auto first = values.begin() + static_cast<std::ptrdiff_t>(range * metrics_.size());
    Values own(first, first + std::ssize(metrics_));
    const auto launch = witnesses_in(own, batch.pass);
    if (!launch) {
      leave_empty(id, "CUPTI did not count its instructions");
      continue;
    }
    auto [shape_id, row] = std::move(expected_.at(id));
    expected_.erase(id);
    const AlikeLaunches none(job_.status.passes.value_or(1));
    Shape& shape = shapes_.try_emplace(shape_id, none).first->second;
    seen.insert(shape_id);
    // It came along with others, after its shape had its values.
    if (shape.is_closed) continue;
    const std::size_t group = shape.launches.add(*launch);
    if (group == shape.groups.size()) shape.groups.push_back({next_mean_++});
    shape.groups[group].members.push_back({std::move(row), std::move(own)});
    means[range] = {shape.groups[group].mean};
  }
  evaluator.add_to_means(image, means);

  for (const std::int64_t id : seen) {
    Shape& shape = shapes_.at(id);
    wire::Rotation::Need& need = news_[id] = shape.launches.need();
    need.shape = id;
    if (need.passes.empty()) close(shape);
  }
}

wire::Rotation RotatedRows::news() {
  wire::Rotation answer;
  for (auto& [id, need] : std::exchange(news_, {})) answer.needs.push_back(std::move(need));
  return answer;
}

void RotatedRows::close(Shape& shape) {
  if (std::exchange(shape.is_closed, true)) return;
  const AlikeLaunches& launches = shape.launches;
  const bool has_values = std::ranges::any_of(
      launches.groups(), [&](const auto& group) { return launches.has_hardware_passes(group); });
  for (std::size_t place = 0; place < shape.groups.size(); ++place) {
    const AlikeLaunches::Group& alike = launches.groups()[place];
    const Values mean = evaluator_->take_sum(shape.groups[place].mean);
    // A stray launch is left out, like those that ran free.
    if (has_values && !launches.has_hardware_passes(alike) && !alike.repeats()) continue;
    for (Member& member : shape.groups[place].members) store(member, mean, launches, alike);
  }
  shape.groups.clear();
}

void RotatedRows::store(Member& member, Values values, const AlikeLaunches& launches,
                        const AlikeLaunches::Group& group) {
  const bool has_hardware = launches.has_hardware_passes(group);
  const bool has_all = launches.has_all_passes(group);
  for (std::size_t metric = 0; metric < values.size(); ++metric) {
    // A throughput is the greatest of its parts, so it may have a value without some of them.
    const bool is_known = std::isfinite(values[metric]) && (has_hardware || is_count_[metric]);
    if (is_count_[metric] && std::isfinite(member.own[metric])) {
      values[metric] = member.own[metric];
    } else if (!is_known && !has_all) {
      values[metric] = not_collected;
    }
  }
  if (!group.is_exact) member.row.cautions.insert(results::Caution::unlike_launches);
  const std::int64_t position = rows_.add(std::move(member.row));
  rows_.fill(position, values);
  if (has_all) return;
  rows_.leave_empty(
      position, has_hardware ? "software counters met no launch that executed the same instructions"
                             : fmt::format("it repeats too seldom, for {} passes need as many "
                                           "launches of its shape that do the same work",
                                           job_.status.passes.value_or(1)));
}

void RotatedRows::leave_empty(std::int64_t launch, const std::string& reason) {
  auto entry = expected_.extract(launch);
  if (!entry.empty()) rows_.leave_empty(rows_.add(std::move(entry.mapped().second)), reason);
}

void RotatedRows::finish(const std::string& reason) {
  for (auto& [id, shape] : shapes_) close(shape);
  while (!expected_.empty()) leave_empty(expected_.begin()->first, reason);
}

}  // namespace counterbook::profiler
