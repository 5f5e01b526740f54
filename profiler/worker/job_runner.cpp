#include "profiler/worker/job_runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/process/caught_signals.hpp"
#include "profiler/jobs/job_lock.hpp"
#include "profiler/worker/devices/gpu_lock.hpp"
#include "profiler/worker/outcome.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

using namespace std::chrono_literals;

// A queued job holds nobody up if no server or command is there to run it, or that one is stopped.
bool is_next(JobStore& store, JobId id, const std::string& gpu) {
  const auto& folder = store.data_dir();
  const auto is_awake = [&](const std::string& lock) {
    return JobLock::is_held(folder, lock) && !JobLock::is_owner_stopped(folder, lock);
  };
  const bool has_server = is_awake(JobLock::of_queue);
  return is_awake(std::to_string(id)) &&
         std::ranges::none_of(store.unfinished(), [&](const UnfinishedJob& other) {
           return other.id < id && other.gpu == gpu &&
                  ((has_server && !other.attended && !other.running) ||
                   is_awake(std::to_string(other.id)));
         });
}

std::optional<GpuLock> await_gpu(const WorkOrder& order, JobStore& store, JobTracker& tracker,
                                 const JobPlan& plan) {
  if (plan.obstacle || !mode_named(plan.mode).needs_counters) return GpuLock();
  while (!tracker.stop() && !CaughtSignals::has_arrived(SIGINT)) {
    // Ranks wait for each other, so none may queue behind a job that waits for the rest.
    if (is_held_by_our_launch(plan.device.uuid, order.rank) ||
        is_next(store, order.job, plan.device.uuid)) {
      if (auto lock = try_lock_gpu(plan.device.uuid, order.rank)) return lock;
    }
    std::this_thread::sleep_for(order.rank ? 250ms : 50ms);
  }
  return std::nullopt;
}

LaunchCounts run_until_collected(const WorkOrder& order, JobTracker& tracker, JobContext& job) {
  if (job.plan.obstacle) throw ProblemError(*job.plan.obstacle);
  if (mode_named(job.plan.mode).needs_counters) {
    for (const Problem& problem : job.plan.device.problems) job.warn(problem.detail);
  } else if (const auto holder = other_holder_of(job.plan.device.uuid, order.rank)) {
    job.warn(fmt::format("The GPU was shared with {}, which may have slowed this one.",
                         described(*holder)));
  }
  job.status.replay = job.plan.replay;
  const WorkerPart part = worker_part(job.plan.mode);
  const auto recorder = part.make_recorder(job);
  const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  LaunchCounts counts;
  try {
    do {
      if (++job.status.progress.run > 1) lseek(STDIN_FILENO, input_start, SEEK_SET);
      ProgramRun run(order, tracker, job, *recorder);
      part.run(run);
      counts = run.finish();
    } while (!tracker.stop() && !job.status.error && !job.status.signal &&
             !CaughtSignals::has_arrived(SIGINT) && recorder->end_run());
  } catch (const std::exception& error) {
    job.fail(problem_of(error));
  }
  recorder->finish();
  return counts;
}

void warn_of_cut_output(JobContext& job, const Outputs& outputs) {
  for (const auto& [output, name] : {std::pair(&outputs[0], "output"), {&outputs[1], "error"}}) {
    if (!output->is_cut()) continue;
    job.warn(fmt::format(
        "The program wrote {} bytes to standard {}. The first and last 512 KiB are kept.",
        output->total(), name));
  }
}

}  // namespace

void run_job(const WorkOrder& order) {
  JobStore store(order.data_dir);
  const JobLock job_lock(order.data_dir, std::to_string(order.job));
  const Job queued = store.job_without_output(order.job);
  const JobPlan plan = store.plan(order.job);
  JobTracker tracker(order, store, mode_named(plan.mode));
  tracker.status = queued;

  const auto gpu = await_gpu(order, store, tracker, plan);
  if (!gpu && order.streams) store.request_cancel(order.job);
  if (!gpu || !store.claim(order.job)) {
    JobLock::clear(order.data_dir, std::to_string(order.job));
    return;
  }
  tracker.start_time_limit(queued.request.get(options::timeout_s));

  JobContext job{queued.request, plan, tracker.rows, tracker.status, job_lock.folder()};
  LaunchCounts counts;
  try {
    counts = run_until_collected(order, tracker, job);
    tracker.save_rows_and_output();
  } catch (const std::exception& error) {
    job.fail(problem_of(error));
  }
  warn_of_cut_output(job, tracker.outputs);
  const bool by_keyboard = CaughtSignals::has_arrived(SIGINT) && job.status.signal == SIGINT;
  const JobState state =
      decide_outcome(job, by_keyboard ? Stop::cancelled : tracker.last_stop(), counts);
  store.finish(order.job, state, tracker.status);
}

}  // namespace counterbook::profiler
