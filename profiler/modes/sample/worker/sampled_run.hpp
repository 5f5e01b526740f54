#pragma once

#include <functional>

#include "profiler/worker/run/program_run.hpp"

namespace counterbook::profiler {

// Starts the sampler, does `work` once it has connected, and stops it. It samples from the moment
// that the job has a CUPTI version. `work` can ask whether it has ended.
void beside_sampler(ProgramRun& run,
                    const std::function<void(const std::function<bool()>& has_ended)>& work);

inline Problem sampler_failure() {
  return {"sampler_failed", "The process that samples the GPU crashed or hung.",
          "What was collected is kept. Check that nvidia-smi works."};
}

}  // namespace counterbook::profiler
