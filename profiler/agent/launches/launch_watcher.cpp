#include "profiler/agent/launches/launch_watcher.hpp"

#include <algorithm>
#include <span>

#include "profiler/agent/graph/graph_runner.hpp"
#include "profiler/agent/graph/graph_table.hpp"
#include "profiler/agent/graph/plain_calls.hpp"
#include "profiler/agent/launches/driver_kernels.hpp"
#include "profiler/agent/launches/launch_reporter.hpp"
#include "profiler/agent/nvtx/nvtx_ranges.hpp"
#include "profiler/agent/pinned_memory.hpp"
#include "profiler/cuda/libraries.hpp"

namespace counterbook::profiler::agent {

namespace {

std::string error_name(CUresult result) {
  return result == CUDA_SUCCESS ? "" : cuda::name_of(result);
}

// For each of the driver's ways to launch a kernel: its stream, its shape, and the same call again.
struct KernelLaunch {
  CUstream stream;
  KernelCall call;
  std::function<CUresult(CUstream)> repeat;
};

KernelLaunch describe(const cuLaunchKernel_params& params) {
  return {params.hStream, call_of(params.f, params), [p = params](CUstream stream) {
            return DRIVER(cuLaunchKernel)(p.f, p.gridDimX, p.gridDimY, p.gridDimZ, p.blockDimX,
                                          p.blockDimY, p.blockDimZ, p.sharedMemBytes, stream,
                                          p.kernelParams, p.extra);
          }};
}

KernelLaunch describe(const cuLaunchCooperativeKernel_params& params) {
  return {params.hStream, call_of(params.f, params), [p = params](CUstream stream) {
            return DRIVER(cuLaunchCooperativeKernel)(p.f, p.gridDimX, p.gridDimY, p.gridDimZ,
                                                     p.blockDimX, p.blockDimY, p.blockDimZ,
                                                     p.sharedMemBytes, stream, p.kernelParams);
          }};
}

KernelLaunch describe(const cuLaunchKernelEx_params& params) {
  if (params.config == nullptr) return {};
  KernelCall call = call_of(params.f, *params.config);
  for (const auto& attribute : std::span(params.config->attrs, params.config->numAttrs)) {
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
      call.cluster = cluster_of(attribute.value);
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE)
      call.cluster_policy = attribute.value.clusterSchedulingPolicyPreference;
  }
  return {params.config->hStream, call, [params](CUstream stream) {
            CUlaunchConfig config = *params.config;
            config.hStream = stream;
            return DRIVER(cuLaunchKernelEx)(&config, params.f, params.kernelParams, params.extra);
          }};
}

class LaunchWatcher : public Collector {
 public:
  LaunchWatcher(JobLink& link, std::unique_ptr<LaunchCollector> collector)
      : link_(link),
        collector_(std::move(collector)),
        hooks_(link),
        reporter_(link, hooks_, [this](std::int64_t shape) { return collector_->wants(shape); }),
        graphs_(hooks_, [this](Context context) {
          if (open_captures_ == 0 && context != nullptr && reporter_.is_on_device(context)) {
            collector_->before_graph_is_built(context);
          }
        }) {
    hook_launches();
    hook_captures();
    hook_control();
    hook_resources();
    collector_->add_hooks(hooks_);
    if (reports_driver_kernels_) {
      hook_driver_kernels(hooks_, [this](const Call& call) {
        if (open_captures_ == 0) collector_->before_launch({call.context});
      });
    }
    if (link.settings.replay == "kernel") {
      hooks_.gate_memory_calls();
      track_pinned_memory(hooks_);
    }
    hooks_.start();
  }

  ~LaunchWatcher() override { hooks_.unsubscribe(); }  // before what the handlers use
  LaunchWatcher(const LaunchWatcher&) = delete;
  LaunchWatcher& operator=(const LaunchWatcher&) = delete;

  void tick() override {
    hooks_.locked([&] {
      if (open_captures_ == 0) collector_->tick();
    });
  }

