#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace counterbook::profiler::agent {

// The symbols of a module's kernels whose code can launch child kernels from the GPU. CUPTI reports
// no such launch, so the code is all that tells of them.
std::vector<std::string> parent_kernels(std::span<const std::uint8_t> cubin);

// How many of a block's barriers each function uses, by its symbol.
std::map<std::string, int> barrier_counts(std::span<const std::uint8_t> cubin);

}  // namespace counterbook::profiler::agent
