#include "profiler/modes/trace/worker/launch_window.hpp"

#include <algorithm>

namespace counterbook::profiler {

namespace {

// One that never began comes last.
std::int64_t start_of(const LaunchWindow::Kernel& kernel) {
  return kernel.activity.start_ns > 0 ? kernel.activity.start_ns : INT64_MAX;
}

}  // namespace

LaunchWindow::LaunchWindow(std::int64_t skip, std::optional<std::int64_t> count, Select select)
    : skip_(skip),
      has_count_(count.has_value()),
      most_held_(skip_ + count.value_or(0)),
      select_(std::move(select)) {}

void LaunchWindow::add(Kernel kernel) {
  if (most_held_ == 0 && !has_count_) {
    select_(std::move(kernel));
    return;
  }
  Held& held = held_[kernel.process];
  const std::pair order(kernel.activity.correlation, start_of(kernel));
  held.emplace(order, std::move(kernel));
  if (held.size() <= most_held_) return;
  const auto latest = held.extract(std::prev(held.end()));
  if (!has_count_) select_(std::move(latest.mapped()));
}

// Processes share no count of calls, so of their next kernels the one that began first goes first.
void LaunchWindow::finish() {
  std::erase_if(held_, [](const auto& process) { return process.second.empty(); });
  for (std::uint64_t place = 0; !held_.empty() && (!has_count_ || place < most_held_); ++place) {
    const auto next = std::ranges::min_element(
        held_, {}, [](const auto& process) { return start_of(process.second.begin()->second); });
    const auto earliest = next->second.extract(next->second.begin());
    if (next->second.empty()) held_.erase(next);
    if (place >= skip_) select_(std::move(earliest.mapped()));
  }
  held_.clear();
}

}  // namespace counterbook::profiler
