#include "analysis/direction.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/data_file.hpp"

namespace counterbook::embedded {
std::string_view directions();
}

namespace counterbook::analysis {

namespace {

struct Direction {
  int sign;
  std::string unit;
  bool needs_count;
  std::unique_ptr<RE2> names;
};

std::vector<Direction> read_directions() {
  const std::map<std::string_view, int> signs{{"less", -1}, {"neither", 0}, {"more", 1}};
  std::vector<Direction> all;
  for (const Record& record : read_records(embedded::directions())) {
    std::string names = record.get("names");
    std::ranges::replace(names, ' ', '|');
    all.push_back({signs.at(record.heading), record.get("unit"), record.get("kind") == "count",
                   std::make_unique<RE2>(names)});
    if (!all.back().names->ok()) record.reject_field("names");
  }
  return all;
}

}  // namespace

int direction_of(const translator::Column& column, bool is_count) {
  static const std::vector<Direction> directions = read_directions();
  const bool is_named = !column.nvprof.empty() || column.input.starts_with("preset:");
  const bool is_one_metric = column.expression.find_first_of(" (*/+-") == std::string::npos;
  const std::string name = is_named        ? column.nvprof + column.name
                           : is_one_metric ? column.expression
                                           : "";
  const auto found = std::ranges::find_if(directions, [&](const Direction& each) {
    return (each.unit.empty() || each.unit == column.unit) && (is_count || !each.needs_count) &&
           RE2::PartialMatch(name, *each.names);
  });
  return found == directions.end() ? 0 : found->sign;
}

}  // namespace counterbook::analysis
