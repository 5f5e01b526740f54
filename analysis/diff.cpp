#include "analysis/diff.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/checks.hpp"
#include "analysis/direction.hpp"
#include "analysis/matching.hpp"
#include "analysis/spread.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "results/kernel_names.hpp"

namespace counterbook::analysis {

namespace {

namespace keys = results::keys;
using results::Cell;
using results::JobResults;
using translator::Column;

// One job's kernels, under the columns that both jobs have.
struct Side {
  Side(const JobResults& whole, std::vector<Column> columns)
      : job(whole.with_columns(std::move(columns))),
        rows(job.read("kernel").rest()),
        spreads(spreads_of(job)) {
    for (const auto& row : rows) names.push_back(row.keys.get(keys::name).value_or(""));
  }

  std::int64_t launches(std::size_t row) const {
    return rows[row].keys.get(keys::invocations).value_or(1);
  }

  double spread(std::size_t row, std::size_t column) const {
    const auto found = spreads.find(results::kernel_id(rows[row].keys));
    if (found != spreads.end()) return found->second[column];
    const auto& summary = rows[row].cells[column].summary;
    return summary ? (summary->max - summary->min) / 2 : 0;
  }

  std::size_t place_of(const std::string& name, char letter) const {
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) return found - names.begin();
    const auto is_meant = [&](const results::Row& row) {
      return results::short_name(row.keys) == name;
    };
    const auto meant = std::ranges::count_if(rows, is_meant);
    if (meant == 1) return std::ranges::find_if(rows, is_meant) - rows.begin();
    throw Error(Error::Kind::not_found, "unknown_kernel",
                meant == 0
                    ? fmt::format("Job {} has no kernel {}.", letter, quoted_excerpt(name))
                    : fmt::format("Job {} has {} kernels called {}. Give the full name of one.",
                                  letter, meant, quoted_excerpt(name)));
  }

  JobResults job;
  std::vector<results::Row> rows;
  Spreads spreads;
  std::vector<std::string> names;
};

std::string caution_on(const Column& column, const Cell& cell) {
  if (!cell.summary && !cell.value.number) return cell.value.reason;
  return joined(column.status == "approximate" ? column.note : "",
                fmt::to_string(fmt::join(cell.cautions, " ")));
}

ValueChange compare(const Column& column, const Cell& a, const Cell& b, double spread) {
  ValueChange value{column.name, column.unit, a.value.number, b.value.number};
  value.is_empty_ratio = a.value.nothing_to_count && b.value.nothing_to_count;
  value.spread = spread;
  // A kernel's row that is no summary, as that of its warps' samples, stands for one launch.
  const auto summary_of = [](const Cell& cell) -> std::optional<results::Summary> {
    const std::optional<double> number = cell.value.number;
    if (cell.summary || !number) return cell.summary;
    return results::Summary{*number, *number, *number, std::nullopt, 1};
  };
  const auto of_a = summary_of(a);
  const auto of_b = summary_of(b);
  if (!of_a || !of_b) return value;

  const bool is_count = of_a->sum || of_b->sum;
  if (of_a->sum && of_b->sum) value.totals = {*of_a->sum, *of_b->sum};
  value.is_mean = !value.a || !value.b || (is_count && of_a->count != of_b->count);
  const double first = value.is_mean ? of_a->avg : value.a.value_or(0);
  const double second = value.is_mean ? of_b->avg : value.b.value_or(0);
  value.a = first;
  value.b = second;
  if (first != 0 || second == 0) value.change = first == 0 ? 0 : (second - first) / std::abs(first);

  const double for_a_launch = is_count ? of_b->avg - of_a->avg : second - first;
  const double rounding = 1e-9 * std::abs(of_a->avg);
  const double gain = for_a_launch * direction_of(column, is_count);
  value.verdict = std::abs(for_a_launch) <= spread + rounding ? Verdict::same
                  : gain > 0                                  ? Verdict::better
                  : gain < 0                                  ? Verdict::worse
                                                              : Verdict::changed;
  return value;
}

KernelChange compare_kernel(const Side& a, std::size_t i, const Side& b, std::size_t j) {
  KernelChange kernel{a.names[i], b.names[j], results::short_name(a.rows[i].keys), a.launches(i),
                      b.launches(j)};
  for (std::size_t at = 0; at < a.job.heading.columns.size(); ++at) {
    const Column& column = a.job.heading.columns[at];
    const Cell& first = a.rows[i].cells[at];
    const Cell& second = b.rows[j].cells[at];
    ValueChange& value = kernel.values.emplace_back(
        compare(column, first, second, std::max(a.spread(i, at), b.spread(j, at))));
    const std::string of_a = caution_on(column, first);
    const std::string of_b = caution_on(b.job.heading.columns[at], second);
    value.caution = of_a == of_b ? of_a
                                 : joined(of_a.empty() ? "" : "In A: " + of_a,
                                          of_b.empty() ? "" : "In B: " + of_b);
  }
  return kernel;
}

void warn_of_conditions(const results::Heading& a, const results::Heading& b, Diff& diff) {
  std::vector<std::string> differences;
  const auto note = [&](std::string_view what, const auto& first, const auto& second) {
    if (first != second) differences.push_back(fmt::format("{} ({}, {})", what, first, second));
  };
  const auto or_unknown = [](const std::string& text) { return text.empty() ? "unknown" : text; };
  note("GPU", or_unknown(a.conditions.device_name), or_unknown(b.conditions.device_name));
  note("mode", a.mode, b.mode);
  if (a.conditions.could_replay && b.conditions.could_replay) {
    note("replay", a.conditions.replay, b.conditions.replay);
    note("emptied caches", a.conditions.flush_cache, b.conditions.flush_cache);
  }
  const auto tool = [](const std::string& other) { return other.empty() ? "counterbook" : other; };
  note("tool", tool(a.conditions.imported_from), tool(b.conditions.imported_from));
  if (a.conditions.clock_rate_mhz && b.conditions.clock_rate_mhz) {
    note("highest clock rate", *a.conditions.clock_rate_mhz, *b.conditions.clock_rate_mhz);
  }
  if (!differences.empty()) {
    diff.warnings.push_back(fmt::format("The jobs differ in {}.", fmt::join(differences, ", ")));
  }
  if (!a.complete) diff.warnings.emplace_back("The results of A are incomplete.");
  if (!b.complete) diff.warnings.emplace_back("The results of B are incomplete.");
}

void warn_of_launches(Diff& diff) {
  const auto count = [&](const auto& test) { return std::ranges::count_if(diff.kernels, test); };
  if (const auto unequal = count([](auto& each) { return each.launches_a != each.launches_b; })) {
    diff.warnings.push_back(fmt::format(
        "The number of launches differs for {} of the kernels. Their counts are for one launch.",
        unequal));
  }
  if (count([](auto& each) { return each.launches_a == 1 && each.launches_b == 1; }) > 0) {
    diff.warnings.emplace_back(
        "A kernel that ran once in each job has no spread, so any difference counts as a change.");
  }
}

void warn_of_names(Diff& diff) {
  std::vector<std::string> pairs;
  for (const KernelChange& kernel : diff.kernels) {
    const bool has_both = kernel.name.ends_with(')') && kernel.name_in_b.ends_with(')');
    if (has_both && results::spelt_alike(kernel.name) != results::spelt_alike(kernel.name_in_b)) {
      pairs.push_back(kernel.name + " with " + kernel.name_in_b);
    }
  }
  if (pairs.empty()) return;
  diff.warnings.push_back(
      fmt::format("Kernels whose names differ are compared: {}.", first_few(pairs)));
}

template <typename Item, typename Name>
std::vector<std::string> unpaired(const std::vector<Item>& items, const Pairs& pairs,
                                  std::size_t Pairs::value_type::* side, Name name_of_item) {
  std::vector<bool> is_paired(items.size());
  for (const auto& pair : pairs) is_paired[pair.*side] = true;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!is_paired[i]) names.push_back(std::invoke(name_of_item, items[i]));
  }
  return names;
}

}  // namespace

