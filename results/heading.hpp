#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/grouping.hpp"
#include "translator/column.hpp"

namespace counterbook::results {

struct Conditions {
  int device = 0;
  std::string device_name;
  std::string chip;
  std::optional<int> cupti_version;  // of the library that recorded the counters
  std::string counterbook_version;
  int passes = 0;
  int runs = 1;
  std::string replay;  // the one used: "none", "kernel", "application" or "rotate"
  bool flush_cache = false;
  std::optional<double> clock_rate_mhz;  // the SMs' highest; the clocks are never changed
  bool could_replay = false;             // or else passes, replay and caches say nothing
  std::string imported_from;
};

// All of a job's results but the rows.
struct Heading {
  std::string mode;
  Grouping by;
  bool complete = false;
  Conditions conditions;
  std::vector<translator::Column> columns;
};

}  // namespace counterbook::results
