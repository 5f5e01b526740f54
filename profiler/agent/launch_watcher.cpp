#include "profiler/agent/launch_watcher.hpp"

#include <cupti.h>

#include <functional>
#include <mutex>
#include <span>

#include "profiler/agent/graph_table.hpp"
#include "profiler/agent/launch_reporter.hpp"
#include "profiler/cuda/libraries.hpp"

#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name

namespace counterbook::profiler::agent {

namespace {

using Call = CUpti_CallbackData;

template <typename Params>
const Params& arguments(const Call& call) {
  return *static_cast<const Params*>(call.functionParams);
}

CUresult result_of(const Call& call) { return *static_cast<CUresult*>(call.functionReturnValue); }

KernelCall call_of_config(const cuLaunchKernelEx_params& params) {
  KernelCall call = call_of(params.f, *params.config);
  for (const auto& attribute : std::span(params.config->attrs, params.config->numAttrs)) {
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
      call.cluster = cluster_of(attribute.value);
  }
  return call;
}

// Set while this thread is in the watcher, whose own driver calls come back to it.
thread_local bool in_watcher = false;
// The driver call for which this thread holds the lock, from its entry to its exit.
thread_local CUpti_CallbackId held_call = CUPTI_DRIVER_TRACE_CBID_INVALID;

class LaunchWatcher : public Collector {
 public:
  LaunchWatcher(JobLink& link, std::unique_ptr<LaunchCollector> collector)
      : link_(link), collector_(std::move(collector)), reporter_(link) {
    CUPTI_CALL(cuptiSubscribe, &subscriber_, &LaunchWatcher::dispatch, this);
    hook_launches();
    hook_graphs();
    hook_captures();
    hook_control();
  }

  void tick() override {
    locked([&] {
      if (open_captures_ == 0) collector_->tick();
    });
  }

  void finish() override {
    locked([&] {
      collector_->finish();
      collector_ = std::make_unique<LaunchCollector>();
    });
  }

 private:
  using Handler = std::function<void(const Call&)>;

  // With both, the lock is held across the call, so that ranges come in the order of the reports.
  struct Hook {
    Handler on_entry;
    Handler on_exit;
  };

  static void CUPTIAPI dispatch(void* watcher, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                const void* data) {
    auto& self = *static_cast<LaunchWatcher*>(watcher);
    if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
      self.on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
    } else if (!in_watcher) {
      self.on_call(id, *static_cast<const Call*>(data));
    }
  }

  void on_call(CUpti_CallbackId id, const Call& call) {
    const Hook& hook = hooks_.at(id);
    const bool entering = call.callbackSite == CUPTI_API_ENTER;
    if (!hook.on_entry || !hook.on_exit) {
      const Handler& handler = entering ? hook.on_entry : hook.on_exit;
      if (handler) locked([&] { handler(call); });
    } else if (entering && held_call == CUPTI_DRIVER_TRACE_CBID_INVALID && !link_.ended) {
      mutex_.lock();
      held_call = id;
      run([&] { hook.on_entry(call); });
    } else if (!entering && held_call == id) {
      run([&] { hook.on_exit(call); });
      held_call = CUPTI_DRIVER_TRACE_CBID_INVALID;
      mutex_.unlock();
    }
  }

