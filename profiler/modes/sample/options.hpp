#pragma once

#include "profiler/options.hpp"
#include "results/grouping.hpp"

namespace counterbook::results {

inline constexpr Series sample_series = "sample";

}  // namespace counterbook::results

namespace counterbook::profiler::options {

inline constexpr Option<std::optional<double>> interval_ms{
    "interval_ms",
    "Interval (ms)",
    Type::number,
    "The time between samples. The default is 10, and in a survey 0.05, or 0.07 if it isolates, or "
    "more on a slow host.",
    0.001,
    3600e3};
inline constexpr Option<std::optional<double>> duration_s{
    "duration_s", "Duration (s)", Type::number, "How long to sample.", 0.001, year_s};

}  // namespace counterbook::profiler::options
