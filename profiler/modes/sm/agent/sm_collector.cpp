// Mode sm. The Sanitizer takes CUPTI's place in the process: the driver serves one of them.
#include <cupti.h>  // for the arguments of driver calls

#include <mutex>

#include "profiler/agent/collectors.hpp"
#include "profiler/agent/launches/kernel_call.hpp"
#include "profiler/agent/launches/launch_selector.hpp"
#include "profiler/modes/sm/agent/context_tallies.hpp"
#include "profiler/modes/sm/agent/module_patcher.hpp"
#include "profiler/modes/sm/messages.hpp"

#define CALL(name) SANITIZER_CBID_DRIVER_API_##name

namespace counterbook::profiler::agent {

namespace {

// How many launch calls this thread is inside. It holds the lock while there is one: the driver has
// its own locks when it announces a launch, so ours has to be taken first.
thread_local int launch_depth = 0;

// Null for a graph.
CUfunction kernel_of(Sanitizer_CallbackId id, const void* arguments) {
  switch (id) {
    case CALL(cuLaunchKernel):
    case CALL(cuLaunchKernel_ptsz):
      return static_cast<const cuLaunchKernel_params*>(arguments)->f;
    case CALL(cuLaunchCooperativeKernel):
    case CALL(cuLaunchCooperativeKernel_ptsz):
      return static_cast<const cuLaunchCooperativeKernel_params*>(arguments)->f;
    case CALL(cuLaunchKernelEx):
    case CALL(cuLaunchKernelEx_ptsz):
      return static_cast<const cuLaunchKernelEx_params*>(arguments)->f;
    default:
      return nullptr;
  }
}

struct KnownKernel {
  std::int64_t id = 0;
  bool matches = false;
  std::int64_t launches = 0;
};

// Handles, numbered from 1 as they appear.
using Numbers = std::map<const void*, std::int64_t>;

std::int64_t number_in(Numbers& numbers, const void* handle) {
  return numbers.try_emplace(handle, std::ssize(numbers) + 1).first->second;
}

class SmCollector : public Collector {
 public:
  explicit SmCollector(JobLink& link)
      : link_(link),
        selector_(link.settings, link.shared),
        patcher_(link.settings.of_mode.get<wire::SmSettings>().patches_path) {
    use_sanitizer(link.settings.of_mode.get<wire::SmSettings>().sanitizer_path);
    set_data_ = SANITIZER(sanitizerSetLaunchCallbackData);
    SANITIZER_CALL(sanitizerSubscribe, &subscriber_, &SmCollector::dispatch, this);
    enable(SANITIZER_CB_DOMAIN_DRIVER_API,
           {CALL(cuLaunchKernel), CALL(cuLaunchKernel_ptsz), CALL(cuLaunchCooperativeKernel),
            CALL(cuLaunchCooperativeKernel_ptsz), CALL(cuLaunchKernelEx),
            CALL(cuLaunchKernelEx_ptsz), CALL(cuGraphLaunch), CALL(cuGraphLaunch_ptsz),
            CALL(cuProfilerStart), CALL(cuProfilerStop)});
    enable(SANITIZER_CB_DOMAIN_RESOURCE,
           {SANITIZER_CBID_RESOURCE_MODULE_LOADED, SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING,
            SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING});
    enable(SANITIZER_CB_DOMAIN_LAUNCH, {SANITIZER_CBID_LAUNCH_BEGIN});
    enable(SANITIZER_CB_DOMAIN_GRAPHS, {SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN});
  }

  void tick() override {
    const std::scoped_lock lock(mutex_);
    for (auto& [context, tallies] : contexts_) tallies.hand_over();
  }

  void finish() override { tick(); }

 private:
  void enable(Sanitizer_CallbackDomain domain, std::initializer_list<Sanitizer_CallbackId> ids) {
    for (const Sanitizer_CallbackId id : ids) {
      SANITIZER_CALL(sanitizerEnableCallback, 1, subscriber_, domain, id);
    }
  }

  static void SANITIZERAPI dispatch(void* collector, Sanitizer_CallbackDomain domain,
                                    Sanitizer_CallbackId id, const void* data) {
    auto& self = *static_cast<SmCollector*>(collector);
    if (domain == SANITIZER_CB_DOMAIN_DRIVER_API) {
      self.on_call(id, *static_cast<const Sanitizer_CallbackData*>(data));
    } else if (domain == SANITIZER_CB_DOMAIN_RESOURCE) {
      self.link_.attempt([&] { self.on_resource(id, data); });
    } else if (domain == SANITIZER_CB_DOMAIN_LAUNCH) {
      self.on_launch(*static_cast<const Sanitizer_LaunchData*>(data), false);
    } else {
      const auto& node = *static_cast<const Sanitizer_GraphNodeLaunchData*>(data);
      if (node.nodeType == CU_GRAPH_NODE_TYPE_KERNEL && node.isGraphUpload == 0) {
        self.on_launch(node.launchData, true);
      }
    }
  }

