#pragma once

namespace counterbook::profiler {

// The sampler's process for a survey, which sends values in place of images.
void sample_values();

}  // namespace counterbook::profiler
