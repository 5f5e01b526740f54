#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "catalog/metric.hpp"

namespace counterbook::translator {

// The kinds of name that one way of profiling can collect.
struct ModeTraits {
  std::string_view name;
  std::optional<catalog::List> list;  // of its Perfworks metrics
  bool has_launch_values = false;     // launch__* and device__attribute_*
  bool counts_instructions = false;   // Nsight Compute's source metrics
  bool samples_warps = false;         // smsp__pcsamp_*

  bool operator==(const ModeTraits&) const = default;
};

using Modes = std::span<const ModeTraits>;  // the default first

// What names are read for where no mode is given, and CUPTI's other list.
inline constexpr ModeTraits range_profiling{.list = catalog::List::range,
                                            .has_launch_values = true};
inline constexpr ModeTraits pm_sampling{.list = catalog::List::sample};

}  // namespace counterbook::translator
