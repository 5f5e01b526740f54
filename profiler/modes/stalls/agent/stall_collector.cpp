#include "profiler/modes/stalls/agent/stall_collector.hpp"

#include "profiler/agent/collectors.hpp"
#include "profiler/agent/driver_hooks.hpp"
#include "profiler/agent/launches/launch_watcher.hpp"

namespace counterbook::profiler::agent {

namespace {

constexpr std::chrono::seconds shortest_turn(1);

}  // namespace

void StallCollector::add_hooks(DriverHooks& hooks) {
  hooks.on_resource(CUPTI_CBID_RESOURCE_MODULE_LOADED,
                    [this](const CUpti_ResourceData& module) { cubins_.send(cubin_of(module)); });
}

void StallCollector::before_launch(const PendingLaunch& launch) {
  const bool is_of_session = session_ && session_->context() == launch.context;
  if (!launch.is_selected()) {
    if (is_of_session) pause();
    return;
  }
  if (!is_of_session) {
    pause();
    close();
    link_.shared.take_turn();
    session_.emplace(link_, launch.context);
    opened_at_ = Clock::now();
    finish_at_exit();
    link_.channel.send(wire::Session{cuda::cupti_path(), cuda::cupti_version(), 1});
  }
  if (!session_->is_started()) session_->start();
  last_kernel_ = launch.kernel;
}

void StallCollector::on_profiling(bool is_on) {
  if (!is_on) pause();
}

void StallCollector::before_context_ends(Context context) {
  if (session_ && session_->context() == context) close();
}

void StallCollector::tick() {
  if (!session_) return;
  session_->hand_over();
  if (Clock::now() - opened_at_ > shortest_turn && link_.shared.turn_is_wanted()) {
    pause();
    close();
  }
}

void StallCollector::finish() { close(); }

// What has been launched is sampled to its end.
void StallCollector::pause() {
  if (!session_ || !session_->is_started()) return;
  const cuda::CurrentContext current(session_->context());
  const Awaiting awaiting(link_, last_kernel_);
  DRIVER_CALL(cuCtxSynchronize);
  session_->stop();
}

void StallCollector::close() {
  if (!session_) return;
  session_->stop();
  session_.reset();
  link_.shared.end_turn();
}

std::unique_ptr<Collector> stalls_collector(JobLink& link) {
  cuda::use_cupti(link.settings.cupti_path);
  return watch_launches(link, std::make_unique<StallCollector>(link));
}

}  // namespace counterbook::profiler::agent
