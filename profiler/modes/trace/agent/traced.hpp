#pragma once

#include "profiler/agent/driver_hooks.hpp"
#include "profiler/agent/launches/launch_collector.hpp"
#include "profiler/modes/trace/agent/activity_stream.hpp"

namespace counterbook::profiler::agent {

// A LaunchCollector, with a trace of the launches beside it.
template <typename Base>
class Traced : public Base {
 public:
  explicit Traced(JobLink& link) : Base(link), link_(link), stream_(link) {}

  void add_hooks(DriverHooks& hooks) override {
    Base::add_hooks(hooks);
    for (const auto id : ActivityStream::resources) {
      hooks.on_resource(id,
                        [this, id](const auto& resource) { stream_.on_resource(id, resource); });
    }
    stream_.set_enabled(link_.settings.request.get(options::profile_from_start));
  }

  void before_launch(const PendingLaunch& launch) override {
    if (launch.correlation != 0) stream_.on_launch(launch.correlation);
    Base::before_launch(launch);
  }

  void on_profiling(bool is_on) override {
    stream_.set_enabled(is_on);
    Base::on_profiling(is_on);
  }

  void tick() override {
    stream_.tick();
    Base::tick();
  }

  void finish() override {
    ActivityStream::finish();
    Base::finish();
  }

 private:
  JobLink& link_;
  ActivityStream stream_;
};

}  // namespace counterbook::profiler::agent
