#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.hpp"
#include "translator/column.hpp"

namespace counterbook::profiler {

inline constexpr std::string_view sample_count = "smsp__pcsamp_sample_count";
inline constexpr std::string_view reason_prefix = "smsp__pcsamp_warps_issue_stalled_";

// The count of samples, and then the chip's reasons, by their full names.
std::vector<std::string> sampled_reasons(const std::string& chip, catalog::Catalog& catalog);

// A column for each of these names that is the count of samples, or a reason.
std::vector<translator::Column> sample_columns(const std::vector<std::string>& names);

// "long_scoreboard". Empty for a name that is no reason, or counts only some of a reason's samples.
inline std::string_view reason_in(std::string_view name) {
  const bool is_reason = name.starts_with(reason_prefix) && !name.ends_with("_not_issued");
  return is_reason ? name.substr(reason_prefix.size()) : "";
}

}  // namespace counterbook::profiler
