#pragma once

#include "profiler/job_plan.hpp"

namespace counterbook::profiler {

// Settles a range-profiling job's collections, and how their passes are replayed.
void plan_passes(JobPlan& plan, const JobRequest& request, catalog::Catalog& catalog);

// Adds what rotation measures in every pass, to a plan of one collection.
void add_witnesses(JobPlan& plan, catalog::Catalog& catalog);

// Through HMM or ATS. Kernel replay cannot restore such memory.
bool reaches_pageable_memory(const Device& device);

}  // namespace counterbook::profiler
