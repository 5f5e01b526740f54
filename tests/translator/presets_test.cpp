#include "translator/presets.hpp"

#include <map>

#include "tests/translator/shared.hpp"

using namespace counterbook;
using namespace counterbook::translator;
using namespace counterbook::testing;

namespace {

Names columns_of(const std::string& preset, const std::string& chip) {
  Names names;
  for (const auto& column : find_preset("preset:" + preset)->columns({shared_catalog(), chip})) {
    names.push_back(column.name);
  }
  return names;
}

}  // namespace

TEST_CASE("a preset lacks a value only on chips without that hardware") {
  const Names integrated{"GA10B", "GB10B", "GB20B", "GB20C"};
  const Names without_tensor_cores{"TU116", "TU117"};
  const Names without_constant_stall{"GB100", "GB102", "GB110", "GB112", "GB10B", "GB202",
                                     "GB203", "GB205", "GB206", "GB207", "GB20B", "GB20C"};
  const std::map<std::string, Names> lacking{
      {"flop_tensor", without_tensor_cores},
      {"peak_flop_tensor", without_tensor_cores},
      {"op_tensor_integer", {"GV100", "TU116", "TU117"}},
      {"peak_bytes_dram", integrated},
      {"dram_pct_of_peak", integrated},
      {"stall_constant_memory_dependency", without_constant_stall}};
  for (const auto& chip : fully_listed_chips()) {
    for (const auto& preset : preset_definitions()) {
      const auto names = columns_of(preset.name, chip);
      CAPTURE(chip, preset.name);
      if (preset.name == "interconnect") {
        CHECK(holds(names, "pcie_total_data_received") != holds(integrated, chip));
        continue;
      }
      for (const auto& value : preset.values) {
        const auto& name = value.formula.name;
        CAPTURE(name);
        CHECK(holds(names, name) != (lacking.contains(name) && holds(lacking.at(name), chip)));
      }
    }
  }
}

TEST_CASE("CUPTI schedules every preset") {
  for (const std::string chip : {"TU116", "GA10B", "GH100", "GB202"}) {
    for (const auto& preset : shared_translator().presets(chip)) {
      CAPTURE(chip, preset.name);
      CHECK(preset.description.ends_with('.'));
      CHECK((preset.columns.empty() || preset.passes.value() >= 1));
    }
  }
}

TEST_CASE("presets that share a value give it one column") {
  const auto columns = shared_translator().columns(
      "GH100", {"ipc", "PRESET:Occupancy", "preset:divergence", "branch"}, {}, Mode::kernel);
  CHECK(std::ranges::count(columns, "ipc", &Column::name) == 1);
  CHECK(std::ranges::count(columns, "branch", &Column::name) == 1);
  CHECK(columns.at(1).name == "achieved_occupancy");
  CHECK(columns.at(1).input == "PRESET:Occupancy");
}
