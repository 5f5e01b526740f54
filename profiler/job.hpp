#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profiler/options.hpp"
#include "profiler/problem.hpp"
#include "profiler/rank.hpp"

namespace counterbook::profiler {

enum class JobState { queued, running, succeeded, failed, cancelled };

struct Progress {
  int run = 0;  // of `runs`, from 1; more than one only under application replay
  int runs = 0;
  std::int64_t rows = 0;       // launches, ranges or samples seen so far
  std::int64_t collected = 0;  // those that have their values
};

// One of the program's processes that used CUDA.
struct Process {
  int pid = 0;
  std::string command;
  std::optional<int> rank;  // where the job ran the launcher
};

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

inline Time now() {
  return std::chrono::time_point_cast<Time::duration>(std::chrono::system_clock::now());
}

// The job that has a GPU's counters.
struct GpuHolder {
  std::string user;
  int pid = 0;
  Time since;
  bool is_of_our_launch = false;
};

// What running a job has shown so far.
struct JobStatus {
  Progress progress;
  std::optional<int> pid;  // of the program's first run
  std::vector<Process> processes;
  std::optional<int> exit_code;  // 128 + N for signal N
  std::optional<int> signal;
  std::vector<std::string> warnings;
  std::optional<Problem> error;
  std::optional<int> cupti_version;  // of the library in the program
  std::optional<int> passes;  // on the GPU itself, which may lack some of its chip's counters
  std::optional<std::string> replay;  // the plan's, unless the mode chose as it ran
  bool complete = false;              // the job is over, and no value is missing
};

struct Job : JobStatus {
  std::string id;
  JobState state = JobState::queued;
  JobRequest request;
  std::optional<std::string> standard_output;  // none where it was not read
  std::optional<std::string> standard_error;
  Time created_at;
  std::optional<Time> started_at;
  std::optional<Time> finished_at;
  std::string host;
  std::optional<Rank> rank;
  std::string group;                   // "group:ID", where it is a rank's
  std::vector<std::string> members;    // of a group: its jobs, by rank
  std::optional<GpuHolder> waits_for;  // as a command sees its queued job

  bool finished() const { return state != JobState::queued && state != JobState::running; }
};

// Where the output of a command's program goes. A queued job's is only kept.
enum class Streams {
  kept,
  shown,                    // kept, and passed on to ours
  shown_on_standard_error,  // the same, leaving our standard output for a report
  inherited,                // the program has our streams, and nothing is kept
  attached,                 // the program runs already, and our output tells it how to join the job
};

struct JobPage {
  std::vector<Job> jobs;  // newest first, without their output
  std::optional<std::string> next;
};

}  // namespace counterbook::profiler
