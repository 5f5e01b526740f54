#pragma once

#include "profiler/wire/messages.hpp"

namespace counterbook::profiler::wire {

// In Settings::of_mode.
struct SampleSettings {
  std::int64_t interval_ns = 0;
  std::int64_t duration_ns = 0;          // 0 for no end
  std::size_t largest_image = 64 << 20;  // which bounds how late a decoding can be
  bool may_lengthen_interval = false;    // where the host is too slow for it
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(SampleSettings, interval_ns, duration_ns, largest_image,
                                 may_lengthen_interval)
};

struct Sample {
  std::size_t range = 0;  // in the image
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(Sample, range, start_ns, end_ns)
};

// The blob is a counter image, up to its last sample. Lost samples show as gaps between the times.
struct Samples {
  std::vector<Sample> samples;
  std::int64_t lost_ns = 0;  // about how long a gap follows, for when no sample bounds it
  WIRE_MESSAGE(Samples, samples, lost_ns)
};

}  // namespace counterbook::profiler::wire