  void finish() override {
    hooks_.locked([&] {
      collector_->finish();
      reporter_.report_shape_counts();
      // Kept, because its hooks can be running on other threads.
      finished_.push_back(std::exchange(collector_, std::make_unique<LaunchCollector>()));
    });
  }

 private:
  // A call and its per-thread-stream twin take the same arguments; a null stream means another.
  template <typename Params>
  void hook_launch(CUpti_CallbackId plain, CUpti_CallbackId per_thread) {
    for (const auto id : {plain, per_thread}) {
      const auto on_entry = [=, this](const Call& call) {
        launching_.reset();
        failure_ = CUDA_SUCCESS;
        default_stream_ = id == plain ? nullptr : CU_STREAM_PER_THREAD;
        if (call.context != nullptr) on_launch(call, arguments<Params>(call));
      };
      const auto on_exit = [this](const Call& call) {
        if (failure_ != CUDA_SUCCESS) result_of(call) = failure_;
        if (launching_) collector_->after_launch(*launching_, error_name(result_of(call)));
      };
      hooks_.add({id}, {on_entry, on_exit});
    }
  }

  void hook_launches() {
    hook_launch<cuLaunchKernel_params>(CALL(cuLaunchKernel), CALL(cuLaunchKernel_ptsz));
    hook_launch<cuLaunchCooperativeKernel_params>(CALL(cuLaunchCooperativeKernel),
                                                  CALL(cuLaunchCooperativeKernel_ptsz));
    hook_launch<cuLaunchKernelEx_params>(CALL(cuLaunchKernelEx), CALL(cuLaunchKernelEx_ptsz));
    hook_launch<cuGraphLaunch_params>(CALL(cuGraphLaunch), CALL(cuGraphLaunch_ptsz));
  }

  LaunchSite site_of(const Call& call, CUstream stream) const {
    return {call.context, stream != nullptr ? stream : default_stream_, call.correlationId};
  }

  template <typename Params>
  void on_launch(const Call& call, const Params& params) {
    KernelLaunch kernel = describe(params);
    const LaunchSite site = site_of(call, kernel.stream);
    if (is_capturing(site.stream)) return;
    PendingLaunch launch = reporter_.report(site, kernel.call);
    if (launch.is_selected() && link_.settings.replay == "kernel") {
      launch.repeat = [repeat = kernel.repeat, site] { return error_name(repeat(site.stream)); };
      launch.load = [repeat = std::move(kernel.repeat)] { load_without_running(repeat); };
    }
    begin(std::move(launch));
  }

  void on_launch(const Call& call, const cuGraphLaunch_params& params) {
    const LaunchSite site = site_of(call, params.hStream);
    GraphTable::Entry* graph = graphs_.find(params.hGraph);
    if (is_capturing(site.stream)) return;
    if (graph == nullptr) {
      begin(link_.settings.is_attached
                ? reporter_.report_graph(
                      site, {.number = graphs_.number_of_older(params.hGraph), .is_older = true})
                : PendingLaunch{site.context});
      return;
    }
    const std::vector<GraphStep>& steps = graph->copy.steps();
    if (link_.settings.runs_as_is || !graphs_.can_run_apart(graph->copy, site.context) ||
        !can_substitute(site.context)) {
      order_after_last_launch(*graph, site.stream, false);
      PendingLaunch whole =
          reporter_.report_graph(site, {graph->number, steps, graphs_.has_device_graphs()});
      if (graph->copy.can_repeat()) {
        whole.repeat = [params, site] {
          return error_name(DRIVER(cuGraphLaunch)(params.hGraph, site.stream));
        };
        whole.load = [params, site] { DRIVER(cuGraphUpload)(params.hGraph, site.stream); };
      }
      begin(std::move(whole));
      return;
    }

    std::vector<PendingLaunch> launches;
    launches.reserve(steps.size());
    for (const GraphStep& step : steps) {
      const bool is_kernel = step.type == CU_GRAPH_NODE_TYPE_KERNEL;
      launches.push_back(is_kernel ? reporter_.report(site, step.call)
                                   : PendingLaunch{site.context});
    }
    const bool runs_apart = !link_.settings.metrics.empty() && open_captures_ == 0 &&
                            std::ranges::any_of(launches, &PendingLaunch::is_selected);
    order_after_last_launch(*graph, site.stream, runs_apart);
    if (runs_apart) {
      substitute_graph(call, empty_graph(site.context));
      run_nodes(steps, site.stream, launches);
      return;
    }
    if (open_captures_ > 0) {
      for (const PendingLaunch& launch : launches) leave_for_capture(launch);
    }
    begin({site.context});
  }

