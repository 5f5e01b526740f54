#pragma once

#include <optional>

#include "profiler/modes/trace/messages.hpp"
#include "results/row.hpp"

namespace counterbook::profiler {

// An activity on its way to a row.
struct TracedActivity {
  wire::Activity activity;
  int process = 0;  // the agent's number
  int pid = 0;
  bool is_in_wanted_range = true;
  results::StoredRow row;  // what is known of it so far
};

}  // namespace counterbook::profiler
