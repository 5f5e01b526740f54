#pragma once

#include "profiler/modes/kernel/worker/row_builder.hpp"

namespace counterbook::profiler {

// What range profiling's counters are gathered into.
struct RowKind {
  std::unique_ptr<RowBuilder> (*make_builder)(const RowBuilder::Context& context);
  std::string_view plural;
  bool only_in_ranges = false;  // launches outside every NVTX range are not measured
  void (*adjust)(wire::Settings& settings) = nullptr;
};

// Records counters from range profiling, over one run of the program or several.
std::unique_ptr<Recorder> record_counters(JobContext& job, const RowKind& kind);

}  // namespace counterbook::profiler
