#include <fmt/ranges.h>

#include "base/terminal/terminal.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "server/api/names/translate.hpp"

namespace counterbook::cli {

namespace {

using translator::Translation;
using translator::Translations;

void print_translation(const Translation& translation) {
  fmt::println("{}{}: {}", translation.kind == translator::LegacyKind::event ? "event:" : "",
               printable(translation.nvprof), name_of(translation.status));
  print_field("expression", translation.expression);
  print_field("unit", translation.unit);
  print_field("meaning", translation.meaning);
  print_field("passes", translation.passes);
  print_field("evidence", translation.evidence);
  print_field("note", translation.note);
  if (const auto& published = translation.published) {
    print_field("NVIDIA gives", published->expression);
    print_field("", published->difference);
  }
  print_field("try", translation.suggestions);
  if (translation.variants.size() < 2) return;
  for (const translator::Variant& variant : translation.variants) {
    print_field("on", variant.chips);
    if (variant.expression.empty()) {
      print_field("", variant.status);
    } else if (variant.expression != translation.expression) {
      print_field("", fmt::format("{} ({})", variant.expression, name_of(variant.status)));
    } else {
      print_field("", "as above");
    }
  }
}

void print_translations(const Translations& list) {
  for (const Translation& translation : list.translations) {
    print_translation(translation);
    fmt::print("\n");
  }
  if (list.translations.empty()) fmt::println("No nvprof name fits.");
  print_field("chip", list.chip);
  print_field("passes", list.passes);
  if (list.runs > 1) print_field("runs", list.runs);
  // On one line, to be pasted.
  if (!list.ncu_command.empty()) fmt::println("{}", printable(list.ncu_command));
}

void print_names(const Translations& list) {
  for (const Translation& translation : list.translations) {
    if (!translation.metrics.empty()) continue;
    print_note(
        fmt::format("{} is left out. {}", printable(translation.nvprof), shown(translation.note)));
  }
  fmt::println("{}", fmt::join(list.metrics, ","));
}

// The user's line may span several, and a pasted command has to keep them, and its tabs.
void print_command(const std::string& command) {
  for (const std::string_view line : pieces(command, "\n")) {
    std::vector<std::string> between_tabs;
    for (const auto piece : std::views::split(line, '\t')) {
      between_tabs.push_back(printable({piece.begin(), piece.end()}));
    }
    fmt::println("{}", fmt::join(between_tabs, "\t"));
  }
  fmt::print("\n");
}

void print_rewritten(const dropin::RewrittenCommand& command) {
  print_command(command.counterbook_command);
  print_command(command.ncu_command);
  print_field("passes", command.passes);
  for (const std::string& warning : command.warnings) print_field("warning", warning);
  for (const std::string& note : command.notes) {
    if (std::ranges::count(command.warnings, note) == 0) print_field("note", note);
  }
  for (const dropin::FlagReport& flag : command.flags) {
    print_field(name_of(flag.status), fmt::format("{}: {}", flag.flag, flag.note));
  }
  for (const Translation& translation : command.translations) {
    fmt::print("\n");
    print_translation(translation);
  }
}

}  // namespace

Command translate_command() {
  const Command rewrite = command_for(api::rewrite_command(), print_rewritten);
  const Command names = command_for(api::translate(), print_names);
  Command command = command_for(api::translate(), print_translations);
  command.parameters.insert(
      command.parameters.end(),
      {{.name = "names",
        .type = Parameter::Type::boolean,
        .help = "Print only the Perfworks names, as ncu's --metrics takes them."},
       {.name = "command", .help = "Rewrite this line of nvprof or ncu instead. Quote it."}});
  command.run = [rewrite, names, translate = command.run](Invocation& invocation) {
    if (invocation.has("command")) {
      if (invocation.has("nvprof"))
        throw invalid_arguments("--command takes the whole line as one word. Put it in quotes.");
      return rewrite.run(invocation);
    }
    return invocation.take("names") == "true" ? names.run(invocation) : translate(invocation);
  };
  return command;
}

}  // namespace counterbook::cli
