#include "profiler/modes/kernel/agent/counter_collector.hpp"

namespace counterbook::profiler::agent {

namespace {

using namespace std::chrono_literals;

// Handing over at a synchronization saves values from a crash. It may take a fortieth of the time.
constexpr int time_per_hand_over_time = 40;
constexpr auto idle_time = 200ms;
// Opening a session costs 0.2 s, so a busy process keeps the counters for longer than that.
constexpr auto shortest_turn = 1s;
constexpr auto longest_wait_for_a_range = 5s;

}  // namespace

CounterCollector::CounterCollector(JobLink& link, OpenSession open_session)
    : link_(link), open_session_(std::move(open_session)) {
  if (link.settings.replay != "rotate") return;
  rotation_.emplace([&link](int next_pass) {
    return link.channel.ask(wire::RotationWanted{next_pass}).as<wire::Rotation>();
  });
}

bool CounterCollector::wants(std::int64_t shape) {
  if (!rotation_) return true;
  if (!rotation_->is_done(shape)) ++link_.rotated_launches;
  return rotation_->wants(shape);
}

std::string CounterCollector::obstacle_to(const PendingLaunch& launch) const {
  if (broken_contexts_.contains(launch.context)) return broken_contexts_.at(launch.context);
  if (replays_kernels() && !launch.repeat) {
    return "its graph does more than compute and copy, so it cannot be run again; use replay "
           "'application'";
  }
  return {};
}

void CounterCollector::before_launch(const PendingLaunch& launch) {
  std::string obstacle = obstacle_to(launch);
  if (launch.is_selected() && obstacle.empty()) {
    obstacle = prepare(launch);
    if (obstacle.empty()) return;
  }
  awaiting_.reset();
  if (launch.context == needs_.context) pause();
  link_.report_unmeasured({launch.id}, obstacle);
}

// A process keeps the counters to the end of its range, and may wait in there for this one. So a
// wait that was in vain is not repeated.
bool CounterCollector::take_turn() {
  if (!link_.settings.runs_as_is) {
    link_.shared.take_turn();
    return true;
  }
  was_refused_turn_ =
      !link_.shared.take_turn_within(was_refused_turn_ ? 0s : longest_wait_for_a_range);
  return !was_refused_turn_;
}

// Leaves the counters running for the program's own launch, or says why not.
std::string CounterCollector::prepare(const PendingLaunch& launch) {
  const SessionNeeds needs{launch.context, launch.is_graph};
  if (needs != needs_) close_session();
  if (!session_ && !take_turn()) return "another process kept the GPU's counters for its range";
  awaiting_.emplace(link_, launch.kernel);
  if (!session_) {
    session_ = open_session_(needs_ = needs);
    opened_at_ = last_launch_at_ = Clock::now();
  }

  if (rotation_ && rotation_->ends_batch(launch.shape)) hand_over();
  if (flushes_cache()) pause();
  if (!session_) return obstacle_to(launch);
  if (!batch_begun_ && !begin_batch(launch)) return "the run before did not measure this launch";
  if (rotation_) rotation_->count(launch.shape);
  if (replays_kernels() && session_->passes() > 1) {
    if (std::string failure = run_extra_passes(launch); !failure.empty()) {
      batch_begun_ = false;
      close_session();  // which is part of the way through its passes
      return failure;
    }
  }
  if (flushes_cache()) session_->flush_cache();
  resume();
  session_->about_to_launch();
  return {};
}

// All passes but the last, each of which is undone. So the program keeps the effects of its own
// launch alone, and every pass starts from the same memory and from empty caches.
std::string CounterCollector::run_extra_passes(const PendingLaunch& launch) {
  std::unique_ptr<Checkpoint> checkpoint;
  try {
    if (launch.load) launch.load();  // or a restore would undo that, behind the driver's back
    checkpoint = session_->save_memory();
  } catch (const ProblemError& error) {
    return std::string("its memory could not be saved for replay: ") + error.what();
  }
  for (int pass = 1; pass < session_->passes(); ++pass) {
    const Awaiting awaiting(link_, launch.kernel);
    session_->flush_cache();
    resume();
    session_->about_to_launch();
    const std::string error = launch.repeat();
    try {
      stop();
    } catch (const ProblemError& fault) {
      checkpoint->print_held_output();
      return broken_contexts_[launch.context] = std::string("its context failed: ") + fault.what();
    }
    if (!error.empty()) return "the launch failed with " + error;
    try {
      checkpoint->restore();
    } catch (const ProblemError& problem) {
      throw ProblemError({"restore_failed",
                          std::string("Memory could not be restored after a pass, so the program's "
                                      "results may be wrong. ") +
                              problem.what(),
                          "Use replay 'application'."});
    }
  }
  return {};
}

void CounterCollector::after_launch(const PendingLaunch& launch, const std::string& error) {
  if (!awaiting_) return;
  last_launch_at_ = Clock::now();
  if (error.empty()) {
    pending_.push_back(launch.id);
    session_->launched(launch);
    if (pending_.size() >= batch_size_) hand_over();
  } else {
    link_.report_unmeasured({launch.id}, "the launch failed with " + error);
    hand_over(1);
  }
  awaiting_.reset();
}

void CounterCollector::stand_aside() { hand_over(); }

void CounterCollector::after_synchronize() {
  const auto began = Clock::now();
  if (pending_.empty() || carries_passes() || rotation_ || began < next_early_hand_over_) return;
  hand_over();
  next_early_hand_over_ = began + (Clock::now() - began) * time_per_hand_over_time;
}

void CounterCollector::before_context_ends(Context context) {
  if (context == needs_.context) close_session();
  broken_contexts_.erase(context);
}

void CounterCollector::tick() {
  if (!session_) return;
  const bool idle = Clock::now() - last_launch_at_ > idle_time;
  if (idle) session_->await_launches();
  if (!may_cut_batch()) return;
  if ((idle || Clock::now() - opened_at_ > shortest_turn) && link_.shared.turn_is_wanted()) {
    close_session();
  } else if (idle && !pending_.empty() && !carries_passes()) {
    hand_over();
  }
}

void CounterCollector::finish() { close_session(); }

bool CounterCollector::begin_batch(const PendingLaunch& first) {
  wire::Bytes carried;
  batch_size_ = session_->capacity();
  if (link_.settings.pass > 0) {
    auto earlier = link_.channel.ask(wire::EarlierBatchWanted{first.id});
    batch_size_ = earlier.as<wire::Batch>().launches.size();
    if (batch_size_ == 0) return false;
    carried = std::move(earlier.blob);
  }
  session_->begin_batch(carried, rotation_ ? rotation_->begin_batch(first.shape, session_->passes())
                                           : link_.settings.pass);
  batch_begun_ = true;
  return true;
}

void CounterCollector::resume() {
  if (started_) return;
  session_->start();
  started_ = true;
}

void CounterCollector::pause() {
  if (carries_passes() || rotation_) {
    hand_over();
    return;
  }
  try {
    stop();
  } catch (const ProblemError& error) {
    abandon_session(error);
  }
}

void CounterCollector::stop() {
  if (std::exchange(started_, false)) session_->stop();
}

// A launch that failed may or may not have made its ranges, which would be the last ones.
void CounterCollector::hand_over(std::size_t doubtful_ranges) {
  if (!std::exchange(batch_begun_, false)) return;
  CounterSession::Harvest harvest;
  try {
    stop();
    harvest = session_->end_batch();
  } catch (const ProblemError& error) {
    abandon_session(error);
    return;
  }
  const auto launches = std::exchange(pending_, {});
  if (launches.empty()) return;
  if (harvest.ranges < launches.size() || harvest.ranges > launches.size() + doubtful_ranges) {
    link_.report_unmeasured(launches, "CUPTI recorded " + std::to_string(harvest.ranges) +
                                          " ranges for " + std::to_string(launches.size()) +
                                          " kernels, so their values cannot be told apart");
    return;
  }
  if (rotation_) {
    link_.channel.send(wire::Batch{.launches = launches, .pass = rotation_->pass()}, harvest.image);
    return;
  }
  if (harvest.next_pass != 0 && !carries_passes() && session_->passes() > 1) {
    link_.report_unmeasured(launches, "CUPTI wanted more passes than it had said");
    close_session();
    return;
  }
  link_.channel.send(wire::Batch{launches, carries_passes() ? harvest.next_pass : 0},
                     harvest.image);
}

// This is how a kernel's fault shows, and the context stays unusable until it is reset.
void CounterCollector::abandon_session(const ProblemError& error) {
  broken_contexts_[needs_.context] = std::string("its context failed: ") + error.what();
  link_.report_unmeasured(std::exchange(pending_, {}), broken_contexts_[needs_.context]);
  batch_begun_ = false;
  close_session();
}

void CounterCollector::close_session() {
  if (!session_) return;
  hand_over();
  session_.reset();
  link_.shared.end_turn();
}

}  // namespace counterbook::profiler::agent
