#pragma once

#include "profiler/modes/sample/options.hpp"

namespace counterbook::profiler {

// How far a launch's times usually are from the same moments in the samples, and how far they can
// be. Each process's CUPTI sets its own clock against the GPU's, anew every few seconds.
inline constexpr std::int64_t clock_error_ns = 3000;
inline constexpr std::int64_t worst_clock_error_ns = 20'000;

namespace options {

inline constexpr Option<bool> isolate{
    "isolate", "Run each launch alone", Type::boolean,
    "Leave the GPU idle around each launch, so that no sample holds two and counts are exact."};

}  // namespace options

}  // namespace counterbook::profiler
