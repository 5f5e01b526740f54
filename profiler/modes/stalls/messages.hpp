#pragma once

#include "profiler/modes/source/messages.hpp"

namespace counterbook::profiler::wire {

// Where warps were when they were sampled. A count's metric is a place in `reasons`.
struct PcSamples {
  std::vector<std::string> reasons;
  std::vector<FunctionCounts> functions;
  std::uint64_t dropped = 0;
  bool has_overflowed = false;
  WIRE_MESSAGE(PcSamples, reasons, functions, dropped, has_overflowed)
};

}  // namespace counterbook::profiler::wire
