#pragma once

#include <cupti.h>

#include <functional>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <unordered_map>

#include "profiler/agent/job_link.hpp"

#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name

namespace counterbook::profiler::agent {

using Call = CUpti_CallbackData;

template <typename Params>
const Params& arguments(const Call& call) {
  return *static_cast<const Params*>(call.functionParams);
}

inline CUresult& result_of(const Call& call) {
  return *static_cast<CUresult*>(call.functionReturnValue);
}

inline std::span<const std::uint8_t> cubin_of(const CUpti_ResourceData& resource) {
  const auto& module = *static_cast<const CUpti_ModuleResourceData*>(resource.resourceDescriptor);
  return {reinterpret_cast<const std::uint8_t*>(module.pCubin), module.cubinSize};
}

// Runs handlers on the program's driver calls, one thread at a time. The driver calls that a
// handler makes itself are not hooked.
class DriverHooks {
 public:
  using Ids = std::initializer_list<CUpti_CallbackId>;
  using Handler = std::function<void(const Call&)>;
  using ResourceHandler = std::function<void(const CUpti_ResourceData&)>;

  // With both, the lock is held across the call, so that ranges come in the order of the reports.
  struct Hook {
    Handler on_entry;
    Handler on_exit;
  };

  explicit DriverHooks(JobLink& link);
  ~DriverHooks() { unsubscribe(); }
  DriverHooks(const DriverHooks&) = delete;
  DriverHooks& operator=(const DriverHooks&) = delete;

  // No handler runs before it, and none may be added after it: the program's other threads read the
  // tables without a lock.
  void start();

  // Leaves CUPTI to others. No handler runs after it.
  void unsubscribe();

  void add(Ids ids, const Hook& hook);

  // Beside any hook of the call's. `applies` is asked without the lock.
  void before_some(CUpti_CallbackId id, bool (*applies)(const Call&), const Handler& handler);

  static std::vector<CUpti_CallbackId> calls_named(
      std::initializer_list<std::string_view> prefixes);

  template <typename Params, typename Work>
  void after_success(Ids ids, Work work) {
    add(ids, {.on_exit = [work](const Call& call) {
          if (result_of(call) == CUDA_SUCCESS) work(arguments<Params>(call));
        }});
  }

  // Handlers run without the lock, in the order in which they were added.
  void on_resource(CUpti_CallbackId id, ResourceHandler handler);

  // Runs `work` like a handler. It does nothing on a thread that is in one.
  void locked(const std::function<void()>& work);
  static bool is_inside_locked_call();

  // From now on, calls that write or free memory wait while memory_gate() is locked.
  void gate_memory_calls();

  // Whether a handler can give cuGraphLaunch another graph, which CUPTI does not promise.
  static bool can_substitute_graph(CUcontext context, CUgraphExec empty_graph);

 private:
  static void CUPTIAPI dispatch(void* unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                const void* data);
  void on_callback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);
  void on_call(CUpti_CallbackId id, const Call& call);
  void run_hook(CUpti_CallbackId id, const Hook& hook, const Call& call);
  void run(const std::function<void()>& work);

  JobLink& link_;
  decltype(cuptiUnsubscribe)* unsubscribe_;
  CUpti_SubscriberHandle subscriber_ = nullptr;
  bool is_subscribed_ = true;
  std::unordered_map<CUpti_CallbackId, Hook> hooks_;
  std::unordered_map<CUpti_CallbackId, Handler> before_some_;
  std::unordered_map<CUpti_CallbackId, std::vector<ResourceHandler>> resource_handlers_;
  std::vector<bool> is_gated_ = std::vector<bool>(CUPTI_DRIVER_TRACE_CBID_SIZE);
  std::mutex mutex_;
};

std::shared_mutex& memory_gate();

// At the entry of cuGraphLaunch, has it launch another graph.
void substitute_graph(const Call& call, CUgraphExec graph);

}  // namespace counterbook::profiler::agent
