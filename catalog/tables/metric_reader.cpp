#include "catalog/tables/metric_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "catalog/cupti/perfworks.hpp"
#include "catalog/tables/text_pool.hpp"

namespace counterbook::catalog {

namespace {

std::string key_for(const MetricTable& table, List list, std::span<const std::string> names) {
  return fmt::format("{}{} {}", table.chip(), static_cast<int>(list), fmt::join(names, " "));
}

std::string key_for(const MetricTable& table, List list, const std::string& name) {
  return key_for(table, list, {&name, 1});
}

// Sampling has no replay.
bool is_collectable(std::optional<int> passes, List list) {
  return passes && (list == List::range || *passes <= 1);
}

}  // namespace

std::unique_lock<std::recursive_mutex> MetricReader::lock_for(std::size_t name_count) {
  constexpr std::size_t longest_quick_list = 64;
  return std::unique_lock(name_count > longest_quick_list ? long_list_mutex_ : short_list_mutex_);
}

const Metric& MetricReader::base_metric(MetricTable& table, const Entry& entry) {
  std::atomic<const Metric*>& slot = table.metric_slot(entry);
  if (slot == nullptr) {
    Metric metric = assemble(table, {&entry});
    const std::scoped_lock lock(pool_mutex_);
    slot = &*pool_.insert(std::move(metric)).first;
  }
  return *slot;
}

Metric MetricReader::metric(MetricTable& table, const MetricTable::Match& name) {
  return name.suffix.empty() ? base_metric(table, *name.entry) : assemble(table, name);
}

Metric MetricReader::assemble(MetricTable& table, const MetricTable::Match& name) {
  const Entry& entry = *name.entry;
  const std::optional<int> in_range = passes(table, name, List::range);
  const std::optional<int> in_sample = passes(table, name, List::sample);
  Metric metric{
      .name = std::string(entry.name).append(name.suffix),
      .base = entry.name,
      .type = entry.type,
      .hardware_unit = entry.hardware_unit,
      .unit = name.is_default() ? entry.unit : pooled(unit_text(dimensions(table, name))),
      .description = entry.description,
      .passes = in_range || !is_collectable(in_sample, List::sample) ? in_range : in_sample,
      .collection_method = entry.collection_method(),
      .scope = entry.scope};
  metric.collectable = {is_collectable(in_range, List::range),
                        is_collectable(in_sample, List::sample)};
  return metric;
}

std::optional<int> MetricReader::passes(MetricTable& table, const MetricTable::Match& name,
                                        List list) {
  if (!name.entry->is_in(list)) return std::nullopt;
  if (name.is_default()) return table.passes(*name.entry, list);
  return passes(table, std::array{name.full_name()}, list);
}

std::optional<int> MetricReader::passes(MetricTable& table, std::span<const std::string> full_names,
                                        List list) {
  return passes_.get(key_for(table, list, full_names), [&] {
    const auto lock = lock_for(full_names.size());
    return scheduled_passes(table.chip(), list, full_names);
  });
}

bool MetricReader::can_collect(MetricTable& table, const MetricTable::Match& name, List list) {
  // A suffix adds only its unit's clocks. Range profiling has those for every unit inside a
  // context; outside one, some are counted in another scope.
  if (list == List::range && name.entry->scope == Scope::context &&
      table.passes(*name.entry, list)) {
    return true;
  }
  return is_collectable(passes(table, name, list), list);
}

std::string MetricReader::counters(MetricTable& table, const MetricTable::Match& name, List list) {
  if (name.is_default()) return std::string(name.entry->counters_in(list));
  const std::string full_name = name.full_name();
  return counters_.get(key_for(table, list, full_name), [&] {
    const auto lock = lock_for(1);
    return fmt::to_string(fmt::join(Perfworks(table.chip(), list).raw_counters(full_name), " "));
  });
}

Dimensions MetricReader::dimensions(MetricTable& table, const MetricTable::Match& name) {
  const List list = name.entry->main_list();
  const std::string full_name = name.full_name();
  return dimensions_.get(key_for(table, list, full_name), [&] {
    const auto lock = lock_for(1);
    return Perfworks(table.chip(), list).dimensions(full_name);
  });
}

std::vector<SuffixDetails> MetricReader::suffix_details(MetricTable& table, const Entry& entry) {
  const List list = entry.main_list();
  return suffixes_.get(key_for(table, list, std::string(entry.name)), [&] {
    const auto lock = lock_for(1);
    Perfworks perfworks(table.chip(), list);
    std::map<std::vector<std::string>, std::optional<int>> passes_by_counters;
    std::vector<SuffixDetails> details;
    for (const std::string& suffix : suffixes_of(entry.type)) {
      const std::string name = std::string(entry.name) + suffix;
      const auto [known, is_new] = passes_by_counters.try_emplace(perfworks.raw_counters(name));
      if (is_new) {
        known->second = passes(table, {&entry, suffix}, List::range);
        const auto in_sample =
            known->second ? std::nullopt : passes(table, {&entry, suffix}, List::sample);
        if (is_collectable(in_sample, List::sample)) known->second = in_sample;
      }
      details.push_back({suffix, meaning_of_suffix(suffix), unit_text(perfworks.dimensions(name)),
                         known->second});
    }
    return details;
  });
}

}  // namespace counterbook::catalog
