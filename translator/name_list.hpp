#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace counterbook::translator {

inline constexpr std::size_t max_names = 5000;
inline constexpr std::size_t max_name_bytes = 512;
inline constexpr int max_patterns = 16;

// Each regex: is tried on every full name of a chip. Throws an Error where there are too many.
void check_patterns(const std::vector<std::string>& names);

// Splits each item at commas and line ends, and drops spaces, empty items and repeats. Order is
// kept. Throws an Error past a limit.
std::vector<std::string> split_list(const std::vector<std::string>& items);

// The same for a file as people keep it: also a byte order mark, `#` comments, quotes, and
// semicolons or blanks between names.
std::vector<std::string> read_list(std::string_view text);

// Where a Perfworks name's suffix starts. A base can hold dots, though never after its "__".
std::size_t base_length(std::string_view name);

}  // namespace counterbook::translator
