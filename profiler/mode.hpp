#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "profiler/job_plan.hpp"
#include "profiler/mode_list.hpp"
#include "results/grouping.hpp"
#include "translator/mode_traits.hpp"

namespace counterbook::profiler {

// What a set of metrics asks of a GPU, for the modes to put a price on.
struct CostQuery {
  std::vector<std::string> metrics;
  int passes = 1;
  bool has_software_counters = false;
  bool can_be_sampled = false;  // in one pass
};

// One way to collect them. The time is that measured on an H100.
struct Cost {
  std::string flags;
  double ms_per_launch = 0;
  std::string note;
};

// One way of profiling, as the server and the command know it. Validation, help, OpenAPI and the
// page's form follow from this. Its worker's part is in worker/worker_part.hpp, and its agent's in
// agent/collectors.hpp.
struct Mode {
  translator::ModeTraits traits;
  std::string_view summary;
  std::vector<AnyOption> options;            // besides those of every mode
  std::vector<results::Grouping> groupings;  // its default first

  bool needs_command = true;
  bool needs_names = false;    // `metrics` or `expressions`
  bool needs_counters = true;  // and so the driver's permission
  bool has_own_command = false;
  bool is_default_without_names = false;

  // Each of these may be null.
  void (*check)(const JobRequest& request) = nullptr;  // throws Error, before the usual checks
  std::optional<Problem> (*missing_tool)() = nullptr;
  // The plan has the columns that were asked for.
  void (*add_columns)(JobPlan& plan, translator::Translator& translator) = nullptr;
  // The plan has its inputs. Throws an Error where they cannot be collected.
  void (*add_collections)(JobPlan& plan, const JobRequest& request,
                          catalog::Catalog& catalog) = nullptr;
  std::vector<Cost> (*costs)(const CostQuery& query) = nullptr;
  // For a job that has turned out slow: what to ask for instead, or nothing.
  std::string (*faster_way)(const JobRequest& request, int passes) = nullptr;

  std::string_view name() const { return traits.name; }
  bool takes(std::string_view option) const;
  results::KeyList keys() const;

  // The default for an empty name. Throws an Error where it has no such.
  const results::Grouping& grouping(std::string_view name = {}) const;
};

// Each is in modes/NAME/mode.cpp.
#define DECLARE(name) Mode name##_mode();
FOR_EACH_MODE(DECLARE)
#undef DECLARE

const std::vector<Mode>& all_modes();           // the default first
const Mode& mode_named(std::string_view name);  // the default for an empty name
const Mode& mode_of(const JobRequest& request);

// These are over all modes, and have each item once.
translator::Modes mode_traits();
std::vector<std::string> mode_names();
std::vector<std::string> grouping_names();
results::KeyList all_keys();
const std::vector<AnyOption>& all_options();

}  // namespace counterbook::profiler
