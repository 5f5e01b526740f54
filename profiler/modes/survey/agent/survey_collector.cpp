#include <chrono>

#include "profiler/agent/collectors.hpp"
#include "profiler/agent/launches/launch_watcher.hpp"
#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/survey/options.hpp"
#include "profiler/modes/trace/agent/traced.hpp"

namespace counterbook::profiler::agent {

namespace {

// Leaves the GPU idle for more than a sample on both sides of each selected launch.
class Isolator : public LaunchCollector {
 public:
  explicit Isolator(JobLink& link)
      : link_(link),
        gap_(link.shared->sample_interval.load() + std::chrono::nanoseconds(2 * margin_ns)) {}

  // A copy may have run since the last gap.
  void before_launch(const PendingLaunch& launch) override {
    if (launch.is_selected()) leave_gap(launch.kernel);
  }

  void after_launch(const PendingLaunch& launch, const std::string& /*error*/) override {
    if (launch.is_selected()) leave_gap(launch.kernel);
  }

 private:
  using Clock = std::chrono::steady_clock;

  // A fault stays with the context, for the program to see. Sleeping would take far longer.
  void leave_gap(std::int64_t kernel) {
    const Awaiting awaiting(link_, kernel);
    DRIVER(cuCtxSynchronize)();
    const auto until = Clock::now() + gap_;
    while (Clock::now() < until || is_sampler_behind()) {
    }
  }

  // A busy GPU's samples can take longer to decode than to come, and an idle one's do not. A
  // sampler that is far behind has stopped.
  bool is_sampler_behind() const {
    const Clock::time_point due = link_.shared->sampler_due;
    const Clock::time_point now = Clock::now();
    return due < now && now < due + std::chrono::milliseconds(200);
  }

  JobLink& link_;
  std::chrono::nanoseconds gap_;
};

}  // namespace

std::unique_ptr<Collector> survey_collector(JobLink& link) {
  if (!link.settings.of_mode.get<wire::TraceSettings>().serialises) return trace_collector(link);
  cuda::use_cupti(link.settings.cupti_path);
  return watch_launches(link, std::make_unique<Traced<Isolator>>(link));
}

}  // namespace counterbook::profiler::agent
