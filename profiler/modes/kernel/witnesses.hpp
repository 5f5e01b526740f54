#pragma once

// What rotation measures in every pass, to show which launches did the same work.
namespace counterbook::profiler::witness {

inline constexpr const char* instructions = "smsp__inst_executed.sum";
inline constexpr const char* duration = "gpu__time_duration.sum";
// A pass of software counters can hold neither of those.
inline constexpr const char* patched_instructions = "smsp__sass_inst_executed.sum";

}  // namespace counterbook::profiler::witness
