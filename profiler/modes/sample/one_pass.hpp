#pragma once

#include "profiler/job_plan.hpp"

namespace counterbook::profiler {

// Throws an Error that gives the nearest sets where the metrics cannot be sampled together.
Collection one_sampled_pass(const std::string& chip, const std::vector<std::string>& metrics,
                            catalog::Catalog& catalog);

}  // namespace counterbook::profiler
