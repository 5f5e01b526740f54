#include "dropin/nvprof/command/counters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "dropin/nvprof/command/launch_filter.hpp"
#include "profiler/mode.hpp"
#include "translator/formulas/formulas.hpp"

namespace counterbook::nvprof {

namespace {

using translator::Column;
using translator::event_prefix;
using translator::LegacyKind;
using Names = std::vector<std::string>;

std::vector<const translator::Formula*> formulas_on(catalog::Catalog& catalog,
                                                    const std::string& chip, LegacyKind kind) {
  std::vector<const translator::Formula*> found;
  for (const translator::Formula& formula : translator::formulas()) {
    if (formula.kind == kind && formula.choose({catalog, chip}) != nullptr) {
      found.push_back(&formula);
    }
  }
  return found;
}

// The names of one run, each once.
class Chooser {
 public:
  Chooser(translator::Translator& translator, const profiler::Device& device, Names& warnings)
      : translator_(translator),
        catalog_(translator.catalog()),
        chip_(device.chip),
        index_(device.index),
        warnings_(warnings) {}

  // Returns the names of the columns that these give.
  std::set<std::string> add(const Names& typed) {
    std::set<std::string> columns;
    for (const std::string& name : spelt_out(typed)) {
      auto known = std::ranges::find(entries_, name, &Entry::name);
      if (known == entries_.end()) known = entries_.insert(known, {name, columns_of(name)});
      for (const Column& column : known->columns) columns.insert(column.name);
    }
    return columns;
  }

  void leave_out_device_level() {
    const auto device_level = [this](const Entry& entry) {
      return std::ranges::any_of(translator::counters_in(entry.columns), [&](const auto& counter) {
        return catalog_.scope_of(chip_, counter) == catalog::Scope::device;
      });
    };
    if (catalog_.runs(chip_, counters()) == 1) return;
    leave_out(device_level,
              "Device-level counters need a run of their own, or --replay-mode application.");
  }

  void keep_one_pass() {
    Names kept;
    const auto does_not_fit = [&](const Entry& entry) {
      UniqueNames with;
      with.add_all(kept);
      with.add_all(translator::counters_in(entry.columns));
      if (catalog_.passes(chip_, with.list()) > 1) return true;
      kept = with.list();
      return false;
    };
    leave_out(does_not_fit,
              "All counters have to fit in one pass with --replay-mode disabled, which is a rank's "
              "default.");
  }

  // Whether a throughput's average needs the launches' times, and they cost no further pass.
  bool can_weigh() const {
    const auto is_rate = [](const Entry& entry) {
      return std::ranges::count(entry.columns, "byte/second", &Column::unit) > 0;
    };
    if (std::ranges::none_of(entries_, is_rate)) return false;
    Names with = counters();
    const int passes = catalog_.passes(chip_, with);
    with.emplace_back(weight_metric);
    return catalog_.passes(chip_, with) == passes;
  }

  Names names() const {
    Names names;
    for (const Entry& entry : entries_) {
      if (!entry.columns.empty()) names.push_back(entry.name);
    }
    return names;
  }

 private:
  struct Entry {
    std::string name;
    std::vector<Column> columns;  // none for one that is left out
  };

  Names spelt_out(const Names& typed) const {
    Names names;
    for (const std::string& name : typed) {
      if (name == "all" || name == "event:all") {
        const auto kind = name == "all" ? LegacyKind::metric : LegacyKind::event;
        for (const auto* formula : formulas_on(catalog_, chip_, kind)) {
          names.push_back(formula->listed_name());
        }
      } else {
        const auto* formula = translator::find_formula(name);
        names.push_back(formula != nullptr ? formula->listed_name() : name);
      }
    }
    return names;
  }

