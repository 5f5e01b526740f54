#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profiler/devices.hpp"
#include "profiler/options.hpp"
#include "profiler/rank.hpp"

namespace counterbook::catalog {
class Catalog;
}
namespace counterbook::translator {
class Translator;
}

namespace counterbook::profiler {

// Metrics that CUPTI can be configured with at once.
struct Collection {
  std::vector<std::string> metrics;
  bool device_level = false;
  int passes = 0;
};

// Whether this metric is counted by patched code.
inline bool is_software(const std::string& metric) { return metric.find("sass") != metric.npos; }

// What a request comes to on its GPU. It is settled when the job is accepted and stored with it, so
// results read the same after a formula or the machine changes.
struct JobPlan {
  std::string mode;
  Device device;
  std::vector<translator::Column> columns;
  // What a stored row has values for: the names in the columns, then the weights for summaries.
  std::vector<std::string> inputs;
  std::vector<Collection> collections;
  std::string replay = "none";  // or "kernel", "application" or "rotate"
  bool flushes_cache = false;   // whether or not the request asks for that
  std::string cupti_path;
  std::string version;
  std::optional<Problem> obstacle;  // why this machine cannot run the job
  std::string imported_from;        // the tool that ran it, if that was another
  bool has_only_summaries = false;  // its launches were not saved
  bool has_ranks = false;           // its rows are from several

  int passes() const;
  int runs() const { return replay == "application" ? passes() : 1; }
};

// Throws Error for a request that is wrong on any machine.
void check_request(const JobRequest& request);

// Throws Error for names and options that cannot be met.
JobPlan make_plan(const JobRequest& request, const Machine& machine,
                  translator::Translator& translator);

// The same, but several passes rotate unless the request names a replay.
JobPlan make_plan_without_repeats(JobRequest& request, const Machine& machine,
                                  translator::Translator& translator);

// Unless the request names one.
void choose_gpu_of_rank(JobRequest& request, const Rank& rank, const Machine& machine);

}  // namespace counterbook::profiler
