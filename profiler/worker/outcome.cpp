#include "profiler/worker/outcome.hpp"

#include <fmt/format.h>

#include <cstring>

#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

Problem program_failure(const JobStatus& status) {
  return {"program_failed",
          status.signal ? fmt::format("The program was ended by signal {} ({}).", *status.signal,
                                      strsignal(*status.signal))
                        : fmt::format("The program exited with status {}.", *status.exit_code),
          "Its own output may say why. What was collected is kept."};
}

Problem why_nothing_was_measured(const JobContext& job, const LaunchCounts& counts) {
  const auto because = nothing_measured;
  const JobRequest& request = job.request;
  if (job.status.progress.rows > 0) {
    return because("no row got its values", "The job's warnings say why.");
  }
  if (const auto why_no_row = worker_part(job.plan.mode).why_no_row) {
    if (auto problem = why_no_row(job, counts)) return *problem;
  }
  if (job.status.processes.empty()) {
    return because("the program never started CUDA",
                   "Check that it uses the GPU, and that no launcher in between, such as sudo, "
                   "docker or ssh, drops its environment or starts it on another host. Let srun or "
                   "mpirun start counterbook, not the other way round.");
  }
  if (counts.launches > 0 && counts.on_device == 0) {
    return because(fmt::format("all {} launches went to another GPU than {}", counts.launches,
                               request.get(options::device)),
                   "Choose the program's GPU with `device`.");
  }
  if (!request.get(options::profile_from_start) && counts.enabled == 0) {
    return because("no kernel ran between cudaProfilerStart and cudaProfilerStop",
                   "Call them in the program, or profile from the start.");
  }
  if (counts.launches == 0) {
    return because("the program launched no kernel that could be seen",
                   "Check that it does not stop early, and that it was built for this GPU.");
  }
  if (counts.matched == 0 && !request.get(options::ranges).empty()) {
    return because(fmt::format("no{} kernel was launched inside a range that matches {:.200?}",
                               request.get(options::kernels).empty() ? "" : " matching",
                               request.get(options::ranges)),
                   "The mode trace, by range, lists the ranges' names.");
  }
  if (counts.matched == 0 && request.get(options::invocation)) {
    return because(fmt::format("no{} kernel was launched {} times",
                               request.get(options::kernels).empty() ? "" : " matching",
                               *request.get(options::invocation)),
                   "The mode trace counts each kernel's launches.");
  }
  if (counts.matched == 0) {
    return because(fmt::format("none of the {} launches matched {:.200?}", counts.enabled,
                               request.get(options::kernels)),
                   "The mode trace lists the kernels' names.");
  }
  return because(fmt::format("`launch_skip` is {}, and only {} launches matched",
                             request.get(options::launch_skip), counts.matched),
                 "Skip fewer.");
}

}  // namespace

JobState decide_outcome(JobContext& job, std::optional<Stop> stop, const LaunchCounts& counts) {
  JobStatus& status = job.status;
  if (stop == Stop::cancelled && !status.error) return JobState::cancelled;
  if (stop == Stop::interrupted) job.fail(interruption());
  if (stop == Stop::timed_out) {
    job.fail(
        {"timed_out",
         fmt::format("The job ran past its limit of {} s.",
                     job.request.get(options::timeout_s).value_or(0)),
         "What was collected is kept. " + std::string(worker_part(job.plan.mode).advice_on_time)});
  }
  if (counts.on_device < counts.launches && status.progress.collected > 0) {
    job.warn(fmt::format("{} launches went to another GPU than {}, and are left out.",
                         counts.launches - counts.on_device, job.request.get(options::device)));
  }
  status.complete =
      !status.error && !status.signal && !job.values_are_missing && status.progress.collected > 0;
  if (status.exit_code.value_or(0) != 0) job.fail(program_failure(status));
  if (status.progress.collected == 0) job.fail(why_nothing_was_measured(job, counts));
  return status.error ? JobState::failed : JobState::succeeded;
}

}  // namespace counterbook::profiler
