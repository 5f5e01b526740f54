#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace counterbook::catalog {

struct WitnessedPasses {
  std::vector<std::uint8_t> config_image;
  int passes = 0;
};

// Schedules these metrics so that each pass also holds one of the `witnesses`, the first that fits
// beside its counters. CUPTI's own schedule has each counter once. Loads Perfworks, and throws
// Error.
WitnessedPasses witnessed_passes(const std::string& chip, const std::vector<std::string>& metrics,
                                 const std::vector<std::vector<std::string>>& witnesses);

}  // namespace counterbook::catalog
