#pragma once

#include "profiler/wire/messages.hpp"

namespace counterbook::profiler::wire {

// In Settings::of_mode. These options count ranges here, so the request comes without them.
struct RangeSettings {
  std::int64_t skip = 0;
  std::int64_t count = INT64_MAX;
  std::int64_t of_each = INT64_MAX;
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(RangeSettings, skip, count, of_each)
};

// Comes before the range's first launch. Batches know the range by its id, as they do a launch.
struct RangeBegin {
  std::int64_t id = 0;
  std::int64_t shape = 0;  // which its repeats share
  std::string kind;        // "nvtx", "profiler" or "graph"
  std::string name;        // of an NVTX range
  std::string domain;
  std::int64_t kernel = 0;  // of a graph
  WIRE_MESSAGE(RangeBegin, id, shape, kind, name, domain, kernel)
};

struct RangeEnd {
  std::int64_t id = 0;
  std::int64_t launches = 0;
  bool has_strangers = false;  // another thread launched something meanwhile
  WIRE_MESSAGE(RangeEnd, id, launches, has_strangers)
};

}  // namespace counterbook::profiler::wire
