#include "translator/translator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "catalog/error.hpp"
#include "translator/command_rewriter.hpp"
#include "translator/job_columns.hpp"
#include "translator/legacy_table.hpp"
#include "translator/name_list.hpp"
#include "translator/outside_names.hpp"
#include "translator/presets.hpp"
#include "translator/renames.hpp"
#include "translator/resolver.hpp"
#include "translator/text.hpp"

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
  explicit State(catalog::Catalog& shared) : catalog(shared), table(shared) {}

  catalog::Catalog& catalog;
  LegacyTable table;
};

Translator::Translator(catalog::Catalog& catalog) : state_(std::make_unique<State>(catalog)) {}

Translator::~Translator() = default;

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

RewrittenCommand Translator::rewrite_command(std::string_view line,
                                             const std::optional<std::string>& chip) {
  return rewrite_nvprof_command(state_->table, line, chip);
}

std::vector<Preset> Translator::presets(const std::string& chip) {
  std::vector<Preset> all;
  for (const auto& preset : preset_definitions()) all.push_back(preset.on({state_->catalog, chip}));
  return all;
}

std::vector<Resolution> Translator::resolve(const std::string& chip,
                                            const std::vector<std::string>& names) {
  return resolve_names({state_->catalog, chip}, split_list(names));
}

std::vector<Column> Translator::columns(const std::string& chip,
                                        const std::vector<std::string>& names,
                                        const std::vector<LabelledExpression>& expressions,
                                        Mode mode) {
  return job_columns({state_->catalog, chip, mode}, split_list(names), expressions);
}

void Translator::check_on_any_chip(const std::vector<std::string>& names,
                                   const std::vector<LabelledExpression>& expressions) {
  require_on_some_chip(state_->catalog, split_list(names), expressions);
}

Mode Translator::default_mode(const std::string& chip, const std::vector<std::string>& names) {
  const Target target{state_->catalog, chip};
  const auto needs_source = [&](const std::string& name) {
    return meaning_of(target, name).columns.empty() &&
           !meaning_of(target.in(Mode::source), name).columns.empty();
  };
  return std::ranges::any_of(split_list(names), needs_source) ? Mode::source : Mode::kernel;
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
