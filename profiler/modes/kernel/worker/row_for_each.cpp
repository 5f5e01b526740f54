#include "profiler/modes/kernel/worker/row_for_each.hpp"

#include <ranges>

namespace counterbook::profiler {

RowForEach::RowForEach(const Context& context) : RowBuilder(context) {
  if (job().plan.replay == "rotate") rotated_.emplace(job(), rows(), agent().number);
}

void RowForEach::expect(std::int64_t launch, std::int64_t shape,
                        const std::function<StoredRow()>& make_row) {
  if (rotated_) {
    rotated_->expect(launch, shape, make_row());
    return;
  }
  const std::int64_t position = row_for(launch, make_row);
  if (!job().plan.collections.empty()) waiting_[launch] = position;
}

void RowForEach::on_counters(const wire::Batch& batch, const wire::Bytes& image,
                             Evaluator& evaluator) {
  if (rotated_) {
    rotated_->take(batch, image, evaluator);
    return;
  }
  std::vector<std::size_t> ranges;
  for (std::size_t range = 0; range < batch.launches.size(); ++range) {
    if (batch.launches[range] != wire::unselected) ranges.push_back(range);
  }
  const std::vector<double> values = evaluator.evaluate(image, ranges);
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    const std::size_t width = values.size() / ranges.size();
    rows().fill(take(batch.launches[ranges[index]]),
                std::span(values).subspan(index * width, width));
  }
}

void RowForEach::on_other_frame(const wire::Frame& frame) {
  if (rotated_ && frame.is<wire::RotationWanted>()) agent().answer(rotated_->news());
}

void RowForEach::on_pass_done(std::int64_t launch) {
  take(launch);
  ++job().status.progress.collected;
}

void RowForEach::on_unmeasured(std::int64_t launch, const std::string& reason) {
  if (rotated_) rotated_->leave_empty(launch, reason);
  if (waiting_.contains(launch)) rows().leave_empty(take(launch), reason);
}

void RowForEach::on_gone(const std::string& reason) {
  if (rotated_) rotated_->finish(reason);
  for (const std::int64_t position : std::views::values(waiting_))
    rows().leave_empty(position, reason);
}

std::int64_t RowForEach::take(std::int64_t launch) {
  const std::int64_t position = waiting_.at(launch);
  waiting_.erase(launch);
  return position;
}

}  // namespace counterbook::profiler
