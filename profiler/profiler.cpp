#include "profiler/profiler.hpp"

#include <fmt/format.h>

#include <thread>

#include "base/error.hpp"
#include "base/process/caught_signals.hpp"
#include "profiler/gpu_holder.hpp"
#include "profiler/jobs/job_file.hpp"
#include "profiler/jobs/job_queue.hpp"
#include "profiler/jobs/job_results.hpp"

namespace counterbook::profiler {

using namespace std::chrono_literals;

namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::duration a_while = 30s;

// Asking the driver takes a second, and a script may submit a thousand jobs.
class RecentMachine {
 public:
  Machine for_job(const JobRequest& request, Clock::duration good_for) {
    const Environment env = choice_of_gpus(request.get(options::env));
    const std::scoped_lock lock(mutex_);
    if (env != env_ || Clock::now() >= stale_at_) {
      machine_ = probe_machine(env, Probe::quick);
      env_ = env;
      stale_at_ = Clock::now() + (machine_.problems.empty() ? good_for : a_while);
    }
    return machine_;
  }

 private:
  std::mutex mutex_;
  Environment env_;
  Machine machine_;
  Clock::time_point stale_at_;
};

// So that the job can be run again from anywhere.
JobRequest in_this_folder(JobRequest request) {
  std::error_code is_gone;
  const auto here = std::filesystem::current_path(is_gone);
  const std::string given = request.get(options::cwd);
  if (!std::filesystem::is_directory(here, is_gone)) return request;
  return request.set(options::cwd, given.empty() ? here : here / given);
}

}  // namespace

struct Profiler::State {
  JobStore store;
  translator::Translator& translator;
  RecentMachine machine;
  std::mutex queue_mutex;
  std::optional<JobQueue> queue;

  // Fills in what the request leaves open.
  JobPlan plan_for(JobRequest& request, const std::optional<Rank>& rank, bool is_attached = false) {
    // A running process keeps its GPUs.
    const Machine found = machine.for_job(request, is_attached ? 24h : a_while);
    if (rank) choose_gpu_of_rank(request, *rank, found);
    // Restoring a rank's memory can undo what other ranks have sent it, and an attached agent does
    // not know all of a process's memory.
    JobPlan plan = rank || is_attached ? make_plan_without_repeats(request, found, translator)
                                       : make_plan(request, found, translator);
    request.set(options::mode, plan.mode);
    return plan;
  }

  JobStore& current_store() {
    store.fail_abandoned();
    return store;
  }

  // A program gets five seconds to end before it is killed.
  void await_end(JobId id) {
    const auto deadline = Clock::now() + 15s;
    while (!current_store().job_without_output(id).finished() && Clock::now() < deadline) {
      std::this_thread::sleep_for(20ms);
    }
    if (store.job_without_output(id).finished()) return;
    throw Error(Error::Kind::conflict, "job_not_ended",
                fmt::format("Job {} was asked to stop, and has not yet. Its worker may be stopped, "
                            "or stuck in the driver.",
                            id));
  }
};

Profiler::Profiler(const std::filesystem::path& data_dir, translator::Translator& translator)
    : state_(new State{JobStore(data_dir), translator}) {}

Profiler::~Profiler() = default;

void Profiler::start_queue() {
  const std::scoped_lock lock(state_->queue_mutex);
  if (!state_->queue) state_->queue.emplace(state_->store);
}

Job Profiler::submit(JobRequest request) {
  check_request(request);
  const JobPlan plan = state_->plan_for(request, std::nullopt);
  Job accepted = state_->store.job(state_->store.add(request, plan));
  const std::scoped_lock lock(state_->queue_mutex);
  if (state_->queue) state_->queue->wake();
  return accepted;
}

