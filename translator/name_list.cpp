#include "translator/name_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "translator/names/ncu_sections.hpp"

namespace counterbook::translator {

namespace {

void add_name(UniqueNames& names, std::string_view name) {
  if (name.empty()) return;
  if (name.size() > max_name_bytes) {
    throw Error(Error::Kind::over_limit, "name_too_long",
                fmt::format("A name may be at most {} bytes long, and the one that starts {:?} has "
                            "{}. Separate names with commas.",
                            max_name_bytes, name.substr(0, 40), name.size()));
  }
  if (names.add(std::string(name)) && names.list().size() > max_names) {
    throw Error(Error::Kind::over_limit, "too_many_names",
                fmt::format("A list may hold at most {} names. Split it.", max_names));
  }
}

}  // namespace

void check_patterns(const std::vector<std::string>& names) {
  const auto is_pattern = [](const std::string& name) {
    return lower_case(name).find("regex:") != std::string::npos;
  };
  if (std::ranges::count_if(names, is_pattern) <= max_patterns) return;
  throw Error(
      Error::Kind::over_limit, "too_many_names",
      fmt::format("A list may hold at most {} names with regex:. Join them with |.", max_patterns));
}

std::vector<std::string> split_list(const std::vector<std::string>& items) {
  UniqueNames names;
  for (const auto& item : items) {
    for (const auto piece : pieces(item, ",\r\n")) add_name(names, trimmed(piece));
  }
  check_patterns(names.list());
  return names.list();
}

std::vector<std::string> read_list(std::string_view text) {
  UniqueNames names;
  for (const auto line : pieces(without_byte_order_mark(text), "\r\n")) {
    const auto content = line.substr(0, line.find('#'));
    for (const auto item : pieces(content, ",;\t")) {
      const auto whole = trimmed(item, " \"'\\");
      const bool is_one = whole.starts_with("regex:") || !items_labelled(whole).empty();
      for (const auto piece : pieces(whole, is_one ? "" : " \"'\\")) add_name(names, piece);
    }
  }
  check_patterns(names.list());
  return names.list();
}

std::size_t base_length(std::string_view name) {
  return std::min(name.find('.', name.find("__") + 1), name.size());
}

}  // namespace counterbook::translator