  void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& resource) {
    if (id == CUPTI_CBID_RESOURCE_MODULE_PROFILED) {
      on_module_used(*static_cast<const CUpti_ModuleResourceData*>(resource.resourceDescriptor));
      return;
    }
    reporter_.forget_handles();
    if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
      locked([&] { collector_->before_context_ends(resource.context); });
    }
  }

  // It matters only inside a call for which this thread holds the lock.
  void on_module_used(const CUpti_ModuleResourceData& module) {
    if (held_call == CUPTI_DRIVER_TRACE_CBID_INVALID) return;
    const auto* cubin = reinterpret_cast<const std::uint8_t*>(module.pCubin);
    link_.attempt([&] { collector_->on_module_used(module.moduleId, {cubin, module.cubinSize}); });
  }

  void run(const std::function<void()>& work) {
    in_watcher = true;
    link_.attempt(work);
    in_watcher = false;
  }

  void locked(const std::function<void()>& work) {
    if (in_watcher || held_call != CUPTI_DRIVER_TRACE_CBID_INVALID || link_.ended) return;
    const std::scoped_lock lock(mutex_);
    run(work);
  }

  void hook(std::initializer_list<CUpti_CallbackId> ids, const Hook& hook) {
    for (const CUpti_CallbackId id : ids) {
      hooks_[id] = hook;
      CUPTI_CALL(cuptiEnableCallback, 1, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
  }

  template <typename Params, typename Work>
  void hook_success(std::initializer_list<CUpti_CallbackId> ids, Work work) {
    hook(ids, {.on_exit = [work](const Call& call) {
           if (result_of(call) == CUDA_SUCCESS) work(arguments<Params>(call));
         }});
  }

  // A call and its per-thread-stream twin take the same arguments; a null stream means another.
  template <typename Params, typename Describe>
  void hook_launch(CUpti_CallbackId plain, CUpti_CallbackId per_thread, Describe describe) {
    for (const auto id : {plain, per_thread}) {
      CUstream default_stream = id == plain ? nullptr : CU_STREAM_PER_THREAD;
      const auto on_entry = [=, this](const Call& call) {
        const auto [stream, calls] = describe(arguments<Params>(call));
        begin_launch(call, stream != nullptr ? stream : default_stream, calls,
                     std::is_same_v<Params, cuGraphLaunch_params>);
      };
      hook({id}, {on_entry, [this](const Call& call) { end_launch(result_of(call)); }});
    }
  }

  void hook_launches() {
    const auto plain = [](const auto& params) {
      return std::pair(params.hStream, std::vector{call_of(params.f, params)});
    };
    hook_launch<cuLaunchKernel_params>(CALL(cuLaunchKernel), CALL(cuLaunchKernel_ptsz), plain);
    hook_launch<cuLaunchCooperativeKernel_params>(CALL(cuLaunchCooperativeKernel),
                                                  CALL(cuLaunchCooperativeKernel_ptsz), plain);
    hook_launch<cuLaunchKernelEx_params>(
        CALL(cuLaunchKernelEx), CALL(cuLaunchKernelEx_ptsz), [](const auto& params) {
          return std::pair(params.config->hStream, std::vector{call_of_config(params)});
        });
    hook_launch<cuGraphLaunch_params>(
        CALL(cuGraphLaunch), CALL(cuGraphLaunch_ptsz), [this](const auto& params) {
          return std::pair(params.hStream, graph_calls(params.hGraph));
        });
  }

  std::vector<KernelCall> graph_calls(CUgraphExec executable) {
    auto calls = graphs_.calls(executable);
    if (!calls && !std::exchange(warned_of_graph_, true)) {
      link_.channel.send(wire::Warning{
          "A graph whose kernels cannot be known before it runs (it has a conditional node, or a "
          "child graph that was replaced) is left out. The mode 'trace' shows its kernels."});
    }
    return calls.value_or(std::vector<KernelCall>());
  }

  void begin_launch(const Call& call, CUstream stream, const std::vector<KernelCall>& calls,
                    bool is_graph) {
    launching_.reset();
    Context context = call.context;
    if (context == nullptr || is_capturing(stream)) return;
    LaunchGroup group{context, reporter_.report(context, stream, calls, call.correlationId),
                      is_graph};
    if (open_captures_ == 0) {
      collector_->before_launch(launching_.emplace(std::move(group)));
      return;
    }
    link_.report_unmeasured(
        group.launches, "another stream was being captured, and measuring would have ended that");
  }

  void end_launch(CUresult result) {
    if (launching_) {
      collector_->after_launch(*launching_, result == CUDA_SUCCESS ? "" : cuda::name_of(result));
    }
  }

  bool is_capturing(CUstream stream) const {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return open_captures_ > 0 && (DRIVER(cuStreamIsCapturing)(stream, &status) != CUDA_SUCCESS ||
                                  status != CU_STREAM_CAPTURE_STATUS_NONE);
  }

  // The calls that build a graph all begin with the same two arguments, as do those that update
  // one.
  void hook_graphs() {
    using Build = cuGraphInstantiateWithFlags_params;
    hook({CALL(cuGraphInstantiate), CALL(cuGraphInstantiate_v2), CALL(cuGraphInstantiateWithFlags),
          CALL(cuGraphInstantiateWithParams), CALL(cuGraphInstantiateWithParams_ptsz)},
         {[this](const Call& call) { serialize(call.context, arguments<Build>(call).hGraph); },
          [this](const Call& call) {
            if (result_of(call) == CUDA_SUCCESS) {
              graphs_.built(*arguments<Build>(call).phGraphExec, *serialized_);
            }
            serialized_.reset();
          }});
    using Update = cuGraphExecUpdate_v2_params;
    hook({CALL(cuGraphExecUpdate), CALL(cuGraphExecUpdate_v2)},
         {[this](const Call& call) { serialize(call.context, arguments<Update>(call).hGraph); },
          [this](const Call& call) {
            if (result_of(call) == CUDA_SUCCESS) {
              graphs_.updated(arguments<Update>(call).hGraphExec, *serialized_);
            }
            serialized_.reset();
          }});

    hook_success<cuGraphExecKernelNodeSetParams_params>(
        {CALL(cuGraphExecKernelNodeSetParams)}, [this](const auto& set) {
          graphs_.set_call(set.hGraphExec, set.hNode,
                           call_of(set.nodeParams->func, *set.nodeParams));
        });
    hook_success<cuGraphExecKernelNodeSetParams_v2_params>(
        {CALL(cuGraphExecKernelNodeSetParams_v2)}, [this](const auto& set) {
          graphs_.set_call(set.hGraphExec, set.hNode, call_of_node(*set.nodeParams));
        });
    hook_success<cuGraphExecNodeSetParams_params>(
        {CALL(cuGraphExecNodeSetParams)}, [this](const auto& set) {
          if (set.nodeParams->type == CU_GRAPH_NODE_TYPE_KERNEL) {
            graphs_.set_call(set.hGraphExec, set.hNode, call_of_node(set.nodeParams->kernel));
          } else if (set.nodeParams->type == CU_GRAPH_NODE_TYPE_GRAPH) {
            graphs_.forget(set.hGraphExec);
          }
        });
    hook_success<cuGraphNodeSetEnabled_params>(
        {CALL(cuGraphNodeSetEnabled)}, [this](const auto& set) {
          graphs_.set_enabled(set.hGraphExec, set.hNode, set.isEnabled != 0);
        });
    hook_success<cuGraphExecDestroy_params>(
        {CALL(cuGraphExecDestroy), CALL(cuGraphExecChildGraphNodeSetParams)},
        [this](const auto& params) { graphs_.forget(params.hGraphExec); });
  }

  void serialize(Context context, CUgraph graph) {
    if (open_captures_ == 0 && context != nullptr && reporter_.is_on_device(context)) {
      collector_->before_graph_is_built(context);
    }
    serialized_.emplace(graph);
  }

  // Synchronizing would invalidate a capture, so the collector stands aside while one is open.
  void hook_captures() {
    hook({CALL(cuStreamBeginCapture), CALL(cuStreamBeginCapture_ptsz),
          CALL(cuStreamBeginCapture_v2), CALL(cuStreamBeginCapture_v2_ptsz),
          CALL(cuStreamBeginCaptureToGraph), CALL(cuStreamBeginCaptureToGraph_ptsz)},
         {[this](const Call&) {
            if (open_captures_ == 0) collector_->stand_aside();
          },
          [this](const Call& call) { open_captures_ += result_of(call) == CUDA_SUCCESS ? 1 : 0; }});
    hook({CALL(cuStreamEndCapture), CALL(cuStreamEndCapture_ptsz)},
         {.on_exit = [this](const Call& call) {
           const CUresult result = result_of(call);
           const bool ended = result == CUDA_SUCCESS ||
                              result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
                              result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
           if (ended && open_captures_ > 0) --open_captures_;
         }});
  }

  void hook_control() {
    hook({CALL(cuProfilerStart)}, {[this](const Call&) { reporter_.set_enabled(true); }});
    hook({CALL(cuProfilerStop)}, {[this](const Call&) {
           reporter_.set_enabled(false);
           if (open_captures_ == 0) collector_->stand_aside();
         }});

    const Hook synchronized{.on_exit = [this](const Call&) {
      if (open_captures_ == 0) collector_->after_synchronize();
    }};
    hook({CALL(cuCtxSynchronize), CALL(cuStreamSynchronize), CALL(cuStreamSynchronize_ptsz),
          CALL(cuEventSynchronize), CALL(cuMemcpyDtoH_v2), CALL(cuMemcpyDtoH_v2_ptds)},
         synchronized);
#if CUDA_VERSION >= 13000
    hook({CALL(cuCtxSynchronize_v2)}, synchronized);
#endif

    for (const auto id : {CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
                          CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING}) {
      CUPTI_CALL(cuptiEnableCallback, 1, subscriber_, CUPTI_CB_DOMAIN_RESOURCE, id);
    }
    CUPTI_CALL(cuptiEnableCallback, collector_->wants_modules(), subscriber_,
               CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_PROFILED);
  }

  JobLink& link_;
  std::unique_ptr<LaunchCollector> collector_;
  LaunchReporter reporter_;
  GraphTable graphs_;
  CUpti_SubscriberHandle subscriber_ = nullptr;
  std::unordered_map<CUpti_CallbackId, Hook> hooks_;
  std::mutex mutex_;
  std::optional<LaunchGroup> launching_;
  std::optional<SerializedGraph> serialized_;
  int open_captures_ = 0;
  bool warned_of_graph_ = false;
};

}  // namespace

std::unique_ptr<Collector> watch_launches(JobLink& link,
                                          std::unique_ptr<LaunchCollector> collector) {
  return std::make_unique<LaunchWatcher>(link, std::move(collector));
}

}  // namespace counterbook::profiler::agent
