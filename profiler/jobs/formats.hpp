#pragma once

#include "base/json.hpp"
#include "profiler/job.hpp"
#include "profiler/job_plan.hpp"

// How a job's parts are stored. Field names are part of the format: a new field takes its default
// in old jobs, and any other change needs a migration.
#define STORED NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

namespace counterbook {

namespace translator {

STORED(Column, name, input, status, unit, expression, note, nvprof)
STORED(LabelledExpression, label, text)

}  // namespace translator

namespace profiler {

// A request is stored as it was given, except that its expressions are a list.
inline Json stored_form(const JobRequest& request) {
  Json stored = request.given();
  stored[options::expressions.name] = request.get(options::expressions);
  return stored;
}

inline JobRequest stored_request(const Json& stored) {
  return JobRequest(stored).set(options::expressions,
                                stored.value(options::expressions.name, Expressions()));
}

STORED(Progress, run, runs, rows, collected)
STORED(Process, pid, command, rank)
STORED(JobStatus, progress, pid, processes, exit_code, signal, warnings, error, cupti_version,
       passes, replay, complete)
STORED(Collection, metrics, device_level, passes)
STORED(JobPlan, mode, device, columns, inputs, collections, replay, flushes_cache, cupti_path,
       version, obstacle, imported_from, has_only_summaries, has_ranks)

}  // namespace profiler

}  // namespace counterbook

// The library converts to an optional only where its implicit conversions are off.
template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(counterbook::Json& json, const std::optional<Value>& value) {
    json = value ? counterbook::Json(*value) : counterbook::Json();
  }
  static void from_json(const counterbook::Json& json, std::optional<Value>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
  }
};
