#pragma once

#include "catalog/metric.hpp"
#include "profiler/job_plan.hpp"

namespace counterbook::profiler {

// Adds the weights that summaries need to a plan's collections and inputs, and to no column. Each
// is made of raw counters that its rate or ratio needs anyway, so the GPU does no more than before.
void add_hidden_inputs(JobPlan& plan, catalog::Catalog& catalog, catalog::List list);

}  // namespace counterbook::profiler
