#include "results/grouping.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include "base/error.hpp"

namespace counterbook::results {

const Grouping& grouping_named(std::span<const Grouping> all, std::string_view name,
                               std::string_view mode) {
  if (name.empty()) return all.front();
  const auto found = std::ranges::find(all, name, &Grouping::name);
  if (found != all.end()) return *found;
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Grouping& by : all) names.emplace_back(by.name);
  throw Error(Error::Kind::invalid, "invalid_grouping",
              fmt::format("Mode {} has no results by {}. It has them by {}.", mode, name,
                          fmt::join(names, ", ")),
              names);
}

Grouping by_rank() {
  return {.name = "rank",
          .series = launch_series,
          .keys = {&keys::rank, &keys::host, &keys::invocations},
          .summarises = true,
          .table = {.trailing = nullptr},
          .apart = {&keys::rank}};
}

Grouping by_range(const TextKey& of) {
  const auto gather = [](Keys& its) {
    const auto range = its.has_value(keys::range) ? its.get(keys::range) : its.get(keys::name);
    if (range) its.set(keys::range, without_running_numbers(*range));
  };
  return {.name = "range",
          .series = launch_series,
          .keys = {&keys::range, &keys::invocations},
          .summarises = true,
          .table = {.trailing = &keys::range},
          .apart = {&keys::range},
          .more_keys = {&of},
          .gather = gather};
}

std::string without_running_numbers(std::string range) {
  static const RE2 of_pytorch(", (stashed seq|seq|op_id|sizes|input_op_ids) = .*");
  static const RE2 number(R"(([ #_:=(\[-])\d+(\b|_))");
  RE2::Replace(&range, of_pytorch, "");
  // Twice, because a match takes the underscore that the next number needs.
  for (int round = 0; round < 2; ++round) RE2::GlobalReplace(&range, number, R"(\1N\2)");
  return range;
}

}  // namespace counterbook::results
