// Times kernels, copies, memsets and API calls with CUPTI's Activity API, which needs no
// permission and serializes nothing.
#include <algorithm>
#include <optional>

#include "profiler/agent/collectors.hpp"
#include "profiler/agent/driver_hooks.hpp"
#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/trace/agent/activity_stream.hpp"
#include "profiler/modes/trace/agent/device_graph_trace.hpp"

namespace counterbook::profiler::agent {

namespace {

constexpr std::array launch_calls{CALL(cuLaunchKernel),
                                  CALL(cuLaunchKernel_ptsz),
                                  CALL(cuLaunchKernelEx),
                                  CALL(cuLaunchKernelEx_ptsz),
                                  CALL(cuLaunchCooperativeKernel),
                                  CALL(cuLaunchCooperativeKernel_ptsz),
                                  CALL(cuGraphLaunch),
                                  CALL(cuGraphLaunch_ptsz)};

class TraceCollector : public Collector {
 public:
  explicit TraceCollector(JobLink& link) : link_(link) {
    CUpti_SubscriberHandle subscriber = nullptr;
    CUPTI_CALL(cuptiSubscribe, &subscriber, &TraceCollector::dispatch, this);
    const auto follow = [&](CUpti_CallbackDomain domain, const auto& ids) {
      for (const auto id : ids) CUPTI_CALL(cuptiEnableCallback, 1, subscriber, domain, id);
    };
    device_graphs_.emplace(link, subscriber);
    stream_.emplace(link, std::bind_front(&TraceCollector::review, this));
    follow(CUPTI_CB_DOMAIN_DRIVER_API, std::array{CALL(cuProfilerStart), CALL(cuProfilerStop)});
    follow(CUPTI_CB_DOMAIN_DRIVER_API, launch_calls);
    follow(CUPTI_CB_DOMAIN_RESOURCE, ActivityStream::resources);
    set_enabled(link.settings.request.get(options::profile_from_start));
  }

  void tick() override { stream_->tick(); }

  void finish() override {
    ActivityStream::finish();
    device_graphs_->finish();
  }

 private:
  static void CUPTIAPI dispatch(void* collector, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                const void* data) {
    auto& self = *static_cast<TraceCollector*>(collector);
    self.link_.attempt([&] {
      if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
        self.on_call(id, *static_cast<const Call*>(data));
      } else {
        self.stream_->on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
      }
    });
  }

  void on_call(CUpti_CallbackId id, const Call& call) {
    const bool is_entering = call.callbackSite == CUPTI_API_ENTER;
    if (id == CALL(cuProfilerStart) || id == CALL(cuProfilerStop)) {
      if (is_entering) set_enabled(id == CALL(cuProfilerStart));
    } else if (std::ranges::count(launch_calls, id) == 0) {
      device_graphs_->on_call(id, call);
    } else if (is_entering) {
      stream_->on_launch(call.correlationId);
    }
  }

  void set_enabled(bool enabled) {
    device_graphs_->set_enabled(enabled);
    stream_->set_enabled(enabled);
  }

  void review(wire::Activity& activity, bool is_on_device) {
    if (activity.kind == "graph" && is_on_device) device_graphs_->name(activity);
    if (activity.kind != "kernel") return;
    ++link_.shared->launches;
    if (is_on_device) ++link_.shared->on_device;
  }

  JobLink& link_;
  std::optional<DeviceGraphTrace> device_graphs_;
  std::optional<ActivityStream> stream_;
};

}  // namespace

std::unique_ptr<Collector> trace_collector(JobLink& link) {
  cuda::use_cupti(link.settings.cupti_path);
  return std::make_unique<TraceCollector>(link);
}

}  // namespace counterbook::profiler::agent
