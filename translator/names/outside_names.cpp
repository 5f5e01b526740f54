#include "translator/names/outside_names.hpp"

#include <algorithm>

#include "base/data_file.hpp"
#include "base/text.hpp"
#include "translator/names/device_attributes.hpp"

namespace counterbook::embedded {
std::string_view launch_values();
std::string_view other_tools();
std::string_view source_metrics();
std::string_view stall_reasons();
}  // namespace counterbook::embedded

namespace counterbook::translator {

namespace {

// A heading lists names, and each is its own expression unless the record gives one.
void add_names(std::vector<OutsideName>& names, std::string_view file, bool ModeTraits::* given_by,
               std::string_view reason) {
  for (const auto& record : read_records(file)) {
    const auto expression = record.get("expression");
    OutsideName entry{.given_by = given_by,
                      .unit = record.get("unit"),
                      .reason = joined(reason, record.get("reason")),
                      .nearest = expand_all(record.get("nearest")),
                      .stands_for = expand_all(record.get("stands for"))};
    for (const auto& name : expand_all(joined(record.heading, record.get("also")))) {
      entry.name = name;
      entry.expression = expression.empty() ? name : expression;
      names.push_back(entry);
    }
  }
}

std::vector<OutsideName> read_outside_names() {
  constexpr std::string_view supplied =
      "CUPTI rejects it because it is no counter: Nsight Compute takes it from the launch or the "
      "driver. So does `counterbook profile`, under the same name.";
  std::vector<OutsideName> names;
  add_names(names, embedded::launch_values(), &ModeTraits::has_launch_values, supplied);
  for (const auto& attribute : driver_attributes()) {
    names.push_back({attribute.name, &ModeTraits::has_launch_values, attribute.name, "",
                     std::string(supplied)});
  }
  add_names(names, embedded::source_metrics(), &ModeTraits::counts_instructions,
            "CUPTI's range profiler rejects it because Nsight Compute counts it for each "
            "instruction, in patched code. `counterbook profile --mode source` collects it.");
  add_names(names, embedded::stall_reasons(), &ModeTraits::samples_warps,
            "CUPTI's range profiler rejects it because it comes from sampling the warps' program "
            "counters. `counterbook profile --mode stalls` collects it.");
  add_names(names, embedded::other_tools(), nullptr, "");
  return names;
}

}  // namespace

const std::vector<OutsideName>& outside_names() {
  static const auto names = read_outside_names();
  return names;
}

const OutsideName* find_outside_name(std::string_view name) {
  auto lower = lower_case(name);
  if (lower.ends_with(".sum")) lower.resize(lower.size() - 4);
  const auto found = std::ranges::find_if(outside_names(), [&](const OutsideName& known) {
    return known.name.ends_with('*') ? lower.starts_with(trimmed(known.name, "*"))
                                     : lower == known.name;
  });
  return found == outside_names().end() ? nullptr : &*found;
}

bool is_supplied(std::string_view name) {
  return name.starts_with("launch__") || name.starts_with("device__attribute_");
}

bool gives(const Target& target, const std::string& name) {
  return is_supplied(name) ? target.mode.has_launch_values : target.collects(name);
}

}  // namespace counterbook::translator
