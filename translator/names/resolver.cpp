#include "translator/names/resolver.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "translator/formulas/formulas.hpp"
#include "translator/formulas/presets.hpp"
#include "translator/names/ncu_names.hpp"
#include "translator/names/outside_names.hpp"
#include "translator/names/renames.hpp"
#include "translator/names/similarity.hpp"
#include "translator/names/spellings.hpp"
#include "translator/names/suggestions.hpp"
#include "translator/translator.hpp"

namespace counterbook::translator {

namespace {

Meaning legacy_meaning(const Target& target, const Formula& formula) {
  const auto origin = fmt::format("It is an nvprof {}.", name_of(formula.kind));
  if (const auto* choice = formula.choose(target)) {
    return {
        Resolved::rewritten, {formula.column(*choice)}, joined(origin, formula.note_on(choice))};
  }
  if (formula.choose(target.in(range_profiling)) != nullptr)
    return {Resolved::rewritten, {}, origin};
  return {Resolved::not_on_chip, {}, joined(origin, formula.note_on(nullptr)), formula.nearest};
}

Meaning meaning_of_all(const Target& target, LegacyKind kind) {
  Meaning meaning{Resolved::rewritten};
  meaning.reason = fmt::format("It is every nvprof {} that one run can give.", name_of(kind));
  for (const auto* formula : formulas_of_one_run(target, kind)) {
    meaning.columns.push_back(formula->column(*formula->choose(target)));
  }
  return meaning;
}

Meaning preset_meaning(const Target& target, const std::string& name) {
  const auto* preset = find_preset(name);
  if (preset == nullptr) {
    std::vector<std::string> all;
    for (const auto& other : preset_definitions()) all.push_back(other.name);
    return {Resolved::unknown, {}, fmt::format("The presets are {}.", fmt::join(all, ", "))};
  }
  if (preset->columns(target.in(range_profiling)).empty()) {
    return {Resolved::not_on_chip, {}, fmt::format("{} has none of its counters.", target.chip)};
  }
  return {Resolved::ok, preset->columns(target), preset->description};
}

Column perfworks_column(const std::string& name) {
  return {.name = name, .status = "exact", .expression = name};
}

// One that is a Perfworks metric in another unit.
Meaning scaled_meaning(const Target& target, const OutsideName& outside) {
  const auto has = [&](const std::string& name) {
    return target.in(range_profiling).collects(name);
  };
  const auto metric = std::ranges::find_if(outside.nearest, has);
  if (metric == outside.nearest.end()) {
    return {Resolved::not_on_chip,
            {},
            fmt::format("It is a DCGM field for hardware that {} lacks.", target.chip)};
  }
  const std::string expression = fmt::format(fmt::runtime(outside.expression), *metric);
  Meaning meaning{Resolved::not_a_counter,
                  {},
                  fmt::format("It is a DCGM field, which jobs collect as {}.", expression)};
  if (target.collects(*metric)) {
    meaning.columns.push_back({.status = "approximate",
                               .unit = outside.unit,
                               .expression = expression,
                               .note = outside.reason});
  }
  return meaning;
}

Meaning outside_meaning(const Target& target, const OutsideName& outside) {
  if (!outside.stands_for.empty()) {
    return list_meaning(target, outside.stands_for, "It is Kineto's shorthand.");
  }
  if (outside.expression.starts_with("{}")) return scaled_meaning(target, outside);
  Meaning meaning{Resolved::not_a_counter, {}, outside.reason, outside.nearest};
  if (outside.is_given_in(target.mode)) {
    meaning.columns.push_back({.name = outside.name,
                               .status = "exact",
                               .unit = outside.unit,
                               .expression = outside.expression});
  }
  return meaning;
}

// Sampling allows one pass, and a suffix that needs no clock can fit where another does not.
std::optional<std::string> sampled_form(const Target& target, const catalog::NameParts& parts) {
  for (const auto& each : target.catalog.suffix_details(target.chip, parts.base)) {
    std::string name = parts.base + each.suffix;
    if (each.passes && target.in(pm_sampling).collects(name)) return name;
  }
  return std::nullopt;
}

Meaning perfworks_meaning(const Target& target, const std::string& input,
                          const catalog::NameParts& parts) {
  // A throughput is only ever a percentage, so its roll-up alone says all.
  constexpr std::string_view of_peak = ".pct_of_peak_sustained_elapsed";
  const auto& suffixes = catalog::suffixes_of(parts.type);
  auto suffix = parts.suffix.empty() ? std::string(default_suffix(parts.type)) : parts.suffix;
  if (parts.type == catalog::MetricType::throughput && suffix.rfind('.') == 0) suffix += of_peak;
  if (std::ranges::count(suffixes, suffix) == 0) {
    return {Resolved::unknown,
            {},
            fmt::format("{} is a {}, which has no suffix {:?}.", parts.base, name_of(parts.type),
                        parts.suffix),
            {with_nearest_suffix(parts)}};
  }

  const auto name = parts.base + suffix;
  Meaning meaning{name == input ? Resolved::ok : Resolved::rewritten};
  if (name != input) meaning.reason = fmt::format("CUPTI spells it {}.", name);
  if (target.collects(name)) {
    meaning.columns.push_back(perfworks_column(name));
  } else if (!target.in(range_profiling).collects(name) && !target.in(pm_sampling).collects(name)) {
    meaning.status = Resolved::not_collectable;
    meaning.reason = fmt::format("CUPTI lists it for {} and will not schedule it.", target.chip);
    if (const auto other = sampled_form(target, parts)) {
      meaning.reason += fmt::format(" Mode sample can collect {}.", *other);
    }
  }
  return meaning;
}

// Papers and the Visual Profiler call a metric by its title, which several can share.
Meaning meaning_of_unknown(const std::string& typed) {
  Meaning meaning{Resolved::unknown, {}, "It is neither a Perfworks metric nor an nvprof name."};
  if (typed.find(' ') == typed.npos) return meaning;
  const auto words = folded(typed);
  for (const auto& formula : formulas()) {
    if (formula.title.empty() || folded(formula.title) != words) continue;
    meaning.reason = "It is the description that nvprof printed beside a metric's name.";
    meaning.leads.push_back(formula.name);
  }
  return meaning;
}

Meaning meaning_on_other_chips(const Target& target, const std::string& typed) {
  auto name = typed;
  auto chips = target.catalog.chips_with(name);
  if (chips.empty()) chips = target.catalog.chips_with(name = lower_case(typed));
  if (chips.empty()) return meaning_of_unknown(typed);
  Meaning meaning{Resolved::not_on_chip};
  meaning.understood = name;
  meaning.reason =
      fmt::format("{} does not have it. It is on {}.", target.chip, fmt::join(chips, ", "));
  if (const auto renamed = renamed_on(target, name)) {
    meaning.reason += fmt::format(" {} calls it {}.", target.chip, *renamed);
    meaning.leads = {*renamed};
    meaning.renamed = *renamed;
  }
  return meaning;
}

Meaning meaning_of_name(const Target& target, const std::string& name) {
  const auto lower = lower_case(name);
  if (lower == "all") return meaning_of_all(target, LegacyKind::metric);
  if (lower == "event:all") return meaning_of_all(target, LegacyKind::event);
  if (lower.starts_with(preset_prefix)) return preset_meaning(target, name);
  if (auto meaning = prefixed_meaning(target, name)) return *std::move(meaning);

  // A few names are both ncu's for an instruction and nvprof's or Perfworks' for a kernel.
  if (target.mode.counts_instructions) {
    if (const auto* outside = find_outside_name(name)) return outside_meaning(target, *outside);
  }
  if (const auto* formula = find_formula(name)) return legacy_meaning(target, *formula);
  if (const auto parts = split_loosely(target, name)) {
    return perfworks_meaning(target, name, *parts);
  }
  if (const auto* outside = find_outside_name(name)) return outside_meaning(target, *outside);
  if (auto meaning = printed_meaning(target, name)) return *std::move(meaning);
  return meaning_on_other_chips(target, name);
}

std::string fixed_form(const std::string& input, const Meaning& meaning,
                       const Resolution& resolution) {
  if (!meaning.renamed.empty()) return meaning.renamed;
  // Only a name that is spelt otherwise is replaced. A formula or a list says more than its parts.
  const bool is_spelling = meaning.status == Resolved::rewritten && meaning.columns.size() == 1 &&
                           meaning.columns.front().nvprof.empty() && resolution.metrics.size() == 1;
  return is_spelling ? resolution.metrics.front() : input;
}

}  // namespace

Meaning list_meaning(const Target& target, const std::vector<std::string>& names,
                     std::string reason) {
  Meaning meaning{Resolved::rewritten, {}, std::move(reason)};
  if (std::ranges::all_of(names, [&](const auto& name) { return target.collects(name); })) {
    std::ranges::transform(names, std::back_inserter(meaning.columns), perfworks_column);
  }
  return meaning;
}

Meaning meaning_of(const Target& target, const std::string& input) {
  const auto wrapped = unwrap(input);
  const auto& name = wrapped ? wrapped->name : input;
  auto meaning = meaning_of_name(target, name);
  if (meaning.understood.empty()) meaning.understood = name;
  if (wrapped) {
    if (meaning.status == Resolved::ok) meaning.status = Resolved::rewritten;
    meaning.reason =
        joined(fmt::format("It is {}'s spelling of {:?}.", wrapped->tool, name), meaning.reason);
  }
  for (auto& column : meaning.columns) {
    column.input = input;
    if (meaning.columns.size() == 1) column.name = input;
  }
  return meaning;
}

Target fullest_chip(catalog::Catalog& catalog) {
  return {catalog, std::ranges::max(catalog.chips(), {}, &catalog::Chip::metric_count).name};
}

std::vector<ModeTraits> modes_of(const Target& target, Modes modes, const std::string& input) {
  std::vector<ModeTraits> able;
  std::ranges::copy_if(modes, std::back_inserter(able), [&](const ModeTraits& mode) {
    return !meaning_of(target.in(mode), input).columns.empty();
  });
  return able;
}

std::vector<std::string> suggestions_for(const Target& target, const Meaning& meaning) {
  auto leads = meaning.leads;
  if (meaning.status == Resolved::not_on_chip && leads.empty()) {
    leads = stand_ins_on(target, meaning.understood);
  }
  // Where a name is known to be no counter, what merely looks like it would mislead.
  if (meaning.status == Resolved::not_a_counter || find_outside_name(meaning.understood) != nullptr)
    return those_that_work(target, leads);
  return suggest(target, meaning.understood, leads);
}

std::vector<Resolution> resolve_names(const Target& target, Modes modes,
                                      const std::vector<std::string>& names) {
  std::vector<Resolution> resolutions;
  std::size_t searches = 0;
  for (const auto& input : names) {
    const auto meaning = meaning_of(target, input);
    Resolution resolution{input, meaning.status, {}, {}, meaning.reason};
    if (meaning.status != Resolved::unknown && meaning.status != Resolved::not_on_chip) {
      resolution.modes = modes_of(target, modes, input);
    }
    if (resolution.modes.empty()) {
      resolution.suggestions = ++searches <= most_names_with_suggestions
                                   ? suggestions_for(target, meaning)
                                   : those_that_work(target, meaning.leads);
    } else {
      resolution.suggestions = those_that_work(target, meaning.leads);
      resolution.metrics =
          counters_in(meaning_of(target.in(resolution.modes.front()), input).columns);
    }
    resolution.fixed = fixed_form(input, meaning, resolution);
    resolutions.push_back(std::move(resolution));
  }
  return resolutions;
}

}  // namespace counterbook::translator
