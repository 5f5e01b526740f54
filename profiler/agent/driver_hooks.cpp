#include "profiler/agent/driver_hooks.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "profiler/cuda/libraries.hpp"

namespace counterbook::profiler::agent {

namespace {

// Not the callback's own argument, because a callback can begin as its hooks end.
std::atomic<DriverHooks*> started = nullptr;
std::atomic<int> running_callbacks = 0;

thread_local bool in_handler = false;
// The driver call for which this thread holds the lock, from its entry to its exit.
thread_local CUpti_CallbackId held_call = CUPTI_DRIVER_TRACE_CBID_INVALID;
thread_local int gated_calls = 0;
// Set on the thread that tries a substitution.
thread_local CUgraphExec trial_graph = nullptr;

}  // namespace

DriverHooks::DriverHooks(JobLink& link) : link_(link), unsubscribe_(CUPTI(cuptiUnsubscribe)) {
  CUPTI_CALL(cuptiSubscribe, &subscriber_, &DriverHooks::dispatch, nullptr);
}

void DriverHooks::start() { started = this; }

void DriverHooks::unsubscribe() {
  if (!std::exchange(is_subscribed_, false)) return;
  link_.ended = true;
  mutex_.lock();  // a call that holds it has to get its exit first
  started = nullptr;
  mutex_.unlock();
  unsubscribe_(subscriber_);
  while (running_callbacks > 0) std::this_thread::yield();
}

void DriverHooks::add(Ids ids, const Hook& hook) {
  for (const CUpti_CallbackId id : ids) {
    hooks_[id] = hook;
    CUPTI_CALL(cuptiEnableCallback, 1, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
}

void DriverHooks::before_some(CUpti_CallbackId id, bool (*applies)(const Call&),
                              const Handler& handler) {
  before_some_[id] = [=, this](const Call& call) {
    if (applies(call)) locked([&] { handler(call); });
  };
  CUPTI_CALL(cuptiEnableCallback, 1, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id);
}

void DriverHooks::on_resource(CUpti_CallbackId id, ResourceHandler handler) {
  resource_handlers_[id].push_back(std::move(handler));
  CUPTI_CALL(cuptiEnableCallback, 1, subscriber_, CUPTI_CB_DOMAIN_RESOURCE, id);
}

std::vector<CUpti_CallbackId> DriverHooks::calls_named(
    std::initializer_list<std::string_view> prefixes) {
  std::vector<CUpti_CallbackId> ids;
  for (CUpti_CallbackId id = 1; id < CUPTI_DRIVER_TRACE_CBID_SIZE; ++id) {
    const char* name = "";
    CUPTI(cuptiGetCallbackName)(CUPTI_CB_DOMAIN_DRIVER_API, id, &name);
    const auto begins = [&](std::string_view prefix) {
      return name != nullptr && std::string_view(name).starts_with(prefix);
    };
    if (std::ranges::any_of(prefixes, begins)) ids.push_back(id);
  }
  return ids;
}

void DriverHooks::gate_memory_calls() {
  for (const CUpti_CallbackId id :
       calls_named({"cuMem", "cuArray", "cuStreamWrite", "cuStreamBatchMemOp", "cuLaunchHostFunc",
                    "cuModuleUnload", "cuLibraryUnload", "cuStreamAddCallback"})) {
    is_gated_[id] = true;
    CUPTI(cuptiEnableCallback)(1, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
}

void DriverHooks::locked(const std::function<void()>& work) {
  if (in_handler || is_inside_locked_call() || link_.ended) return;
  const std::scoped_lock lock(mutex_);
  run(work);
}

bool DriverHooks::is_inside_locked_call() { return held_call != CUPTI_DRIVER_TRACE_CBID_INVALID; }

// On a thread of its own, because this one is inside a callback.
bool DriverHooks::can_substitute_graph(CUcontext context, CUgraphExec empty_graph) {
  const auto launch_no_graph = [&] {
    const cuda::CurrentContext current(context);
    trial_graph = empty_graph;
    return DRIVER(cuGraphLaunch)(nullptr, CU_STREAM_PER_THREAD);
  };
  return std::async(std::launch::async, launch_no_graph).get() == CUDA_SUCCESS;
}

void CUPTIAPI DriverHooks::dispatch(void* /*unused*/, CUpti_CallbackDomain domain,
                                    CUpti_CallbackId id, const void* data) {
  ++running_callbacks;
  if (DriverHooks* hooks = started) hooks->on_callback(domain, id, data);
  --running_callbacks;
}

void DriverHooks::on_callback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    link_.attempt([&] {
      for (const ResourceHandler& handler : resource_handlers_.at(id))
        handler(*static_cast<const CUpti_ResourceData*>(data));
    });
  } else if (trial_graph != nullptr) {
    if (id == CALL(cuGraphLaunch)) substitute_graph(*static_cast<const Call*>(data), trial_graph);
  } else if (!in_handler) {
    on_call(id, *static_cast<const Call*>(data));
  }
}

// No thread waits for the lock while it holds the gate, because replay takes them the other way.
void DriverHooks::on_call(CUpti_CallbackId id, const Call& call) {
  const bool entering = call.callbackSite == CUPTI_API_ENTER;
  const bool is_gated = id < is_gated_.size() && is_gated_[id];
  if (is_gated && !entering && gated_calls > 0) {
    if (--gated_calls == 0) memory_gate().unlock_shared();
  }
  if (const auto its = before_some_.find(id); entering && its != before_some_.end()) {
    its->second(call);
  }
  if (const auto hook = hooks_.find(id); hook != hooks_.end()) run_hook(id, hook->second, call);
  if (is_gated && entering && !link_.ended && gated_calls++ == 0) memory_gate().lock_shared();
}

void DriverHooks::run_hook(CUpti_CallbackId id, const Hook& hook, const Call& call) {
  const bool entering = call.callbackSite == CUPTI_API_ENTER;
  if (!hook.on_entry || !hook.on_exit) {
    const Handler& handler = entering ? hook.on_entry : hook.on_exit;
    if (handler) locked([&] { handler(call); });
  } else if (entering && !is_inside_locked_call() && !link_.ended) {
    mutex_.lock();
    if (link_.ended) {  // its exit may never be announced
      mutex_.unlock();
      return;
    }
    held_call = id;
    run([&] { hook.on_entry(call); });
  } else if (!entering && held_call == id) {
    run([&] { hook.on_exit(call); });
    held_call = CUPTI_DRIVER_TRACE_CBID_INVALID;
    mutex_.unlock();
  }
}

void DriverHooks::run(const std::function<void()>& work) {
  in_handler = true;
  link_.attempt(work);
  in_handler = false;
}

// Never destroyed, because the driver calls back until the process is gone.
std::shared_mutex& memory_gate() {
  static auto* const gate = new std::shared_mutex;
  return *gate;
}

void substitute_graph(const Call& call, CUgraphExec graph) {
  const_cast<cuGraphLaunch_params&>(arguments<cuGraphLaunch_params>(call)).hGraph = graph;
}

}  // namespace counterbook::profiler::agent