  // The driver keeps a graph's launches in order, and does not know of those that ran apart.
  void order_after_last_launch(GraphTable::Entry& graph, CUstream stream, bool runs_apart) const {
    const bool is_same_stream = stream == graph.last_stream && stream != CU_STREAM_PER_THREAD;
    if ((runs_apart || graph.last_ran_apart) && !is_same_stream && open_captures_ == 0) {
      DRIVER(cuCtxSynchronize)();
    }
    graph.last_stream = stream;
    graph.last_ran_apart = runs_apart;
  }

  // The nodes are the program's work, so they all run even if collecting fails on the way.
  void run_nodes(std::span<const GraphStep> steps, CUstream stream,
                 std::span<PendingLaunch> launches) {
    std::size_t begun = 0;
    CUresult result = CUDA_SUCCESS;
    const auto enqueue_step = [&](std::size_t index, CUstream branch) {
      PendingLaunch& launch = launches[index];
      const bool is_kernel = steps[index].type == CU_GRAPH_NODE_TYPE_KERNEL;
      launch.stream = branch;
      launch.repeat = [&] { return error_name(enqueue(steps[index], branch)); };
      launch.load = [&] { load_without_running(std::bind_front(enqueue, steps[index])); };
      ++begun;
      link_.attempt([&] {
        if (is_kernel || (reports_driver_kernels_ && may_be_driver_kernel(steps[index]))) {
          collector_->before_launch(launch);
        }
      });
      result = enqueue(steps[index], branch);
      if (is_kernel) link_.attempt([&] { collector_->after_launch(launch, error_name(result)); });
      launch.id = wire::unselected;
      cuda::check(result, "A node of the graph");
    };
    try {
      run_apart(
          steps, stream, [&](std::size_t index) { return launches[index].is_selected(); },
          enqueue_step);
    } catch (const ProblemError& error) {
      const CUresult fault = DRIVER(cuStreamQuery)(stream);
      const bool has_faulted = fault != CUDA_SUCCESS && fault != CUDA_ERROR_NOT_READY;
      failure_ = has_faulted ? fault : result != CUDA_SUCCESS ? result : CUDA_ERROR_UNKNOWN;
      for (const PendingLaunch& launch : launches) {
        link_.report_unmeasured({launch.id}, std::string("its graph failed: ") + error.what());
      }
      if (has_faulted || begun == 0) return;
      link_.channel.send(wire::Failure{
          {"graph_failed",
           std::string(
               "A graph could not be run node by node, and its launch was given an error. ") +
               error.what(),
           "Leave the graph's kernels out with `kernels`, or use the mode trace."}});
    }
  }

  CUgraphExec empty_graph(Context context) {
    CUgraphExec& empty = empty_graphs_[context];
    if (empty == nullptr) {
      CUgraph graph = nullptr;
      DRIVER_CALL(cuGraphCreate, &graph, 0);
      DRIVER_CALL(cuGraphInstantiateWithFlags, &empty, graph, 0);
      DRIVER_CALL(cuGraphDestroy, graph);
    }
    return empty;
  }

  bool can_substitute(Context context) {
    if (!can_substitute_ && open_captures_ == 0) {
      can_substitute_ = DriverHooks::can_substitute_graph(context, empty_graph(context));
    }
    return can_substitute_.value_or(open_captures_ > 0);
  }

  void begin(PendingLaunch launch) {
    if (open_captures_ == 0) {
      collector_->before_launch(launching_.emplace(std::move(launch)));
    } else {
      leave_for_capture(launch);
    }
  }

