#pragma once

#include "profiler/modes/source/keys.hpp"

namespace counterbook::results {

inline constexpr Series sampled_kernel_series = "kernel";

namespace keys {

inline constexpr TextKey stall{
    {"stall", "The reason for which most of its sampled warps waited.", InTable::plainly, true}};

}  // namespace keys

}  // namespace counterbook::results
