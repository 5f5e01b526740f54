#pragma once

#include <chrono>
#include <functional>
#include <set>

#include "profiler/wire/shared_state.hpp"
#include "profiler/worker/job_tracker.hpp"
#include "profiler/worker/rows/recorder.hpp"
#include "profiler/worker/run/agent_hub.hpp"
#include "profiler/worker/run/hang_watch.hpp"
#include "profiler/worker/run/recording.hpp"

namespace counterbook::profiler {

// How many of a run's launches passed each of the job's filters in turn.
struct LaunchCounts {
  std::int64_t launches = 0;
  std::int64_t on_device = 0;
  std::int64_t enabled = 0;
  std::int64_t matched = 0;
};

// One run of a job's program. It passes what the agents say on to the recorder.
class ProgramRun {
 public:
  using Clock = std::chrono::steady_clock;

  ProgramRun(const WorkOrder& order, JobTracker& tracker, JobContext& job, Recorder& recorder);

  JobContext& job() const { return job_; }
  const wire::Settings& settings() const { return settings_; }
  bool must_stop() const { return tracker_.stop().has_value(); }

  // Where agents connect, and whether none is connected.
  std::string address() const { return hub_.address(); }
  bool is_idle() { return hub_.is_idle(); }
  bool is_cuda_in_use() const { return !in_program_.empty(); }
  void ask_agents_to_stop() { shared_->stop_requested = true; }
  void await_hand_over();  // after asking them to stop

  // Until this is true, the program goes no further than its first CUDA call.
  void hold_agents_until(std::function<bool()> is_ready);
  bool has_agent() const { return agents_ > 0; }
  std::chrono::nanoseconds sample_interval() const { return shared_->sample_interval; }

  // What makes a program's processes load the agent. The job then lists them.
  Environment inject_agent();

  Program start(Environment env);
  void note_start(const Program& program);
  void end(Program& program);        // kills what is left of it
  void note_exit(Program& program);  // in the job's status

  void serve_until(const std::function<bool()>& is_done,
                   std::optional<Clock::duration> limit = std::nullopt);

  // Takes in all that the agents have said.
  LaunchCounts finish();

 private:
  void guarded(const std::function<void()>& work);
  void take(const AgentHub::Event& event);
  void take_frame(Agent& agent, const wire::Frame& frame);
  void welcome(Agent& agent, const wire::Hello& hello);
  void warn_of_missing_ranks();
  void take_end(Agent& agent, const std::optional<Problem>& problem);

  const WorkOrder& order_;
  JobTracker& tracker_;
  JobContext& job_;
  Recorder& recorder_;
  wire::Settings settings_;
  wire::SharedState shared_;
  AgentHub hub_;
  Recording recording_;
  HangWatch hang_watch_{job_};
  std::function<bool()> is_ready_;
  Outputs repeated_outputs_;
  int ranks_ = 0;  // that a launcher in the job started
  std::set<int> ranks_reached_;
  std::set<int> in_program_;  // the agents that are connected, but for our own helpers
  int agents_ = 0;
  int collecting_ = 0;
  bool is_injected_ = false;
  bool is_draining_ = false;
};

// Runs the program with the agent in it, until all its processes have ended or the job must stop.
void run_with_agent(ProgramRun& run);

}  // namespace counterbook::profiler
