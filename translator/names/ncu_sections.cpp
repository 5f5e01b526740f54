#include "translator/names/ncu_sections.hpp"

#include <algorithm>

#include "base/data_file.hpp"
#include "base/text.hpp"

namespace counterbook::embedded {
std::string_view ncu_sections();
}

namespace counterbook::translator {

namespace {

// A backslash keeps a label that starts with # from being a comment.
std::vector<std::string> alternatives(std::string_view text) {
  std::vector<std::string> all;
  for (const auto piece : pieces(text, "|")) all.emplace_back(trimmed(piece, " \\"));
  return all;
}

NcuSection read_section(const Record& record) {
  NcuSection section;
  for (const auto& [key, value] : record.fields) {
    if (key == "title") {
      section.titles = alternatives(value);
    } else if (key == "sets") {
      section.sets = expand_all(value);
    } else if (key == "also") {
      section.also = expand_all(value);
    } else if (key == "instead") {
      section.instead = expand_all(value);
    } else {
      section.items.push_back({alternatives(key), expand_all(value)});
    }
  }
  return section;
}

bool is_same(std::string_view known, std::string_view name) {
  return known.size() == name.size() && lower_case(known) == lower_case(name);
}

bool is_among(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names, [&](const auto& each) { return is_same(each, name); });
}

}  // namespace

const NcuSection::Item* NcuSection::item_labelled(std::string_view label) const {
  const auto found =
      std::ranges::find_if(items, [&](const Item& item) { return is_among(item.labels, label); });
  return found == items.end() ? nullptr : &*found;
}

const std::vector<NcuSection>& ncu_sections() {
  static const auto all = [] {
    std::vector<NcuSection> sections;
    for (const Record& record : read_records(embedded::ncu_sections())) {
      for (const std::string& identifier : expand_braces(record.heading)) {
        sections.emplace_back(read_section(record)).identifier = identifier;
      }
    }
    return sections;
  }();
  return all;
}

const NcuSection* find_section(std::string_view name) {
  const auto found = std::ranges::find_if(ncu_sections(), [&](const NcuSection& section) {
    return is_same(section.identifier, name) || is_among(section.titles, name);
  });
  return found == ncu_sections().end() ? nullptr : &*found;
}

std::vector<const NcuSection*> sections_of_set(std::string_view name) {
  std::vector<const NcuSection*> found;
  for (const NcuSection& section : ncu_sections()) {
    if (is_among(section.sets, name)) found.push_back(&section);
  }
  return found;
}

std::vector<const NcuSection::Item*> items_labelled(std::string_view label) {
  std::vector<const NcuSection::Item*> found;
  for (const NcuSection& section : ncu_sections()) {
    if (const auto* item = section.item_labelled(label)) found.push_back(item);
  }
  return found;
}

}  // namespace counterbook::translator
