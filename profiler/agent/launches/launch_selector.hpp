#pragma once

#include "profiler/wire/messages.hpp"
#include "profiler/wire/shared_state.hpp"

namespace counterbook::profiler::agent {

// Decides which launches a job measures. The counts are the whole run's, over all its processes.
class LaunchSelector {
 public:
  LaunchSelector(const wire::Settings& settings, wire::SharedState& shared)
      : skip_(settings.request.get(options::launch_skip)),
        count_(settings.request.get(options::launch_count).value_or(INT64_MAX)),
        shared_(shared),
        enabled_(settings.request.get(options::profile_from_start)) {}

  // cudaProfilerStart and cudaProfilerStop.
  void set_enabled(bool enabled) { enabled_ = enabled; }

  bool is_enabled() const { return enabled_; }

  // Counts a launch, and says whether it is measured. `matches` is only asked when it matters.
  template <typename Matches>
  bool select(bool on_device, const Matches& matches) {
    ++shared_->launches;
    if (!on_device) return false;
    ++shared_->on_device;
    if (!enabled_) return false;
    ++shared_->enabled;
    if (!matches()) return false;
    const std::int64_t place = shared_->matched++ - skip_;
    return place >= 0 && place < count_;
  }

 private:
  std::int64_t skip_;
  std::int64_t count_;
  wire::SharedState& shared_;
  std::atomic<bool> enabled_;
};

}  // namespace counterbook::profiler::agent
