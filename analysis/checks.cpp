#include "analysis/checks.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "analysis/matching.hpp"
#include "base/error.hpp"
#include "base/terminal/terminal.hpp"

namespace counterbook::analysis {

namespace {

struct Check {
  std::string column;
  std::string relation;
  std::string sign;
  double bound = 0;
  std::string percent;

  explicit Check(const std::string& text) {
    static const RE2 form(R"(\s*(.+?)\s*([<>])\s*([+-]?)(\d[\d.e]*)\s*(%?)\s*)");
    if (!RE2::FullMatch(text, form, &column, &relation, &sign, &bound, &percent) ||
        (sign.empty() && !percent.empty())) {
      throw invalid_arguments(
          fmt::format("{} is no check. Write a change with its sign, as duration>+5% or ipc<-3%, "
                      "or a value, as duration>20000.",
                      quoted_excerpt(text)));
    }
    if (sign == "-") bound = -bound;
  }

  bool holds(double a, double b, Verdict verdict) const {
    if (!sign.empty() && verdict == Verdict::same) return false;
    const double limit = sign.empty()      ? bound
                         : percent.empty() ? a + bound
                                           : a + std::abs(a) * bound / 100;
    return relation == ">" ? b > limit : b < limit;
  }
};

ValueChange launches_of(const KernelChange& kernel) {
  return {.a = kernel.launches_a, .b = kernel.launches_b, .verdict = Verdict::changed};
}

}  // namespace

void add_failures(const std::string& check, const std::vector<translator::Column>& of_a,
                  const std::vector<translator::Column>& of_b, Diff& diff) {
  const Check read(check);
  std::optional<std::size_t> place;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < of_a.size(); ++i) {
    names.push_back(of_a[i].name);
    const bool is_named = of_a[i].name == read.column || of_b[i].name == read.column;
    if (is_named || (!place && read.column == "duration" && is_duration(of_a[i]))) place = i;
  }
  if (!place && read.column != "launches") {
    throw invalid_arguments(fmt::format("The jobs do not both have {}. They share {}.",
                                        quoted_excerpt(read.column), first_few(names)));
  }
  if (diff.kernels.empty())
    diff.failures.push_back(check + " cannot be checked: no kernels match.");
  for (const KernelChange& kernel : diff.kernels) {
    ValueChange value = place ? kernel.values[*place] : launches_of(kernel);
    if (value.is_empty_ratio) continue;
    if (value.is_mean && value.totals && read.percent.empty()) {
      std::tie(value.a, value.b) = *value.totals;
      value.verdict = Verdict::changed;
    }
    if (!value.a || !value.b) {
      diff.failures.push_back(fmt::format("{} cannot be checked for {}: a value is missing.", check,
                                          kernel.short_name));
    } else if (read.holds(*value.a, *value.b, value.verdict)) {
      diff.failures.push_back(fmt::format(
          "{} holds for {}: from {} to {}.", check, kernel.short_name,
          quantity_for_people(value.a, value.unit), quantity_for_people(value.b, value.unit)));
    }
  }
}

}  // namespace counterbook::analysis
