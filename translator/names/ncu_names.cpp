#include "translator/names/ncu_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include "base/data_file.hpp"
#include "base/memo.hpp"
#include "base/text.hpp"
#include "translator/name_list.hpp"
#include "translator/names/spellings.hpp"
#include "translator/names/suggestions.hpp"

namespace counterbook::embedded {
std::string_view ncu_groups();
}

namespace counterbook::translator {

namespace {

void add_leaves(const std::vector<catalog::BreakdownPart>& parts, const std::string& suffix,
                UniqueNames& names) {
  for (const auto& part : parts) {
    if (part.parts.empty()) names.add(part.name + suffix);
    add_leaves(part.parts, suffix, names);
  }
}

Meaning breakdown_meaning(const Target& target, const std::string& name) {
  const auto parts = split_loosely(target, name);
  if (!parts || parts->type != catalog::MetricType::throughput) {
    return {Resolved::unknown, {}, "Only a throughput of this chip has a breakdown."};
  }
  UniqueNames leaves;
  add_leaves(target.catalog.details(target.chip, parts->base)->breakdown,
             with_nearest_suffix(*parts).substr(parts->base.size()), leaves);
  return list_meaning(target, leaves.list(),
                      fmt::format("These are the metrics whose maximum {} is.", parts->base));
}

// It stops once there are more than a list may hold.
std::vector<std::string> full_names_matching(const Target& target, const RE2& pattern) {
  std::vector<std::string> names;
  for (const std::string_view base : target.catalog.base_names(target.chip)) {
    std::string name(base);
    for (const auto& suffix : catalog::suffixes_of(target.catalog.split(target.chip, base)->type)) {
      name.replace(base.size(), name.npos, suffix);
      if (RE2::PartialMatch(name, pattern)) names.push_back(name);
    }
    if (names.size() > max_names) break;
  }
  return names;
}

// As in ncu, it may match any part of a full name.
Meaning regex_meaning(const Target& target, const std::string& text) {
  const RE2 pattern(text, RE2::Quiet);
  if (!pattern.ok()) {
    return {
        Resolved::unknown, {}, fmt::format("It is no regular expression: {}.", pattern.error())};
  }
  // A name is resolved once for each mode, and the search is slow.
  static Memo<std::vector<std::string>> known(4);
  std::vector<std::string> names =
      known.get(target.chip + ' ' + text, [&] { return full_names_matching(target, pattern); });
  if (names.size() > max_names) {
    return {Resolved::unknown,
            {},
            fmt::format("It matches more than {} names. End it with a suffix, as in \\.sum$.",
                        max_names)};
  }
  if (names.empty()) {
    return {Resolved::not_on_chip, {}, fmt::format("It matches no metric of {}.", target.chip)};
  }
  std::erase_if(names, [&](const std::string& name) { return !target.collects(name); });
  return list_meaning(target, names, "These are the full names in which it finds a match.");
}

Meaning sampled_meaning(const Target& target, const std::string& name) {
  Meaning meaning = meaning_of(target.in(pm_sampling), name);
  if (meaning.status != Resolved::ok && meaning.status != Resolved::rewritten) return meaning;
  meaning.status = meaning.columns.empty() ? Resolved::not_collectable : Resolved::rewritten;
  meaning.reason = fmt::format("The prefix asks for sampling{}.",
                               meaning.columns.empty() ? ", and CUPTI cannot sample this" : "");
  if (target.mode.list != pm_sampling.list) meaning.columns.clear();
  return meaning;
}

Meaning sections_meaning(const Target& target, const std::vector<const NcuSection*>& sections,
                         std::string_view kind) {
  Meaning meaning{Resolved::rewritten};
  UniqueNames named;
  std::vector<std::string> left_out;
  for (const NcuSection* section : sections) {
    if (section->items.empty()) left_out.push_back(section->identifier);
    meaning.leads.insert(meaning.leads.end(), section->instead.begin(), section->instead.end());
    for (const NcuSection::Item& item : section->items) {
      const auto wanted = column_of(target.in(range_profiling), item);
      if (!wanted) {
        // What the chip has no hardware for is not missed.
        if (target.catalog.chips_with(item.metrics[0]).empty()) left_out.push_back(item.labels[0]);
      } else if (named.add(wanted->name)) {
        meaning.columns.push_back(*wanted);
      }
    }
  }
  UniqueNames leads;
  leads.add_all(meaning.leads);
  meaning.leads = leads.list();
  meaning.reason = fmt::format("It is a {} of Nsight Compute.", kind);
  if (meaning.columns.empty()) {
    meaning.status = Resolved::not_a_counter;
    meaning.reason += " It has only charts, or values that this chip lacks.";
  } else {
    meaning.reason +=
        " These are the values that it prints, without those of its charts and rules.";
    if (!left_out.empty()) meaning.reason += fmt::format(" Left out: {}.", first_few(left_out));
  }
  if (target.mode.list != range_profiling.list) meaning.columns.clear();
  return meaning;
}

Meaning section_meaning(const Target& target, const std::string& name) {
  if (const auto* section = find_section(name))
    return sections_meaning(target, {section}, "section");
  std::vector<std::string> known;
  for (const NcuSection& section : ncu_sections()) {
    if (!section.items.empty()) known.push_back(section.identifier);
  }
  return {Resolved::unknown, {}, fmt::format("The sections include {}.", first_few(known))};
}

// Of its names, those that the chip has.
Meaning group_meaning(const Target& target, const std::string& name) {
  static const auto groups = read_records(embedded::ncu_groups());
  const auto group = std::ranges::find(groups, lower_case(name), &Record::heading);
  if (group == groups.end()) {
    std::vector<std::string> known;
    known.reserve(groups.size());
    for (const Record& each : groups) known.emplace_back(each.heading);
    return {Resolved::unknown, {}, fmt::format("The groups are {}.", fmt::join(known, ", "))};
  }
  Meaning meaning{Resolved::rewritten, {}, "It is a group of Nsight Compute."};
  for (const std::string& each : expand_all(group->get("names"))) {
    if (const auto column = column_of(target, {{}, {each}})) meaning.columns.push_back(*column);
  }
  return meaning;
}

Meaning set_meaning(const Target& target, const std::string& name) {
  const auto sections = sections_of_set(name);
  if (!sections.empty()) return sections_meaning(target, sections, "set");
  return {Resolved::unknown, {}, "The sets are basic, detailed, full, nvlink and roofline."};
}

}  // namespace

std::optional<Meaning> prefixed_meaning(const Target& target, const std::string& name) {
  const std::size_t end = name.find(':') + 1;
  const std::string prefix = lower_case(name.substr(0, end));
  const std::string rest = name.substr(end);
  if (prefix == "breakdown:") return breakdown_meaning(target, rest);
  if (prefix == "regex:") return regex_meaning(target, rest);
  if (prefix == sampling_prefix) return sampled_meaning(target, rest);
  if (prefix == "section:") return section_meaning(target, rest);
  if (prefix == "group:") return group_meaning(target, rest);
  if (prefix == "set:") return set_meaning(target, rest);
  return std::nullopt;
}

std::optional<Meaning> printed_meaning(const Target& target, const std::string& name) {
  // "occupancy" is more likely a plain word than the section.
  const NcuSection* section = find_section(name);
  if (section != nullptr && name != lower_case(name)) return section_meaning(target, name);

  const auto items = items_labelled(name);
  if (items.empty()) return std::nullopt;
  if (items.size() > 1) {
    Meaning meaning{Resolved::unknown, {}, "Nsight Compute prints this label for several metrics."};
    for (const auto* item : items) meaning.leads.push_back(item->metrics.front());
    return meaning;
  }
  const auto column = column_of(target.in(range_profiling), *items.front());
  const std::string& metric = column ? column->name : items.front()->metrics.front();
  Meaning meaning = meaning_of(target, metric);
  if (column) meaning.status = Resolved::rewritten;
  meaning.reason = joined(fmt::format("It is Nsight Compute's label for {}.", metric),
                          column ? "" : meaning.reason);
  return meaning;
}

std::optional<Column> column_of(const Target& target, const NcuSection::Item& item) {
  for (const std::string& metric : item.metrics) {
    const Meaning meaning = meaning_of(target, metric);
    if (meaning.columns.size() == 1) return meaning.columns.front();
  }
  return std::nullopt;
}

}  // namespace counterbook::translator
