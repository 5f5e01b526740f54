#pragma once

#include "profiler/tools.hpp"

namespace counterbook::profiler {

inline constexpr Tool nvdisasm_tool{"source or stalls",     "nvdisasm",
                                    "bin/nvdisasm",         "cuda-nvdisasm",
                                    "COUNTERBOOK_NVDISASM", "nvdisasm_missing"};

}  // namespace counterbook::profiler