  void on_call(Sanitizer_CallbackId id, const Sanitizer_CallbackData& call) {
    if (id == CALL(cuProfilerStart) || id == CALL(cuProfilerStop)) {
      selector_.set_enabled(id == CALL(cuProfilerStart));
    } else if (call.callbackSite == SANITIZER_API_ENTER) {
      if (link_.ended || launch_depth++ > 0) return;
      mutex_.lock();
      link_.attempt([&] { prepare_launch(call.context, kernel_of(id, call.functionParams)); });
    } else if (launch_depth > 0) {
      if (--launch_depth > 0) return;
      for (auto& [context, tallies] : contexts_) tallies.end_graph();
      mutex_.unlock();
    }
  }

  // All that needs the driver, which may not be called once it has begun the launch.
  void prepare_launch(CUcontext context, CUfunction kernel) {
    if (context == nullptr) return;
    if (!contexts_.contains(context)) {
      CUdevice device = 0;
      if (DRIVER(cuCtxGetDevice)(&device) != CUDA_SUCCESS) return;
      if (cuda::uuid_of(device) != link_.settings.device_uuid) return;
      contexts_.try_emplace(context, link_, context);
      device_ = device;
      finish_at_exit();
    }
    if (kernel != nullptr) function_of(kernel);  // loads its module
    patcher_.load_functions(context);
    contexts_.at(context).make_room();
  }

  KnownKernel& kernel_named(const std::string& symbol) {
    const auto [entry, is_new] = kernels_.try_emplace(symbol, std::ssize(kernels_));
    if (is_new) {
      const wire::Kernel kernel{entry->second.id, symbol};
      entry->second.matches = link_.channel.ask(kernel).as<wire::KernelMatch>().matches;
    }
    return entry->second;
  }

  // Returns the Launch's id, or wire::unselected.
  std::int64_t report(const Sanitizer_LaunchData& launch) {
    KnownKernel& kernel = kernel_named(launch.functionName);
    ++kernel.launches;
    if (!selector_.select(launch.device == device_, [&] { return kernel.matches; })) {
      return wire::unselected;
    }
    link_.channel.send(
        wire::Launch{.id = next_launch_,
                     .kernel = kernel.id,
                     .context = number_in(context_numbers_, launch.context),
                     .stream = number_in(stream_numbers_, launch.apiStream),
                     .grid = {launch.gridDim_x, launch.gridDim_y, launch.gridDim_z},
                     .block = {launch.blockDim_x, launch.blockDim_y, launch.blockDim_z},
                     .invocation = kernel.launches});
    return next_launch_++;
  }

  // Every kernel is patched, and once a graph has run, one that is given no data gets a wild
  // pointer. So each launch is given its data, also after the job has ended.
  void on_launch(const Sanitizer_LaunchData& launch, bool is_in_graph) {
    const void* data = nullptr;
    if (launch_depth > 0) link_.attempt([&] { data = follow(launch, is_in_graph); });
    const SanitizerResult status = set_data_(launch.hLaunch, launch.function, launch.hStream, data);
    if (data == nullptr) return;
    link_.attempt([&] { check_sanitizer(status, "sanitizerSetLaunchCallbackData"); });
  }

  const void* follow(const Sanitizer_LaunchData& launch, bool is_in_graph) {
    const std::int64_t id = report(launch);
    const auto found = contexts_.find(launch.context);
    if (found == contexts_.end()) {
      link_.report_unmeasured({id}, "it was launched from another context");
      return nullptr;
    }
    ContextTallies& tallies = found->second;
    return is_in_graph ? tallies.add_graph_kernel(id, launch) : tallies.add_launch(id, launch);
  }

  void on_resource(Sanitizer_CallbackId id, const void* data) {
    if (id == SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
      end_context(static_cast<const Sanitizer_ResourceContextData*>(data)->context);
      return;
    }
    const auto& module = *static_cast<const Sanitizer_ResourceModuleData*>(data);
    if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED) {
      patcher_.patch(module.context, module.module);
    } else {
      patcher_.forget(module.module);
    }
  }

  void end_context(CUcontext context) {
    patcher_.forget(context);
    const std::scoped_lock lock(mutex_);
    if (auto entry = contexts_.extract(context)) entry.mapped().hand_over();
  }

  JobLink& link_;
  LaunchSelector selector_;
  ModulePatcher patcher_;
  Sanitizer_SubscriberHandle subscriber_ = nullptr;
  decltype(sanitizerSetLaunchCallbackData)* set_data_ = nullptr;
  std::mutex mutex_;
  std::map<CUcontext, ContextTallies> contexts_;  // those on the job's GPU
  std::optional<CUdevice> device_;
  std::map<std::string, KnownKernel> kernels_;
  Numbers context_numbers_;
  Numbers stream_numbers_;
  std::int64_t next_launch_ = 0;
};

}  // namespace

std::unique_ptr<Collector> sm_collector(JobLink& link) {
  return std::make_unique<SmCollector>(link);
}

}  // namespace counterbook::profiler::agent
