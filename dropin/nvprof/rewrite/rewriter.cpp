#include "dropin/nvprof/rewrite/rewriter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>
#include <set>

#include "base/text.hpp"
#include "dropin/nvprof/command/options.hpp"
#include "dropin/nvprof/rewrite/typed_line.hpp"
#include "dropin/shell_line.hpp"
#include "translator/formulas/legacy_table.hpp"
#include "translator/name_list.hpp"

namespace counterbook::nvprof {

using namespace translator;
using dropin::RewrittenCommand;

namespace {

using Option = NvprofLine::Option;

// nvprof looks for the pattern anywhere in a name; ncu wants the whole name unless told.
std::string ncu_filter(const std::string& kernels) {
  const auto [context, stream, name, invocation] = parse_kernel_filter(kernels);
  const auto filter = name == kernels ? "--kernel-name regex:" + name
                                      : fmt::format("--kernel-id {}:{}:{}{}:{}", context, stream,
                                                    name.empty() ? "" : "regex:", name, invocation);
  return "--kernel-name-base demangled " + filter;
}

// ncu writes a template's numbers with their type: reduce<(int)8>.
std::string with_optional_casts(std::string_view pattern) {
  std::string result;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const auto before = pattern.substr(0, i);
    const bool starts_argument = before.ends_with('<') || before.ends_with(", ");
    if (starts_argument && std::isdigit(static_cast<unsigned char>(pattern[i])) != 0) {
      result += R"((\([a-z ]+\))?)";
    }
    result += pattern[i];
  }
  return result;
}

class Rewriter {
 public:
  Rewriter(dropin::ToolCall& call, const std::optional<std::string>& chip)
      : line_(read_nvprof_line(call)),
        answer_{.chip = chip, .notes = line_.repairs, .warnings = line_.repairs} {
    std::ranges::copy(line_.notes, std::back_inserter(answer_.notes));
  }

  RewrittenCommand rewrite(LegacyTable& table) && {
    for (const auto& option : line_.options) account_for(option);
    if (std::ranges::none_of(line_.options, &Option::expands)) {
      const std::string own_line = own_flags_ + " program";
      const auto words = read_shell_line(own_line);
      const auto values = std::views::transform(words, &ShellToken::value);
      answer_.warn_if_refused([&] { read_options(std::vector(values.begin(), values.end())); });
    }
    auto list = table.translate(split_list(metrics_), split_list(events_), answer_.chip);
    for (const auto& translation : list.translations) {
      if (!translation.metrics.empty()) continue;
      answer_.warnings.push_back(
          fmt::format("The ncu command leaves out {}. {}", translation.nvprof, translation.note));
    }
    answer_.passes = list.passes;
    answer_.translations = std::move(list.translations);
    if (line_.has_program) {
      add_ncu_metrics(list);
      add_ncu_filter();
      // nvprof summarised by default, and wrote to standard error.
      ncu_.emplace("--print-summary", "--print-summary per-kernel");
      if (line_.redirects) ncu_.emplace("--log-file", "--log-file stderr");
    } else if (!ncu_.contains("--query-metrics") && !ncu_.contains("--help") &&
               !ncu_.contains("--version")) {
      note("The line names no program. Add yours at the end.");
      add_ncu_metrics(list);
      add_ncu_filter();
    }

    std::string ncu_flags;
    for (const auto& [name, flag] : ncu_) ncu_flags += " " + flag;
    answer_.ncu_command = line_.before + "ncu" + ncu_flags + line_.after;
    answer_.counterbook_command = line_.before + "counterbook nvprof" + own_flags_ + line_.after;
    return std::move(answer_);
  }

 private:
  void note(std::string text) { answer_.notes.push_back(std::move(text)); }

  void account_for(Option given) {
    const auto& option = given.option;
    auto& report = answer_.flags.emplace_back(option.typed, option.status(), option.note());
    if (report.status == FlagStatus::unknown) return;

    const auto& flag = *option.flag;
    if (flag.name == "--metrics" || flag.name == "--events") {
      take_names(given);
    } else if (flag.name == "--kernels") {
      scope_ = given.expands || option.value.find('<') == std::string::npos
                   ? given.value
                   : shell_quoted(with_optional_casts(option.value));
    } else if (report.status == flag.status) {
      report.note = joined(report.note, add_ncu_counterpart(given));
    }
    if (report.status != FlagStatus::translated) return;
    own_flags_ += " " + (option.typed == flag.short_name ? flag.short_name : flag.name);
    if (flag.takes_value) own_flags_ += " " + given.value;
  }

