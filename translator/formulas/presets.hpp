#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "translator/column.hpp"
#include "translator/formulas/formulas.hpp"
#include "translator/resolution.hpp"
#include "translator/target.hpp"

namespace counterbook::translator {

inline constexpr std::string_view preset_prefix = "preset:";

// An entry of data/presets.txt, whose head explains the fields.
struct PresetDefinition {
  struct Value {
    Formula formula;
    std::vector<std::string> terms;  // before the candidates: the sum of those that a chip has
    bool is_legacy = false;
    bool is_column = true;  // or only a part of the values below it
  };

  std::string name;
  std::string description;
  std::vector<Value> values;

  // Those that the chip has hardware for. None if the target's mode cannot collect them all.
  std::vector<Column> columns(const Target& target) const;
  // Those that can be worked out from a stored job.
  std::vector<Column> columns_over(const std::vector<std::string>& inputs) const;
  std::vector<Column> columns_where(const std::function<bool(const std::string&)>& is_given) const;
  Preset on(const Target& target) const;
};

const std::vector<PresetDefinition>& preset_definitions();

// "preset:NAME", in any letter case.
const PresetDefinition* find_preset(std::string_view name);

}  // namespace counterbook::translator
