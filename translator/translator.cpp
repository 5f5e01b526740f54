#include "translator/translator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "translator/formulas/legacy_table.hpp"
#include "translator/formulas/presets.hpp"
#include "translator/job_columns.hpp"
#include "translator/name_list.hpp"
#include "translator/names/ncu_names.hpp"
#include "translator/names/outside_names.hpp"
#include "translator/names/renames.hpp"
#include "translator/names/resolver.hpp"

namespace counterbook::translator {

namespace {

void require_a_known_name(const std::vector<Translation>& translations) {
  if (translations.empty()) {
    throw Error(Error::Kind::invalid, "no_names",
                "Give at least one nvprof name, such as branch_efficiency.");
  }
  UniqueNames suggestions;
  std::string detail;
  for (const auto& translation : translations) {
    if (translation.status != Status::unknown) return;
    detail += fmt::format("{:?}: {}\n", translation.nvprof, translation.note);
    suggestions.add_all(translation.suggestions);
  }
  detail.pop_back();
  throw Error(Error::Kind::not_found, "unknown_name", detail, suggestions.list());
}

}  // namespace

struct Translator::State {
  catalog::Catalog& catalog;
  Modes modes;
  LegacyTable table{catalog};
};

Translator::Translator(catalog::Catalog& catalog, Modes modes)
    : state_(new State{catalog, modes}) {}

Translator::~Translator() = default;

catalog::Catalog& Translator::catalog() const { return state_->catalog; }

LegacyTable& Translator::legacy_table() { return state_->table; }

Translations Translator::translate(const std::vector<std::string>& names,
                                   const std::vector<std::string>& events,
                                   const std::optional<std::string>& chip) {
  auto answer = state_->table.translate(split_list(names), split_list(events), chip);
  require_a_known_name(answer.translations);
  return answer;
}

Translations Translator::translate_back(std::string_view perfworks,
                                        const std::optional<std::string>& chip) {
  return state_->table.translate_back(std::string(trimmed(perfworks)), chip);
}

std::vector<std::string> Translator::legacy_names_using(const std::string& chip,
                                                        const std::string& base) {
  std::vector<std::string> names;
  for (const auto* formula : formulas_that_may_use(base)) {
    const auto* choice = formula->choose_by_bases({state_->catalog, chip});
    if (choice != nullptr && choice->uses(base)) names.push_back(formula->listed_name());
  }
  return names;
}

std::vector<std::string> Translator::metrics_behind(const std::string& chip,
                                                    std::string_view text) {
  const auto* formula = find_formula(trimmed(text));
  const auto* choice =
      formula == nullptr ? nullptr : formula->choose_by_bases({state_->catalog, chip});
  return choice == nullptr ? std::vector<std::string>() : choice->expression.metrics();
}

NameChanges Translator::compare(const std::string& from, const std::string& to) {
  const Target first{state_->catalog, from};
  const Target second{state_->catalog, to};
  NameChanges changes{renames_between(first, second)};
  for (const auto& formula : formulas()) {
    const auto before = variant_of(formula, formula.choose(first));
    const auto after = variant_of(formula, formula.choose(second));
    if (before.expression == after.expression) continue;
    changes.nvprof.push_back(
        {formula.listed_name(), before.status, after.status, before.expression, after.expression});
  }
  return changes;
}

std::vector<Preset> Translator::presets(const std::string& chip) {
  std::vector<Preset> all;
  for (const auto& preset : preset_definitions()) all.push_back(preset.on({state_->catalog, chip}));
  return all;
}

std::vector<Resolution> Translator::resolve(const std::string& chip,
                                            const std::vector<std::string>& names) {
  return resolve_names({state_->catalog, chip}, state_->modes, split_list(names));
}

std::vector<Column> Translator::columns(const std::string& chip,
                                        const std::vector<std::string>& names,
                                        const std::vector<LabelledExpression>& expressions,
                                        const ModeTraits& mode) {
  return job_columns({state_->catalog, chip, mode}, state_->modes, split_list(names), expressions);
}

void Translator::check_on_any_chip(const std::vector<std::string>& names,
                                   const std::vector<LabelledExpression>& expressions) {
  require_on_some_chip(state_->catalog, state_->modes, split_list(names), expressions);
}

ModeTraits Translator::default_mode(const std::string& chip,
                                    const std::vector<std::string>& names) {
  const Target target{state_->catalog, chip, state_->modes.front()};
  for (const std::string& name : split_list(names)) {
    if (!meaning_of(target, name).columns.empty()) continue;
    for (const ModeTraits& mode : modes_of(target, state_->modes, name)) {
      if (mode.counts_instructions || mode.samples_warps ||
          lower_case(name).starts_with(sampling_prefix))
        return mode;
    }
  }
  return target.mode;
}

std::vector<std::string> counters_in(const std::vector<Column>& columns) {
  UniqueNames counters;
  for (const auto& column : columns) {
    const auto expression = Expression::parse(column.expression);
    for (const auto& name : expression.metrics()) {
      if (!is_supplied(name)) counters.add(name);
    }
  }
  return counters.list();
}

}  // namespace counterbook::translator
