#pragma once

#include "profiler/options.hpp"
#include "results/grouping.hpp"

namespace counterbook::results {

inline constexpr Series traced_series = "traced";
inline constexpr Series time_series = "time";

}  // namespace counterbook::results

namespace counterbook::profiler::options {

inline constexpr Option<bool> once{
    "once", "Run the program only once", Type::boolean,
    "Do without the run that times the program. Every shape is then measured, times are estimated "
    "from those launches, and findings have no lines."};

}  // namespace counterbook::profiler::options
