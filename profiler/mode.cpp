#include "profiler/mode.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace counterbook::profiler {

namespace {

bool has_option(const std::vector<AnyOption>& list, std::string_view name) {
  return std::ranges::any_of(list, [&](const auto& each) { return each.parameter.name == name; });
}

void add_new_keys(results::KeyList& all, const results::KeyList& more) {
  for (const results::AnyKey* key : more) {
    if (std::ranges::count(all, key) == 0) all.push_back(key);
  }
}

}  // namespace

bool Mode::takes(std::string_view option) const {
  return option == options::mode.name || has_option(options, option) ||
         has_option(options::of_every_mode(), option);
}

results::KeyList Mode::keys() const {
  results::KeyList all;
  for (const results::Grouping& by : groupings) {
    add_new_keys(all, by.keys);
    add_new_keys(all, by.more_keys);
  }
  return all;
}

const results::Grouping& Mode::grouping(std::string_view name) const {
  return results::grouping_named(groupings, name, traits.name);
}

const std::vector<Mode>& all_modes() {
#define DESCRIBE(name) name##_mode(),
  static const std::vector<Mode> modes{FOR_EACH_MODE(DESCRIBE)};
#undef DESCRIBE
  return modes;
}

const Mode& mode_named(std::string_view name) {
  if (name.empty()) return all_modes().front();
  const auto found = std::ranges::find(all_modes(), name, &Mode::name);
  if (found != all_modes().end()) return *found;
  throw Error(Error::Kind::unavailable, "unknown_mode",
              fmt::format("This counterbook has no mode {}. Upgrade it to read that job.",
                          quoted_excerpt(name)));
}

const Mode& mode_of(const JobRequest& request) {
  const std::string name = request.get(options::mode);
  if (!name.empty() || request.has_any(options::for_names())) return mode_named(name);
  return *std::ranges::find(all_modes(), true, &Mode::is_default_without_names);
}

translator::Modes mode_traits() {
  static const auto traits = [] {
    std::vector<translator::ModeTraits> all;
    for (const Mode& mode : all_modes()) all.push_back(mode.traits);
    return all;
  }();
  return traits;
}

std::vector<std::string> mode_names() {
  std::vector<std::string> names;
  for (const Mode& mode : all_modes()) names.emplace_back(mode.name());
  return names;
}

std::vector<std::string> grouping_names() {
  UniqueNames names;
  for (const Mode& mode : all_modes()) {
    for (const results::Grouping& by : mode.groupings) names.add(std::string(by.name));
  }
  return names.list();
}

results::KeyList all_keys() {
  results::KeyList all;
  for (const Mode& mode : all_modes()) add_new_keys(all, mode.keys());
  return all;
}

const std::vector<AnyOption>& all_options() {
  static const auto list = [] {
    std::vector<AnyOption> all{options::mode};
    all.front().parameter.choices = mode_names();
    for (const Mode& mode : all_modes()) {
      for (const AnyOption& option : options::all_of({mode.options, options::of_every_mode()})) {
        if (!has_option(all, option.parameter.name)) all.push_back(option);
      }
    }
    return all;
  }();
  return list;
}

}  // namespace counterbook::profiler
