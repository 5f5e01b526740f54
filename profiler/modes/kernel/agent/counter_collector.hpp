#pragma once

#include <chrono>
#include <map>
#include <optional>

#include "profiler/agent/job_link.hpp"
#include "profiler/modes/kernel/agent/counter_session.hpp"
#include "profiler/modes/kernel/agent/pass_chooser.hpp"

namespace counterbook::profiler::agent {

// Gathers launches into batches of ranges, and hands each batch over with the launches it holds.
// Ranges are only numbered, so a batch whose count is not the expected one is never handed over.
class CounterCollector : public LaunchCollector {
 public:
  CounterCollector(JobLink& link, OpenSession open_session);

  bool wants(std::int64_t shape) override;
  void before_launch(const PendingLaunch& launch) override;
  void after_launch(const PendingLaunch& launch, const std::string& error) override;
  void stand_aside() override;
  void after_synchronize() override;
  void before_context_ends(Context context) override;
  void tick() override;
  void finish() override;

 private:
  using Clock = std::chrono::steady_clock;

  bool replays_kernels() const { return link_.settings.replay == "kernel"; }
  bool flushes_cache() const {
    return link_.settings.request.get(options::flush_cache) || replays_kernels();
  }
  // Whether a batch's passes are spread over runs of the program. Stopping then ends the pass.
  bool carries_passes() const {
    return session_ && session_->passes() > 1 && link_.settings.replay == "application";
  }
  // A later pass has to cut its batches where the first one did.
  bool may_cut_batch() const { return link_.settings.pass == 0 || pending_.empty(); }

  std::string obstacle_to(const PendingLaunch& launch) const;
  bool take_turn();
  std::string prepare(const PendingLaunch& launch);
  std::string run_extra_passes(const PendingLaunch& launch);
  bool begin_batch(const PendingLaunch& first);
  void resume();
  void pause();
  void stop();
  void hand_over(std::size_t doubtful_ranges = 0);
  void abandon_session(const ProblemError& error);
  void close_session();

  JobLink& link_;
  OpenSession open_session_;
  std::unique_ptr<CounterSession> session_;
  SessionNeeds needs_;
  std::optional<PassChooser> rotation_;
  bool batch_begun_ = false;
  bool started_ = false;
  bool was_refused_turn_ = false;
  std::optional<Awaiting> awaiting_;  // the launch that is being measured
  std::vector<std::int64_t> pending_;
  std::size_t batch_size_ = 0;
  std::map<Context, std::string> broken_contexts_;
  Clock::time_point opened_at_;
  Clock::time_point last_launch_at_;
  Clock::time_point next_early_hand_over_;
};

}  // namespace counterbook::profiler::agent
