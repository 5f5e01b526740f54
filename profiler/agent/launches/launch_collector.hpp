#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "profiler/wire/messages.hpp"

struct CUctx_st;
struct CUstream_st;

namespace counterbook::profiler::agent {

class DriverHooks;
using Context = CUctx_st*;
using Stream = CUstream_st*;

// A kernel that is about to run, or a graph that runs as a whole.
struct PendingLaunch {
  Context context = nullptr;
  Stream stream = nullptr;
  std::int64_t id = wire::unselected;
  std::int64_t kernel = 0;
  std::int64_t shape = 0;
  std::int64_t correlation = 0;
  bool is_graph = false;
  bool is_enabled = false;  // it is on the job's GPU, and profiling is on
  // Runs it one extra time, and returns the name of the driver's error, or "". There is none for a
  // graph whose effects cannot be undone.
  std::function<std::string()> repeat;
  // Has the driver set up what it otherwise would at the first launch, such as the device heap.
  std::function<void()> load;

  bool is_selected() const { return id != wire::unselected; }
};

// What a mode does around launches. A LaunchWatcher calls it, one call at a time, and never while
// a stream is being captured.
class LaunchCollector {
 public:
  virtual ~LaunchCollector() = default;

  // Asked last, and once, for each launch that the job would select.
  virtual bool wants(std::int64_t /*shape*/) { return true; }

  virtual void before_launch(const PendingLaunch& /*launch*/) {}
  // `error` is the name of the driver's error, or empty.
  virtual void after_launch(const PendingLaunch& /*launch*/, const std::string& /*error*/) {}

  // Called once, for a collector that follows more of the program than its launches.
  virtual void add_hooks(DriverHooks& /*hooks*/) {}

  // cudaProfilerStart and cudaProfilerStop.
  virtual void on_profiling(bool /*is_on*/) {}
  // An NVTX range has ended that NvtxScope::outermost_match() had seen.
  virtual void after_range(std::int64_t /*id*/) {}

  // Only for a graph that will run as a whole.
  virtual void before_graph_is_built(Context /*context*/) {}
  // Kernels are about to run that the watcher cannot report.
  virtual void stand_aside() {}
  virtual void after_synchronize() {}
  virtual void before_context_ends(Context /*context*/) {}
  virtual void tick() {}
  virtual void finish() {}
};

}  // namespace counterbook::profiler::agent