  void take_names(Option& given) {
    const bool events = given.option.flag->name == "--events";
    scopes_used_.insert(scope_);
    const auto names = split_list({given.option.value});
    if (!given.expands) given.value = shell_quoted(fmt::to_string(fmt::join(names, ",")));
    lists_ += fmt::format("{} {}", events ? " --event" : "", given.value);
    for (const auto& name : names) {
      // A command substitution can hold commas of its own.
      const bool unknown_yet = given.expands && find_formula(name) == nullptr;
      if (!unknown_yet) (events ? events_ : metrics_).push_back(name);
      names_come_later_ |= unknown_yet || (!answer_.chip && lower_case(name) == "all");
    }
  }

  // Returns what there is to say about it.
  std::string add_ncu_counterpart(const Option& given) {
    const auto flag = given.option.flag->counterpart(given.option.value, given.value);
    if (flag.empty()) {
      if (given.option.status() != FlagStatus::translated) return {};
      answer_.warnings.push_back(fmt::format("The ncu command leaves out {}.", given.option.typed));
      return "The ncu command leaves it out.";
    }
    if (flag.starts_with("--set ") || flag.starts_with("--section ")) scopes_used_.insert(scope_);
    ncu_[flag.substr(0, flag.find(' '))] = flag;
    return fmt::format("The ncu command has {}.", flag);
  }

  void add_ncu_metrics(const Translations& list) {
    if (lists_.empty()) {
      if (ncu_.contains("--set") || ncu_.contains("--section")) return;
      ncu_["--metrics"] = "--metrics gpu__time_duration.sum";
      note(
          "It is a timing request: no counters are involved. ncu times kernels alone, one at a "
          "time. NVIDIA's tool for copies and API calls is `nsys profile --stats=true`.");
      return;
    }
    if (names_come_later_) {
      ncu_["--metrics"] = fmt::format("--metrics \"$(counterbook translate --names{}{})\"",
                                      answer_.chip ? " --chip " + *answer_.chip : "", lists_);
      note("The ncu command has counterbook translate its names when it runs.");
    } else if (list.metrics.empty()) {
      note("None of the names can be collected, so the ncu command takes ncu's default set.");
      return;
    } else {
      ncu_["--metrics"] = fmt::format("--metrics {}", fmt::join(list.metrics, ","));
      if (!answer_.chip) note("No chip was given, so ncu gets the names that most chips use.");
    }
    note(
        "ncu prints the Perfworks metrics; each translation's expression turns them into nvprof's "
        "number. By default ncu also locks the clocks and flushes the caches.");
    if (list.runs > 1) note("Device-level metrics are mixed with others, which takes two runs.");
    note_empty_ratios();
  }

  void note_empty_ratios() {
    for (const auto& translation : answer_.translations) {
      const auto* formula = find_formula(translation.nvprof, translation.kind);
      if (formula == nullptr || formula->when_empty == 0) continue;
      note(
          fmt::format("Where a kernel gives {} nothing to count, ncu shows 0. nvprof printed {}{}.",
                      formula->name, formula->when_empty, formula->unit == "percent" ? "%" : ""));
    }
  }

  void add_ncu_filter() {
    if (!scope_.empty() && !scopes_used_.contains(scope_)) {
      note("--kernels limits only the metrics and events after it, and none follow the last one.");
    }
    if (scopes_used_.size() > 1) {
      answer_.warnings.emplace_back(
          "ncu has one kernel filter for all names, so its command collects all for every kernel.");
    } else if (!scopes_used_.empty() && !scopes_used_.begin()->empty()) {
      ncu_["--kernel"] = ncu_filter(*scopes_used_.begin());
    }
  }

  NvprofLine line_;
  RewrittenCommand answer_;
  std::string own_flags_;
  std::map<std::string, std::string> ncu_;  // by flag, because ncu refuses one that is repeated
  std::vector<std::string> metrics_;
  std::vector<std::string> events_;
  std::string lists_;  // all of them, as arguments of `counterbook translate`
  bool names_come_later_ = false;
  std::string scope_;  // the last --kernels
  std::set<std::string> scopes_used_;
};

}  // namespace

RewrittenCommand rewrite(Translator& translator, dropin::ToolCall& call,
                         const std::optional<std::string>& chip) {
  return Rewriter(call, chip).rewrite(translator.legacy_table());
}

}  // namespace counterbook::nvprof
