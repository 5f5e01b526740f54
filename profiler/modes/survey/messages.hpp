#pragma once

#include "profiler/wire/messages.hpp"

namespace counterbook::profiler::wire {

// Samples come too fast to travel as images. The blob holds doubles: for each sample its start and
// its end from the origin, then a value for each of the Settings' metrics.
struct SampleValues {
  std::int64_t origin_ns = 0;      // on the GPU's clock
  std::int64_t host_ahead_ns = 0;  // of that clock, at the origin
  WIRE_MESSAGE(SampleValues, origin_ns, host_ahead_ns)
};

}  // namespace counterbook::profiler::wire