Job Profiler::run(JobRequest request, Streams streams,
                  const std::function<void(const Job&)>& on_progress) {
  const std::optional<Rank> rank = rank_in_environment();
  request = in_this_folder(request);
  check_request(request);
  const JobPlan plan = state_->plan_for(request, rank, streams == Streams::attached);
  JobStore& store = state_->current_store();
  std::optional<JobLock> job_lock;
  const auto attend = [&](JobId added) {
    job_lock.emplace(store.data_dir(), std::to_string(added));
  };
  const JobId id = store.add(request, plan, attend, rank);

  const CaughtSignals signals{SIGINT, SIGQUIT, SIGTERM};
  WorkerProcess worker(store, id, streams);
  std::optional<GpuHolder> holder;
  Clock::time_point next_look;
  for (bool ended = false; !ended;) {
    std::this_thread::sleep_for(10ms);
    if (signals.has_arrived(SIGTERM)) worker.signal(SIGTERM);
    if (signals.has_arrived(SIGINT)) worker.signal(SIGINT);
    ended = worker.has_ended();
    if (!on_progress || Clock::now() < next_look) continue;
    if (rank) next_look = Clock::now() + 1s;  // many ranks share the database
    Job job = store.job_without_output(id);
    if (job.state == JobState::queued && !holder && now() > job.created_at + 1s) {
      holder = other_holder_of(plan.device.uuid, rank);
      if (holder && holder->pid == worker.pid()) holder.reset();  // it is about to start
    }
    job.waits_for = holder;
    on_progress(job);
  }
  JobLock::clear(store.data_dir(), std::to_string(id));
  return state_->current_store().job(id);
}

Device Profiler::device(JobRequest request) {
  const JobPlan plan = state_->plan_for(request, rank_in_environment());
  if (const auto& obstacle = plan.obstacle) {
    throw Error(Error::Kind::unavailable, obstacle->code, obstacle->detail + '\n' + obstacle->fix);
  }
  return plan.device;
}

Job Profiler::job(const std::string& id) {
  JobStore& store = state_->current_store();
  return is_group(id) ? open_job(store, id).job : store.job(job_id(id));
}

JobPage Profiler::jobs(std::int64_t limit, const std::string& after) {
  if (after.find_first_not_of("0123456789") != std::string::npos || after.size() > 18) {
    throw Error(Error::Kind::invalid, "invalid_cursor",
                "`after` has to be the `next` of an earlier page of jobs.");
  }
  return state_->current_store().page(
      limit, after.empty() ? std::nullopt : std::optional<JobId>(std::stoll(after)));
}

results::JobResults Profiler::results(const std::string& id) {
  // The job is read before its rows, so results that say they are complete have them all.
  return results_of(state_->store.data_dir(), open_job(state_->current_store(), id));
}

std::function<void(const Sink&)> Profiler::export_job(const std::string& id,
                                                      bool with_environment) {
  return job_file_writer(state_->current_store(), id, with_environment);
}

Job Profiler::import_job(const ImportedJob& imported) {
  JobStore& store = state_->store;
  JobPlan plan = imported.plan;
  plan.device.uuid = "none";  // so that no job waits for it
  std::optional<JobLock> job_lock;
  const JobId id = store.add(imported.job.request, plan, [&](JobId added) {
    job_lock.emplace(store.data_dir(), std::to_string(added));
  });
  try {
    results::RowWriter rows(store.data_dir(), id, all_keys());
    imported.write_rows(rows);
    rows.flush();
    store.finish_as(id, imported.job);
  } catch (const std::exception&) {
    store.remove(id);
    throw;
  }
  return store.job(id);
}

Job Profiler::cancel(const std::string& id) {
  const std::vector<Job> jobs = jobs_of(state_->store, id);
  for (const Job& each : jobs) state_->store.request_cancel(job_id(each.id));
  for (const Job& each : jobs) state_->await_end(job_id(each.id));
  return job(id);
}

void Profiler::remove(const std::string& id) {
  const std::vector<Job> jobs = jobs_of(state_->current_store(), id);
  if (!std::ranges::all_of(jobs, &Job::finished)) cancel(id);
  for (const Job& each : jobs) state_->store.remove(job_id(each.id));
}

std::int64_t Profiler::prune(std::chrono::seconds finished_before) {
  return state_->current_store().remove_finished_before(now() - finished_before);
}

}  // namespace counterbook::profiler
