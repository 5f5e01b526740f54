#include "analysis/rules.hpp"

#include <algorithm>

#include "base/data_file.hpp"
#include "base/enum_names.hpp"
#include "base/text.hpp"

namespace counterbook::embedded {
std::string_view rules();
}

namespace counterbook::analysis {

namespace {

using translator::Expression;

std::optional<double> value_of(const Expression& expression, const Terms& terms) {
  std::vector<double> inputs;
  for (const std::string& name : expression.metrics()) {
    const auto found = terms.find(name);
    if (found == terms.end()) return std::nullopt;
    inputs.push_back(found->second);
  }
  return expression.evaluate(inputs).number;
}

Condition read_condition(const Record& record, std::string_view text) {
  const std::size_t at = text.find_first_of("<>");
  if (at == text.npos) record.reject("a condition compares two values");
  const bool allows_equal = text.substr(at + 1).starts_with('=');
  Condition condition{Expression::parse(text.substr(0, at)),
                      Expression::parse(text.substr(at + (allows_equal ? 2 : 1))), allows_equal};
  if (text[at] == '<') std::swap(condition.greater, condition.lesser);
  return condition;
}

Rule read_rule(const Record& record) {
  const auto heading = pieces(record.heading, " ");
  const auto kind = heading.size() == 2 ? enum_named<Rule::Kind>(heading[0]) : std::nullopt;
  if (!kind) record.reject("a heading is `bound NAME`, `rule NAME` or `program NAME`");
  Rule rule{*kind, std::string(heading[1])};
  for (const auto& [key, value] : record.fields) {
    if (key == "when" || key == "unless") {
      (key == "when" ? rule.when : rule.unless).push_back(read_condition(record, value));
    } else if (key == "summary" || key == "title") {
      rule.summary = value;
    } else if (key == "advice") {
      rule.advice = value;
    } else if (key == "gain" || key == "share") {
      rule.amount = Expression::parse(value);
    } else if (key == "where") {
      rule.where.push_back(Expression::parse(value));
    } else {
      record.reject_field(key);
    }
  }
  return rule;
}

}  // namespace

std::optional<bool> Condition::holds(const Terms& terms) const {
  const auto more = value_of(greater, terms);
  const auto less = value_of(lesser, terms);
  if (!more || !less) return std::nullopt;
  return *more > *less || (allows_equal && *more == *less);
}

bool Rule::holds(const Terms& terms) const {
  const auto is_true = [&](const Condition& each) { return each.holds(terms).value_or(false); };
  return std::ranges::all_of(when, is_true) && std::ranges::none_of(unless, is_true);
}

std::optional<double> Rule::amount_for(const Terms& terms) const {
  return amount ? value_of(*amount, terms) : std::nullopt;
}

std::optional<double> Rule::blame_for(const Terms& of_line) const {
  for (const Expression& each : where) {
    if (const auto blame = value_of(each, of_line)) return blame;
  }
  return std::nullopt;
}

const std::vector<Rule>& rules() {
  static const auto all = [] {
    std::vector<Rule> read;
    for (const Record& record : read_records(embedded::rules())) read.push_back(read_rule(record));
    return read;
  }();
  return all;
}

}  // namespace counterbook::analysis
