#pragma once

#include "profiler/agent/driver_hooks.hpp"
#include "profiler/agent/graph/graph_steps.hpp"

// The driver does many fills and copies with kernels of its own. From 13.2 on, CUPTI makes a range
// of each, which nothing tells from the ranges of the program's kernels.
namespace counterbook::profiler::agent {

bool counts_driver_kernels();

// Runs `handler` before each call that may launch one.
void hook_driver_kernels(DriverHooks& hooks, const DriverHooks::Handler& handler);

bool may_be_driver_kernel(const GraphStep& step);

}  // namespace counterbook::profiler::agent
