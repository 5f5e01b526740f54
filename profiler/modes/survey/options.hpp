#pragma once

#include "profiler/modes/sample/options.hpp"

namespace counterbook::profiler {

// How far a launch's counts can lie outside its times.
inline constexpr std::int64_t margin_ns = 3000;

namespace options {

inline constexpr Option<bool> isolate{
    "isolate", "Run each launch alone", Type::boolean,
    "Leave the GPU idle around each launch, so that no sample holds two and counts are exact."};

}  // namespace options

}  // namespace counterbook::profiler
