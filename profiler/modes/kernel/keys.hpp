#pragma once

#include "results/keys.hpp"

namespace counterbook::results::keys {

inline constexpr TextKey range_stack{
    {"range_stack",
     "Every NVTX range around a launch, the outermost first. Each is a line, with tabs between the "
     "thread that pushed it (0 if it was started), its domain and its name.",
     InTable::never}};

}  // namespace counterbook::results::keys
