#include "translator/formulas/presets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "base/text.hpp"
#include "translator/names/outside_names.hpp"
#include "translator/translator.hpp"

namespace counterbook::embedded {
std::string_view presets();
}

namespace counterbook::translator {

namespace {

using Value = PresetDefinition::Value;

Value read_value(Record record, std::string_view label, bool is_column) {
  Value value{.terms = expand_all(record.get("sum of")), .is_column = is_column};
  const auto alternatives = expand_all(record.get("first of"));
  std::erase_if(record.fields, [](const Record::Field& field) {
    return field.key == "sum of" || field.key == "first of";
  });
  value.formula = read_formula(record, formulas());
  value.formula.name = label;
  auto place = value.formula.candidates.begin();
  for (const auto& name : alternatives) {
    place = value.formula.candidates.insert(place, {.expression = Expression::parse(name)}) + 1;
  }
  return value;
}

std::vector<PresetDefinition> read_presets() {
  std::vector<PresetDefinition> presets;
  for (const auto& record : read_records(embedded::presets())) {
    const auto heading = pieces(record.heading, " ");
    if (heading.size() == 2 && heading[0] == "preset") {
      auto& preset = presets.emplace_back(std::string(heading[1]), record.get("description"));
      for (const auto& name : expand_all(record.get("nvprof"))) {
        const auto* formula = find_formula(name);
        if (formula == nullptr) record.reject(fmt::format("{} is no nvprof name", name));
        preset.values.push_back({.formula = *formula, .is_legacy = true});
      }
    } else if (heading.size() == 2 && (heading[0] == "value" || heading[0] == "part") &&
               !presets.empty()) {
      presets.back().values.push_back(read_value(record, heading[1], heading[0] == "value"));
    } else {
      record.reject("a heading is `preset NAME`, or after one `value LABEL` or `part LABEL`");
    }
  }
  return presets;
}

// Turns a preset's values into columns for one chip, in order, so that each can use those above it.
class ColumnMaker {
 public:
  using Test = std::function<bool(const std::string& name)>;

  explicit ColumnMaker(Test is_given) : is_given_(std::move(is_given)) {}
  explicit ColumnMaker(const Target& target)
      : is_given_([target](const std::string& name) { return gives(target, name); }) {}

  // None for a part, and for a value that the chip lacks.
  std::optional<Column> add(const Value& value) {
    auto choice = choose(value);
    if (!choice) return std::nullopt;
    choice->expression = Expression::parse(choice->expression.substituted([&](const auto& name) {
      const auto found = earlier_.find(name);
      return found == earlier_.end() ? name : found->second;
    }));
    auto column = value.formula.column(*choice);
    column.name = value.formula.name;
    if (!value.is_legacy) column.nvprof.clear();
    earlier_[column.name] = column.expression;
    if (!value.is_column) return std::nullopt;
    return column;
  }

 private:
  std::optional<Candidate> choose(const Value& value) const {
    const auto has = [&](const std::string& name) {
      return earlier_.contains(name) || is_given_(name);
    };
    std::vector<std::string> terms;
    std::ranges::copy_if(value.terms, std::back_inserter(terms), has);
    if (!terms.empty()) {
      return Candidate{.expression = Expression::parse(fmt::to_string(fmt::join(terms, " + ")))};
    }
    for (const auto& candidate : value.formula.candidates) {
      if (std::ranges::all_of(candidate.expression.metrics(), has)) return candidate;
    }
    return std::nullopt;
  }

  Test is_given_;
  std::map<std::string, std::string> earlier_;  // expressions, by label
};

// A counter may have a twin for sampling, but a formula with other terms would be another value.
bool is_same_value(const Column& one, const Column& other) {
  const auto is_one_name = [](const Column& column) {
    return column.status == "exact" &&
           std::ranges::count(Expression::parse(column.expression).metrics(), column.expression) >
               0;
  };
  return one.expression == other.expression || (is_one_name(one) && is_one_name(other));
}

}  // namespace

std::vector<Column> PresetDefinition::columns(const Target& target) const {
  ColumnMaker for_kernels(target.in(range_profiling));
  ColumnMaker for_mode(target);
  std::vector<Column> all;
  for (const auto& value : values) {
    const auto wanted = for_kernels.add(value);
    auto column = target.mode.list == range_profiling.list ? wanted : for_mode.add(value);
    if (!wanted) continue;
    if (!column || !is_same_value(*column, *wanted)) return {};
    all.push_back(*std::move(column));
  }
  return all;
}

std::vector<Column> PresetDefinition::columns_over(const std::vector<std::string>& inputs) const {
  return columns_where(
      [&](const std::string& each) { return std::ranges::count(inputs, each) > 0; });
}

std::vector<Column> PresetDefinition::columns_where(
    const std::function<bool(const std::string&)>& is_given) const {
  ColumnMaker maker(is_given);
  std::vector<Column> all;
  for (const auto& value : values) {
    if (auto column = maker.add(value)) all.push_back(*std::move(column));
  }
  return all;
}

Preset PresetDefinition::on(const Target& target) const {
  Preset preset{name, description};
  ColumnMaker maker(target);
  for (const auto& value : values) {
    if (const auto column = maker.add(value)) {
      preset.columns.push_back({*column, value.formula.meaning});
    }
  }
  preset.metrics = counters_in(columns(target));
  if (!preset.metrics.empty()) preset.passes = target.catalog.passes(target.chip, preset.metrics);
  return preset;
}

const std::vector<PresetDefinition>& preset_definitions() {
  static const auto presets = read_presets();
  return presets;
}

const PresetDefinition* find_preset(std::string_view name) {
  const auto lower = lower_case(name);
  if (!lower.starts_with(preset_prefix)) return nullptr;
  const auto& presets = preset_definitions();
  const auto wanted = trimmed(std::string_view(lower).substr(preset_prefix.size()));
  const auto found = std::ranges::find(presets, wanted, &PresetDefinition::name);
  return found == presets.end() ? nullptr : &*found;
}

}  // namespace counterbook::translator
