#include "dropin/ncu/rewriter.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.hpp"
#include "dropin/ncu/arguments.hpp"
#include "dropin/ncu/job.hpp"
#include "translator/formulas/formulas.hpp"
#include "translator/name_list.hpp"
#include "translator/names/resolver.hpp"

namespace counterbook::ncu {

namespace {

using namespace dropin;
using translator::Resolution;
using translator::Resolved;

Arguments arguments_of(const ToolCall& call) {
  std::vector<std::string> words;
  words.reserve(call.words().size());
  for (const ShellToken& word : call.words()) words.push_back(word.value);
  return Arguments(words);
}

std::string metrics_flag(const UniqueNames& names) {
  if (names.list().empty()) return {};
  return " --metrics " + shell_quoted(fmt::to_string(fmt::join(names.list(), ",")));
}

class Rewriter {
 public:
  Rewriter(translator::Translator& translator, const std::optional<std::string>& chip)
      : translator_(translator),
        chip_(chip ? *chip : translator::fullest_chip(translator.catalog()).chip),
        answer_{.chip = chip} {}

  RewrittenCommand rewrite(ToolCall& call) && {
    Arguments arguments = arguments_of(call);
    while (arguments.program == call.words().size() && call.join_next_line())
      arguments = arguments_of(call);
    answer_.notes = call.notes(arguments.program);
    if (!answer_.chip)
      answer_.notes.push_back("No chip was given, so the names are for " + chip_ + '.');
    for (const Option& option : arguments.options) take(option, call.words());
    const auto expands = [&](const Option& each) { return call.words()[each.last_word].expands; };
    if (std::ranges::none_of(arguments.options, expands)) {
      answer_.warn_if_refused([&] { request_for(arguments); });
    }
    if (!arguments.has("--metrics") && !arguments.has("--set") && !arguments.has("--section")) {
      take_name("set:basic");
    }
    if (arguments.value_of("--clock-control") != "none") {
      warn("ncu locks the clocks, and counterbook never does, so their times can differ.");
    }
    if (answer_.chip && !counters_.list().empty()) {
      answer_.passes = translator_.catalog().passes(chip_, counters_.list());
    }
    const std::string rest = call.from(arguments.program);
    answer_.ncu_command = call.before() + "ncu" + ncu_flags_ + rest;
    answer_.counterbook_command = call.before() + "counterbook ncu" + own_flags_ + rest;
    return std::move(answer_);
  }

 private:
  struct Names {
    UniqueNames own;
    UniqueNames of_ncu;
  };

  void warn(std::string text) { answer_.warnings.push_back(std::move(text)); }

  void take(const Option& option, const std::vector<ShellToken>& words) {
    const bool expands = words[option.last_word].expands;
    const FlagReport& report = answer_.flags.emplace_back(option.report(!expands));
    if (report.status == FlagStatus::unknown) return;
    if (option.is("--metrics") && !expands) {
      take_metrics(option.value);
      return;
    }
    std::string whole;
    for (auto at = option.first_word; at <= option.last_word; ++at)
      whole.append(" ").append(words[at].text);
    ncu_flags_ += whole;
    if (report.status == FlagStatus::translated) own_flags_ += whole;
    if (option.is("--export"))
      warn("The counterbook command leaves out " + option.typed + ". " + report.note);
    if (!expands && (option.is("--set") || option.is("--section"))) {
      take_name(option.flag->name.substr(2) + ':' + option.value);
    }
  }

  void take_metrics(const std::string& list) {
    Names all;
    for (const std::string& name : translator::split_list({list})) {
      const Names its = take_name(name);
      all.own.add_all(its.own.list());
      all.of_ncu.add_all(its.of_ncu.list());
    }
    if (all.own.list().empty()) warn("A command with none of the names takes ncu's default set.");
    own_flags_ += metrics_flag(all.own);
    ncu_flags_ += metrics_flag(all.of_ncu);
  }

  Names take_name(const std::string& name) {
    Names names;
    Resolution found = translator_.resolve(chip_, {name}).front();
    if (found.modes.empty() && found.fixed != name) {
      warn(fmt::format("{} calls {} {}.", chip_, name, found.fixed));
      found = translator_.resolve(chip_, {found.fixed}).front();
    }
    const bool is_ncu_own =
        found.status == Resolved::not_a_counter && !found.reason.starts_with("It is a DCGM");
    if (is_ncu_own) names.of_ncu.add(found.input);
    if (found.modes.empty()) {
      warn(joined(fmt::format("{} out {}. {}",
                              is_ncu_own ? "The counterbook command leaves" : "Both commands leave",
                              name, found.reason),
                  found.suggestions.empty() ? "" : "Try " + found.suggestions.front() + '.'));
      return names;
    }
    if (found.modes.front().list == catalog::List::range) {
      names.own.add(found.input);
      counters_.add_all(found.metrics);
    } else {
      warn(fmt::format("The counterbook command leaves out {}, which takes a job of mode {}.", name,
                       found.modes.front().name));
    }
    if (found.reason.find("Left out:") != std::string::npos) warn(name + ": " + found.reason);
    if (!is_ncu_own) names.of_ncu.add_all(ncu_names_for(found));
    return names;
  }

  std::vector<std::string> ncu_names_for(const Resolution& found) {
    static const RE2 prefixed("(regex|breakdown|pmsampling|section|set):.*");
    const std::string& name = found.input;
    if (translator::find_formula(name) != nullptr) {
      answer_.translations.push_back(translator_.translate({name}, {}, chip_).translations.front());
      warn(fmt::format("{} is nvprof's name. ncu prints the metrics of its expression.", name));
      return found.metrics;
    }
    const bool is_base = found.metrics.size() == 1 &&
                         found.metrics.front().starts_with(name + '.') &&
                         name.find('.') == name.npos;
    return is_base || RE2::FullMatch(name, prefixed) ? std::vector{name} : found.metrics;
  }

  translator::Translator& translator_;
  std::string chip_;
  RewrittenCommand answer_;
  UniqueNames counters_;
  std::string own_flags_;
  std::string ncu_flags_;
};

}  // namespace

RewrittenCommand rewrite(translator::Translator& translator, ToolCall& call,
                         const std::optional<std::string>& chip) {
  return Rewriter(translator, chip).rewrite(call);
}

}  // namespace counterbook::ncu