  std::vector<Column> columns_of(const std::string& name) {
    const translator::Resolution found = translator_.resolve(chip_, {name}).front();
    if (std::ranges::count(found.modes, mode_) > 0) {
      return translator_.columns(chip_, {name}, {}, mode_);
    }
    const bool event = name.starts_with(event_prefix);
    std::string warning =
        fmt::format("{} {:?} cannot be found on device {}. {}", event ? "Event" : "Metric",
                    name.substr(event ? event_prefix.size() : 0), index_, found.reason);
    if (!found.modes.empty()) {
      warning += fmt::format(" Try counterbook profile --mode {}.", found.modes.front().name);
    } else if (!found.suggestions.empty()) {
      warning += fmt::format(" Try {}.", fmt::join(std::views::take(found.suggestions, 3), " or "));
    } else {
      warning += " --query-metrics and --query-events list what there is.";
    }
    warnings_.push_back(warning);
    return {};
  }

  Names counters() const {
    UniqueNames all;
    for (const Entry& entry : entries_) all.add_all(translator::counters_in(entry.columns));
    return all.list();
  }

  void leave_out(const std::function<bool(const Entry&)>& unwanted, std::string_view why) {
    Names left_out;
    for (Entry& entry : entries_) {
      if (entry.columns.empty() || !unwanted(entry)) continue;
      left_out.push_back(entry.name);
      entry.columns.clear();
    }
    if (left_out.empty()) return;
    warnings_.push_back(fmt::format("{} Left out: {}.", why, fmt::join(left_out, ", ")));
  }

  translator::Translator& translator_;
  catalog::Catalog& catalog_;
  translator::ModeTraits mode_ = profiler::kernel_mode().traits;
  std::string chip_;
  int index_;
  Names& warnings_;
  std::vector<Entry> entries_;
};

using ScopedColumns = std::vector<std::pair<LaunchFilter, std::set<std::string>>>;

std::string pattern_for_all(const ScopedColumns& scopes) {
  Names patterns;
  for (const auto& [filter, columns] : scopes) {
    if (filter.name_pattern().empty()) return {};
    patterns.push_back("(?:" + filter.name_pattern() + ')');
  }
  return scopes.size() == 1 ? scopes.front().first.name_pattern()
                            : fmt::to_string(fmt::join(patterns, "|"));
}

}  // namespace

void choose_counters(translator::Translator& translator, const profiler::Device& device,
                     Options& options) {
  profiler::JobRequest& request = options.request;
  Chooser chooser(translator, device, options.warnings);
  ScopedColumns scopes;
  for (const Scope& scope : options.scopes) {
    scopes.emplace_back(LaunchFilter(scope.kernels), chooser.add(scope.names));
  }
  const profiler::Replay replay = request.get(profiler::options::replay);
  if (replay != profiler::Replay::application) chooser.leave_out_device_level();
  if (replay == profiler::Replay::none) chooser.keep_one_pass();
  if (chooser.names().empty()) {
    throw Error(Error::Kind::unmet, "bad_names", "No metric or event is left to collect.");
  }
  request.set(profiler::options::metrics, chooser.names());
  if (chooser.can_weigh()) {
    request.set(profiler::options::expressions,
                {{std::string(weight_label), std::string(weight_metric)}});
  }
  request.set(profiler::options::kernels, pattern_for_all(scopes));
  std::optional<std::int64_t> invocation = scopes.front().first.only_invocation();
  for (const auto& [filter, columns] : scopes) {
    if (filter.only_invocation() != invocation) invocation.reset();
  }
  request.set(profiler::options::invocation, invocation);
  options.report.columns_for = [scopes](const results::Row& launch) mutable {
    std::set<std::string> shown;
    for (auto& [filter, columns] : scopes) {
      if (filter.selects(launch)) shown.insert(columns.begin(), columns.end());
    }
    return shown;
  };
}

std::string available_counters(catalog::Catalog& catalog, const profiler::Device& device,
                               LegacyKind kind) {
  const bool events = kind == LegacyKind::event;
  std::string text = fmt::format("Available {}:\n{:>32}   Description\nDevice {} ({}):\n",
                                 events ? "Events" : "Metrics", "Name", device.index, device.name);
  if (events) text += "\tDomain domain_a:\n";
  for (const auto* formula : formulas_on(catalog, device.chip, kind)) {
    text += fmt::format("{:>32}:  {}\n\n", formula->name, formula->meaning);
  }
  return text;
}

}  // namespace counterbook::nvprof
