#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/job_results.hpp"
#include "results/kernel_names.hpp"

namespace counterbook::analysis {

using Spreads = std::map<results::KernelId, std::vector<double>>;  // by column

// How much a kernel's launches differ among themselves: the shortest range that holds half of each
// shape's values, as a mean over the launches. So no change is hidden by a cold first launch, a mix
// of sizes, or a launch that does two kinds of work. Empty for a job that kept no launches.
Spreads spreads_of(const results::JobResults& job);

}  // namespace counterbook::analysis
