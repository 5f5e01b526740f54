#pragma once

#include "profiler/options.hpp"

namespace counterbook::profiler::options {

inline constexpr Option<std::optional<int>> period_log2{
    "period_log2",
    "Period (log2 of cycles)",
    Type::integer,
    "Each SM is sampled every 2^N cycles. The default is 15. Lower it for a kernel that has few "
    "samples.",
    5,
    31};

}  // namespace counterbook::profiler::options
