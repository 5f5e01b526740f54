#pragma once

#include <span>

#include "profiler/worker/rows/recorder.hpp"

namespace counterbook::profiler {

// A row by launch, with its name and keys and no inputs.
StoredRow launch_row(JobContext& job, const Agent& agent, const wire::Launch& launch);

// Of the ranges around a launch, the outermost first, the one that its row names. Null for none.
const wire::NvtxBegin* innermost(std::span<const wire::NvtxBegin> ranges);

// Adds those that a launch brings to a row that holds it.
void add_cautions(StoredRow& row, const JobContext& job, const wire::Kernel& kernel,
                  const wire::Launch& launch);

}  // namespace counterbook::profiler
