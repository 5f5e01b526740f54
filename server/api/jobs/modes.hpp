#pragma once

#include "server/api/operation.hpp"
#include "server/api/parameters.hpp"

namespace counterbook {

namespace api {

struct ModeList {
  std::span<const profiler::Mode> modes;
};

Operation<ModeList> list_modes();

}  // namespace api

template <>
struct Fields<profiler::AnyOption> {
  static constexpr auto title = "Option";
  static void list(auto& field, const profiler::AnyOption& option) {
    const Parameter& parameter = option.parameter;
    field("name", parameter.name, "Its field in a job's request.");
    field("label", option.label);
    field("flag", parameter.long_flag(), "Of `counterbook profile`.");
    field("type", parameter.type);
    field("help", parameter.help);
    field("choices", parameter.choices);
    field("minimum", parameter.minimum);
    field("maximum", parameter.maximum);
    field("default", option.fallback);
  }
};

template <>
struct Fields<results::Grouping> {
  static constexpr auto title = "Grouping";
  static void list(auto& field, const results::Grouping& by) {
    field("name", Choice<profiler::grouping_names>{by.name});
    field("keys", std::views::transform(by.keys, &results::AnyKey::name), "Those of its rows.");
    field("summarises", by.summarises, "Whether each value is a Summary.");
  }
};

template <>
struct Fields<profiler::Mode> {
  static constexpr auto title = "Mode";
  static void list(auto& field, const profiler::Mode& mode) {
    field("name", api::ModeName{mode.name()});
    field("summary", mode.summary);
    const auto options =
        profiler::options::all_of({mode.options, profiler::options::of_every_mode()});
    const auto name_of = [](const profiler::AnyOption& option) { return option.parameter.name; };
    field("options", std::views::transform(options, name_of), "The names of those that it takes.");
    field("groupings", mode.groupings, "Its default first.");
    field("needs_command", mode.needs_command);
    field("needs_names", mode.needs_names, "Whether a job needs `metrics` or `expressions`.");
    field("needs_counters", mode.needs_counters, "Whether the GPU has to be ready for counters.");
  }
};

template <>
struct Fields<api::ModeList> {
  static constexpr auto title = "ModeList";
  static void list(auto& field, const api::ModeList& list) {
    field("modes", list.modes, "The default first.");
    field("options", profiler::all_options(), "Those of all modes.");
  }
};

}  // namespace counterbook