Diff diff(const JobResults& a, const JobResults& b, const DiffRequest& request) {
  constexpr auto first = &Pairs::value_type::first;
  constexpr auto second = &Pairs::value_type::second;
  const Pairs shared = match_columns(a.heading.columns, b.heading.columns);
  if (shared.empty()) {
    throw Error(Error::Kind::unmet, "nothing_in_common",
                "These jobs measured nothing in common. Run them with the same metrics.");
  }
  std::array<std::vector<Column>, 2> columns;
  for (const auto& [i, j] : shared) {
    columns[0].push_back(a.heading.columns[i]);
    columns[1].push_back(b.heading.columns[j]);
  }
  const Side from(a, columns[0]);
  const Side to(b, columns[1]);

  Pairs pairs = match_kernels(from.names, to.names);
  Diff diff{.only_in_a = unpaired(from.names, pairs, first, std::identity()),
            .only_in_b = unpaired(to.names, pairs, second, std::identity())};
  if (!request.kernel_a.empty() && !request.kernel_b.empty()) {
    pairs = {{from.place_of(request.kernel_a, 'A'), to.place_of(request.kernel_b, 'B')}};
  } else if (!request.kernel_a.empty()) {
    const std::size_t wanted = from.place_of(request.kernel_a, 'A');
    std::erase_if(pairs, [&](const auto& pair) { return pair.first != wanted; });
  } else if (!request.kernel_b.empty()) {
    const std::size_t wanted = to.place_of(request.kernel_b, 'B');
    std::erase_if(pairs, [&](const auto& pair) { return pair.second != wanted; });
  }
  for (const auto& [i, j] : pairs) diff.kernels.push_back(compare_kernel(from, i, to, j));

  warn_of_conditions(a.heading, b.heading, diff);
  warn_of_launches(diff);
  if (request.kernel_a.empty() || request.kernel_b.empty()) warn_of_names(diff);
  UniqueNames unshared;
  unshared.add_all(unpaired(a.heading.columns, shared, first, &Column::name));
  unshared.add_all(unpaired(b.heading.columns, shared, second, &Column::name));
  if (!unshared.list().empty()) {
    diff.warnings.push_back(
        fmt::format("Not measured alike in both: {}.", first_few(unshared.list())));
  }
  for (const std::string& check : request.fail_if)
    add_failures(check, columns[0], columns[1], diff);
  return diff;
}

}  // namespace counterbook::analysis
