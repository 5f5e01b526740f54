#include "profiler/agent/collectors.hpp"
#include "profiler/agent/launches/launch_watcher.hpp"
#include "profiler/modes/stalls/agent/stall_collector.hpp"
#include "profiler/modes/trace/agent/traced.hpp"

namespace counterbook::profiler::agent {

// One run finds the kernels that matter and their lines, and another reads their counters.
std::unique_ptr<Collector> explain_collector(JobLink& link) {
  if (!link.settings.runs_as_is) return kernel_collector(link);
  cuda::use_cupti(link.settings.cupti_path);
  return watch_launches(link, std::make_unique<Traced<StallCollector>>(link));
}

}  // namespace counterbook::profiler::agent
