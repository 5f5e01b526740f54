#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "profiler/modes/trace/worker/traced_activity.hpp"

namespace counterbook::profiler {

// Applies `launch_skip` and `launch_count` to a trace's kernels. They go by the order of the
// launches, but CUPTI hands over each thread's buffers as they fill and their kernels end. So the
// earliest skip + count kernels of each process are held until the job's end.
class LaunchWindow {
 public:
  using Kernel = TracedActivity;
  using Select = std::function<void(Kernel)>;

  LaunchWindow(std::int64_t skip, std::optional<std::int64_t> count, Select select);

  void add(Kernel kernel);
  void finish();

 private:
  // By correlation id, which counts a process's calls. A graph's kernels share one, and go by time.
  using Held = std::multimap<std::pair<std::int64_t, std::int64_t>, Kernel>;

  std::uint64_t skip_;
  bool has_count_;
  std::uint64_t most_held_;
  Select select_;
  std::map<int, Held> held_;  // by process
};

}  // namespace counterbook::profiler
