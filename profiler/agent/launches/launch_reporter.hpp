#pragma once

#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "profiler/agent/driver_hooks.hpp"
#include "profiler/agent/graph/graph_steps.hpp"
#include "profiler/agent/launches/launch_collector.hpp"
#include "profiler/agent/launches/launch_facts.hpp"
#include "profiler/agent/launches/launch_selector.hpp"

namespace counterbook::profiler::agent {

// Where the program launched something. The context is current.
struct LaunchSite {
  Context context = nullptr;
  CUstream stream = nullptr;
  std::int64_t correlation = 0;
};

struct WholeGraph {
  int number = 0;
  std::span<const GraphStep> steps;
  bool may_launch_graphs = false;
  bool is_older = false;  // than the agent, so that its steps are not known
};

// Tells the worker about each launch that the job selects.
class LaunchReporter {
 public:
  LaunchReporter(JobLink& link, DriverHooks& hooks, std::function<bool(std::int64_t)> wants_shape);

  PendingLaunch report(const LaunchSite& site, const KernelCall& call);
  // It matches by its own name, or by that of any kernel in it that is known.
  PendingLaunch report_graph(const LaunchSite& site, const WholeGraph& whole);

  bool is_on_device(Context context);
  void set_enabled(bool enabled) { selector_.set_enabled(enabled); }

  void report_shape_counts();

  // The driver reuses the handles of unloaded modules and of ended contexts.
  void forget_handles() { handles_are_stale_ = true; }

 private:
  struct Shape {
    std::int64_t id = 0;
    bool is_listed = true;  // in the job's shapes, if it has any
    std::int64_t launches = 0;
  };

  // What is known of a symbol, which outlives its handles.
  struct Symbol {
    std::string name;
    std::int64_t launches = 0;
    std::map<std::tuple<wire::Dimensions, wire::Dimensions, std::int64_t>, Shape> shapes;
  };

  struct KnownKernel {
    std::int64_t id = 0;
    bool matches = false;
    bool is_spared = false;
    Symbol* symbol = nullptr;
    CUfunction function = nullptr;
    wire::Dimensions required_cluster{};
    bool launches_children = false;
  };

  KnownKernel announce(wire::Kernel kernel);
  const KnownKernel& kernel_of(CUfunction handle);
  const KnownKernel& kernel_of_graph(const WholeGraph& whole);
  Shape& shape_of(Symbol& symbol, const KernelCall& call);
  PendingLaunch report(const LaunchSite& site, const KernelCall& call,
                       const std::function<const KnownKernel&()>& find_kernel);

  JobLink& link_;
  LaunchSelector selector_;
  std::optional<LaunchFacts> facts_;
  std::function<bool(std::int64_t)> wants_shape_;
  bool needs_range_ = !link_.settings.request.get(options::ranges).empty();
  std::int64_t most_of_shape_ =
      link_.settings.request.get(options::launches_per_shape).value_or(INT64_MAX);
  std::optional<std::int64_t> invocation_ = link_.settings.request.get(options::invocation);
  std::unordered_map<CUfunction, KnownKernel> kernels_;
  std::unordered_map<int, KnownKernel> graphs_;
  std::unordered_map<std::string, Symbol> symbols_;
  std::unordered_map<Context, bool> on_device_;
  std::mutex parents_mutex_;
  std::set<std::string> parents_;  // the kernels that can launch others from the device
  std::atomic<bool> handles_are_stale_ = false;
  std::int64_t next_kernel_ = 0;
  std::int64_t next_shape_ = 0;
  std::int64_t next_launch_ = 0;
};

}  // namespace counterbook::profiler::agent
