#pragma once

#include <optional>

#include "profiler/devices.hpp"
#include "profiler/wire/messages.hpp"

namespace counterbook::profiler {

// The driver launches no kernel with fewer, whatever the compiler used.
inline constexpr std::int64_t fewest_registers = 16;

// How many of a launch's blocks fit an SM, by each of the SM's resources.
struct Occupancy {
  double by_blocks = 0;
  double by_warps = 0;
  double by_registers = 0;
  double by_shared_memory = 0;
  double by_barriers = 0;
  double resident = 0;  // by all together
  double shared_bytes_allocated = 0;
  double shared_bytes_of_sm = 0;
};

// Nothing for a GPU that the toolkit's calculator does not know, or a launch that cannot run.
std::optional<Occupancy> occupancy_of(const Device& device, const wire::Kernel& kernel,
                                      const wire::Launch& launch);

}  // namespace counterbook::profiler
