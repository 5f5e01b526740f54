#pragma once

#include <optional>
#include <string>

#include "translator/names/ncu_sections.hpp"
#include "translator/names/resolver.hpp"

namespace counterbook::translator {

inline constexpr std::string_view sampling_prefix = "pmsampling:";

// Of a name with one of Nsight Compute's prefixes: regex:, group:, breakdown:, pmsampling:, and for
// its --section and --set, section: and set:. None for any other name.
std::optional<Meaning> prefixed_meaning(const Target& target, const std::string& name);

// Of a section's identifier, or of a label that ncu prints. None for any other name.
std::optional<Meaning> printed_meaning(const Target& target, const std::string& name);

// Named by its metric. None where the target cannot collect it.
std::optional<Column> column_of(const Target& target, const NcuSection::Item& item);

}  // namespace counterbook::translator
