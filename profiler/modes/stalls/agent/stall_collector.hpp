#pragma once

#include <chrono>
#include <optional>

#include "profiler/agent/launches/launch_collector.hpp"
#include "profiler/modes/source/agent/cubin_sender.hpp"
#include "profiler/modes/stalls/agent/pc_session.hpp"

namespace counterbook::profiler::agent {

// Samples the warps' program counters from a selected launch until one that is not.
class StallCollector : public LaunchCollector {
 public:
  explicit StallCollector(JobLink& link) : link_(link) {}

  void add_hooks(DriverHooks& hooks) override;
  void before_launch(const PendingLaunch& launch) override;
  void on_profiling(bool is_on) override;
  void before_context_ends(Context context) override;
  void tick() override;
  void finish() override;

 private:
  using Clock = std::chrono::steady_clock;

  void pause();
  void close();

  JobLink& link_;
  CubinSender cubins_{link_};
  std::optional<PcSession> session_;
  Clock::time_point opened_at_;
  std::int64_t last_kernel_ = 0;
};

}  // namespace counterbook::profiler::agent
