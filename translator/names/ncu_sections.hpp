#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace counterbook::translator {

// An entry of data/ncu_sections.txt, whose head explains the fields.
struct NcuSection {
  struct Item {
    std::vector<std::string> labels;   // today's first
    std::vector<std::string> metrics;  // a chip gets the first that it has
  };

  std::string identifier;
  std::vector<std::string> titles;  // today's first
  std::vector<std::string> sets;
  std::vector<std::string> instead;
  std::vector<std::string> also;
  std::vector<Item> items;  // in the order in which ncu prints them

  const Item* item_labelled(std::string_view label) const;  // in any letter case
};

const std::vector<NcuSection>& ncu_sections();

// By its identifier or a title, in any letter case.
const NcuSection* find_section(std::string_view name);

// Empty for a name that is no set.
std::vector<const NcuSection*> sections_of_set(std::string_view name);

// In every section. A few labels stand for another metric in each of two.
std::vector<const NcuSection::Item*> items_labelled(std::string_view label);

}  // namespace counterbook::translator
