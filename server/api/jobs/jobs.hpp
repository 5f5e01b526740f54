#pragma once

#include "profiler/job.hpp"
#include "server/api/jobs/devices.hpp"
#include "server/api/parameters.hpp"

namespace counterbook {

namespace api {

struct NewJob : profiler::Job {};

struct Pruned {
  std::int64_t removed = 0;
};

Operation<NewJob> submit_job();
Operation<profiler::JobPage> list_jobs();
Operation<profiler::Job> get_job();
Operation<profiler::Job> cancel_job();
Operation<Nothing> remove_job();
Operation<Pruned> prune_jobs();

template <>
struct Encoding<NewJob> {
  static Answer answer(const profiler::Job& job, Service&, const Arguments&);
  static Json schema(Schemas& schemas);
};

// RFC 3339, in UTC.
std::string time_text(profiler::Time time);
std::optional<std::string> time_text(const std::optional<profiler::Time>& time);

}  // namespace api

// In the form that submit_job() takes, so a client can send it again.
template <>
struct Fields<profiler::JobRequest> {
  static constexpr auto title = "JobRequest";
  static void list(auto& field, const profiler::JobRequest& request) {
    for (const profiler::AnyOption& option : profiler::all_options()) {
      field(option.parameter.name, Argument{option.parameter, request.value_of(option)});
    }
  }
};

template <>
struct Fields<profiler::Progress> {
  static void list(auto& field, const profiler::Progress& progress) {
    field("run", progress.run, "From 1. There are several only under application replay.");
    field("runs", progress.runs);
    field("rows", progress.rows, "Launches, ranges or samples seen so far.");
    field("collected", progress.collected, "Those that have their values.");
  }
};

template <>
struct Fields<profiler::Process> {
  static void list(auto& field, const profiler::Process& process) {
    field("pid", process.pid);
    field("command", process.command);
    field("rank", process.rank, "In a group, or where the job ran the launcher.");
  }
};

template <>
struct Fields<profiler::Job> {
  static constexpr auto title = "Job";
  static void list(auto& field, const profiler::Job& job) {
    constexpr auto of_output = "Its first and last 512 KiB. A list of jobs leaves it out.";
    field("id", job.id);
    field("state", job.state);
    field("request", job.request);
    field("host", or_null(job.host));
    field("group", or_null(job.group),
          "Of a rank's job: the id under which all ranks read as one.");
    field("rank", job.rank ? std::optional(job.rank->number) : std::nullopt);
    field("members", job.members, "Of a group: its jobs, by rank. They have the output.");
    field("progress", job.progress);
    field("replay", job.replay, "The one in use, once the job has started.");
    field("pid", job.pid, "Of the program's first run.");
    field("processes", job.processes, "Those that used CUDA.");
    field("exit_code", job.exit_code, "128 + N after signal N.");
    field("signal", job.signal);
    field("stdout", if_any(job.standard_output), of_output);
    field("stderr", if_any(job.standard_error), of_output);
    field("warnings", job.warnings);
    field("error", job.error);
    field("created_at", api::time_text(job.created_at), "RFC 3339, in UTC.");
    field("started_at", api::time_text(job.started_at));
    field("finished_at", api::time_text(job.finished_at));
  }
};

template <>
struct Fields<profiler::JobPage> {
  static constexpr auto title = "JobPage";
  static void list(auto& field, const profiler::JobPage& page) {
    field("jobs", page.jobs);
    field("next", page.next);
  }
};

template <>
struct Fields<api::Pruned> {
  static void list(auto& field, const api::Pruned& pruned) { field("removed", pruned.removed); }
};

}  // namespace counterbook