  void leave_for_capture(const PendingLaunch& launch) {
    if (link_.settings.runs_as_is) return;
    link_.report_unmeasured(
        {launch.id}, "another stream was being captured, and measuring would have ended that");
  }

  bool is_capturing(CUstream stream) const {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    const bool is_possible = open_captures_ > 0 || link_.settings.is_attached;
    return is_possible && (DRIVER(cuStreamIsCapturing)(stream, &status) != CUDA_SUCCESS ||
                           status != CU_STREAM_CAPTURE_STATUS_NONE);
  }

  // Synchronizing would invalidate a capture, so the collector stands aside while one is open.
  void hook_captures() {
    hooks_.add(
        {CALL(cuStreamBeginCapture), CALL(cuStreamBeginCapture_ptsz), CALL(cuStreamBeginCapture_v2),
         CALL(cuStreamBeginCapture_v2_ptsz), CALL(cuStreamBeginCaptureToGraph),
         CALL(cuStreamBeginCaptureToGraph_ptsz)},
        {[this](const Call&) {
           if (open_captures_ == 0) collector_->stand_aside();
         },
         [this](const Call& call) { open_captures_ += result_of(call) == CUDA_SUCCESS ? 1 : 0; }});
    hooks_.add({CALL(cuStreamEndCapture), CALL(cuStreamEndCapture_ptsz)},
               {.on_exit = [this](const Call& call) {
                 const CUresult result = result_of(call);
                 const bool ended = result == CUDA_SUCCESS ||
                                    result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
                                    result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
                 if (ended && open_captures_ > 0) --open_captures_;
               }});
  }

  void hook_control() {
    on_range_end([this](std::int64_t id) {
      hooks_.locked([&] {
        if (open_captures_ == 0) collector_->after_range(id);
      });
    });
    hooks_.add({CALL(cuProfilerStart)}, {[this](const Call&) {
                 reporter_.set_enabled(true);
                 collector_->on_profiling(true);
               }});
    hooks_.add({CALL(cuProfilerStop)}, {[this](const Call&) {
                 reporter_.set_enabled(false);
                 collector_->on_profiling(false);
                 if (open_captures_ == 0) collector_->stand_aside();
               }});

    const DriverHooks::Hook synchronized{.on_exit = [this](const Call&) {
      if (open_captures_ == 0) collector_->after_synchronize();
    }};
    hooks_.add({CALL(cuCtxSynchronize), CALL(cuStreamSynchronize), CALL(cuStreamSynchronize_ptsz),
                CALL(cuEventSynchronize), CALL(cuMemcpyDtoH_v2), CALL(cuMemcpyDtoH_v2_ptds)},
               synchronized);
#if CUDA_VERSION >= 13000
    hooks_.add({CALL(cuCtxSynchronize_v2)}, synchronized);
#endif
  }

  void hook_resources() {
    hooks_.on_resource(CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, [this](const auto& resource) {
      reporter_.forget_handles();
      hooks_.locked([&] {
        collector_->before_context_ends(resource.context);
        empty_graphs_.erase(resource.context);
      });
    });
  }

  JobLink& link_;
  std::unique_ptr<LaunchCollector> collector_;
  std::vector<std::unique_ptr<LaunchCollector>> finished_;
  DriverHooks hooks_;
  LaunchReporter reporter_;
  GraphTable graphs_;
  std::unordered_map<Context, CUgraphExec> empty_graphs_;
  std::optional<bool> can_substitute_;
  int open_captures_ = 0;
  // As launches that are not selected.
  const bool reports_driver_kernels_ =
      !link_.settings.metrics.empty() && !link_.settings.runs_as_is && counts_driver_kernels();

  // Of the launch call that holds the lock.
  CUstream default_stream_ = nullptr;
  std::optional<PendingLaunch> launching_;
  CUresult failure_ = CUDA_SUCCESS;
};

}  // namespace

std::unique_ptr<Collector> watch_launches(JobLink& link,
                                          std::unique_ptr<LaunchCollector> collector) {
  return std::make_unique<LaunchWatcher>(link, std::move(collector));
}

}  // namespace counterbook::profiler::agent
