#include "profiler/agent/counter_collector.hpp"

#include <algorithm>

namespace counterbook::profiler::agent {

namespace {

using namespace std::chrono_literals;

// Handing over at a synchronization saves values from a crash. It may take a fortieth of the time.
constexpr int time_per_hand_over_time = 40;
constexpr auto idle_time = 200ms;
// Opening a session costs 0.2 s, so a busy process keeps the counters for longer than that.
constexpr auto shortest_turn = 1s;

}  // namespace

CounterCollector::CounterCollector(JobLink& link, OpenSession open_session)
    : link_(link), open_session_(std::move(open_session)) {}

std::string CounterCollector::obstacle_to(const LaunchGroup& group) const {
  if (broken_contexts_.contains(group.context)) return broken_contexts_.at(group.context);
  if (group.is_graph && replays_application()) {
    return "CUPTI measures a graph's kernels only under kernel replay; use replay 'kernel'";
  }
  return {};
}

void CounterCollector::before_launch(const LaunchGroup& group) {
  measuring_launch_ = false;
  const bool wanted = std::ranges::any_of(group.launches, wire::is_selected);
  if (const std::string obstacle = obstacle_to(group); !wanted || !obstacle.empty()) {
    if (group.context == needs_.context) pause();
    link_.report_unmeasured(group.launches, obstacle);
    return;
  }

  // A graph gets a batch of its own, so that a miscount there costs no other launch.
  if (group.is_graph) {
    builds_graphs_ = true;
    hand_over();
  }
  if (link_.settings.flush_cache) pause();
  ensure_session(group.context, group.launches.size());
  if (!batch_begun_ && !begin_batch(group.launches.front())) {
    link_.report_unmeasured(group.launches, "the run before did not measure this launch");
    return;
  }
  if (link_.settings.flush_cache) session_->flush_cache();
  resume();
  measuring_launch_ = true;
}

void CounterCollector::after_launch(const LaunchGroup& group, const std::string& error) {
  if (!measuring_launch_) return;
  last_launch_at_ = Clock::now();
  if (!error.empty()) {
    link_.report_unmeasured(group.launches, "the launch failed with " + error);
    hand_over(group.launches.size());
    return;
  }
  pending_.insert(pending_.end(), group.launches.begin(), group.launches.end());
  if (group.is_graph || pending_.size() >= batch_size_) hand_over();
}

// The driver chains a graph's kernels, out of CUPTI's sight, unless kernel replay is running when
// the graph is built.
void CounterCollector::before_graph_is_built(Context context) {
  if (replays_application() || broken_contexts_.contains(context)) return;
  builds_graphs_ = true;
  ensure_session(context, 1);
  if (!batch_begun_) begin_batch(wire::unselected);
  resume();
}

void CounterCollector::stand_aside() { hand_over(); }

void CounterCollector::after_synchronize() {
  const auto began = Clock::now();
  if (pending_.empty() || carries_passes() || began < next_early_hand_over_) return;
  hand_over();
  next_early_hand_over_ = began + (Clock::now() - began) * time_per_hand_over_time;
}

void CounterCollector::before_context_ends(Context context) {
  if (context == needs_.context) close_session();
  broken_contexts_.erase(context);
}

void CounterCollector::tick() {
  if (!session_ || !may_cut_batch()) return;
  const bool idle = Clock::now() - last_launch_at_ > idle_time;
  if ((idle || Clock::now() - opened_at_ > shortest_turn) && link_.shared.turn_is_wanted()) {
    close_session();
  } else if (idle && !pending_.empty() && !carries_passes()) {
    hand_over();
  }
}

void CounterCollector::finish() { close_session(); }

void CounterCollector::ensure_session(Context context, std::size_t capacity) {
  const bool kernel_replay = link_.settings.replay == "kernel" || builds_graphs_;
  if (session_ && context == needs_.context && kernel_replay == needs_.kernel_replay &&
      capacity <= session_->capacity()) {
    return;
  }
  close_session();
  link_.shared.take_turn();
  needs_ = {context, kernel_replay, std::max(capacity, needs_.capacity)};
  session_ = open_session_(needs_);
  opened_at_ = last_launch_at_ = Clock::now();
}

bool CounterCollector::begin_batch(std::int64_t first_launch) {
  wire::Bytes carried;
  batch_size_ = session_->capacity();
  if (link_.settings.pass > 0) {
    auto earlier = link_.channel.ask(wire::EarlierBatchWanted{first_launch});
    batch_size_ = earlier.as<wire::Batch>().launches.size();
    if (batch_size_ == 0) return false;
    carried = std::move(earlier.blob);
  }
  session_->begin_batch(carried);
  batch_begun_ = true;
  return true;
}

void CounterCollector::resume() {
  if (started_) return;
  session_->start();
  started_ = true;
}

void CounterCollector::pause() {
  if (carries_passes()) {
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
