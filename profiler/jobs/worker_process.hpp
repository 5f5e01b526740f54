#pragma once

#include <sys/types.h>

#include "profiler/jobs/job_store.hpp"

namespace counterbook::profiler {

// The child process that waits for a job's GPU, runs the job and stores its results. It ends the
// job by itself if this process dies.
class WorkerProcess {
 public:
  // `streams` is for a command's job, whose program also shares our terminal.
  WorkerProcess(JobStore& store, JobId id, std::optional<Streams> streams);
  ~WorkerProcess();  // stops it, and waits
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  // Whether it has ended. If it crashed, this ends its program and fails its job. If it had no
  // room to start the job, this throws an Error once, and the job stays queued.
  bool has_ended();
  void signal(int number) const;
  pid_t pid() const { return pid_; }

 private:
  JobStore& store_;
  JobId id_;
  pid_t pid_ = 0;
};

}  // namespace counterbook::profiler
