#pragma once

#include "profiler/modes/survey/worker/shared_sample.hpp"

namespace counterbook::profiler {

// Sets the occupants' shares in `wanted`, going by `known`, which includes those samples.
void share_samples(const SharedSamples& wanted, const SharedSamples& known,
                   const std::vector<SampledInput>& inputs);

}  // namespace counterbook::profiler
