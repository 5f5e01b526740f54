#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "dropin/nvprof/flags.hpp"
#include "translator/formulas/formulas.hpp"

namespace counterbook::cli {

namespace {

using Words = std::vector<std::string>;

// Each shell only passes the line on, so the candidates are worked out in one place.
constexpr std::string_view bash_script = R"(_counterbook() {
  mapfile -t COMPREPLY < <(counterbook completion --line "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}
complete -o default -F _counterbook counterbook
)";

constexpr std::string_view zsh_script = R"sh(_counterbook() {
  local -a found
  found=(${(f)"$(counterbook completion --line "${(j: :)words[1,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _counterbook counterbook
)sh";

constexpr std::string_view fish_script =
    "complete -c counterbook -a '(counterbook completion --line (commandline -cp) 2>/dev/null)'\n";

std::vector<Parameter> completion_parameters() {
  return {{.name = "shell", .help = "bash, zsh or fish.", .choices = {"bash", "zsh", "fish"}},
          {.name = "line", .help = "Print the words that could end this command line."}};
}

// The words of a line that has been typed up to the cursor.
class Line {
 public:
  Line(const std::string& text, const std::filesystem::path& data_dir) : service_(data_dir) {
    for (const std::string_view word : pieces(text, " \t")) before_.emplace_back(word);
    if (text.ends_with(' ') || before_.empty()) return;
    partial_ = before_.back();
    before_.pop_back();
  }

  void print_candidates() {
    // Only the last name of a list is completed.
    const std::string done = partial_.substr(0, partial_.rfind(',') + 1);
    for (const std::string& word : candidates()) {
      if ((done + word).starts_with(partial_)) fmt::println("{}{}", done, word);
    }
  }

 private:
  Words candidates() {
    const std::vector<Command> commands = all_commands();
    Words names;
    for (const Command& command : commands) names.push_back(command.name);
    if (before_.size() < 2) return names;
    const auto command = std::ranges::find(commands, before_[1], &Command::name);
    if (command == commands.end() || std::ranges::count(before_, "--") > 0) return {};
    return command->name == "nvprof" ? for_nvprof() : for_command(*command);
  }

  Words for_nvprof() {
    Words flags;
    for (const dropin::Flag& flag : nvprof::nvprof_flags()) {
      if (before_.back() == flag.name || before_.back() == flag.short_name) {
        if (flag.name == "--metrics") return legacy_names(translator::LegacyKind::metric);
        if (flag.name == "--events") return legacy_names(translator::LegacyKind::event);
        if (flag.takes_value) return flag.choices;
      }
      if (flag.status == nvprof::FlagStatus::translated) flags.push_back(flag.name);
    }
    return partial_.starts_with('-') ? flags : Words();
  }

  Words for_command(const Command& command) {
    Words flags = {"--help", "--data-dir"};
    if (command.has_json) flags.emplace_back("--json");
    const Parameter* positional = nullptr;
    for (const Parameter& parameter : command.parameters) {
      const auto is_this = [&](const std::string& name) {
        return name == parameter.name || name == parameter.name + "...";
      };
      if (std::ranges::any_of(command.positionals, is_this)) {
        // The first that is still to come, else the last.
        const auto place =
            std::ranges::find_if(command.positionals, is_this) - command.positionals.begin();
        if (place + 2 <= std::ssize(before_)) positional = &parameter;
        continue;
      }
      flags.push_back(parameter.long_flag());
      const bool is_switch = parameter.type == Parameter::Type::boolean || flags.back() == "--csv";
      if (!is_switch &&
          (before_.back() == flags.back() || before_.back() == parameter.short_flag)) {
        return values_of(parameter);
      }
    }
    if (partial_.starts_with('-')) return flags;
    return positional != nullptr && before_.back() != "--data-dir" ? values_of(*positional)
                                                                   : Words();
  }

  Words values_of(const Parameter& parameter) {
    const std::string& name = parameter.name;
    if (name == "chip" || name == "from" || name == "to") return service_.catalog().chip_names();
    if (name == "event") return legacy_names(translator::LegacyKind::event);
    if (name == "nvprof") return legacy_names(translator::LegacyKind::metric);
    if (name != "metrics" && name != "name" && name != "perfworks") return parameter.choices;

    const bool is_list = parameter.type == Parameter::Type::names;
    Words names = is_list ? legacy_names(translator::LegacyKind::metric) : Words();
    for (const std::string_view base : service_.catalog().base_names(chip()))
      names.emplace_back(base);
    return names;
  }

  // Asking the driver for the local GPU would take a second. Most names are on every chip.
  std::string chip() {
    const auto flag = std::ranges::find(before_, "--chip");
    return service_.catalog().chip_named(before_.end() - flag > 1 ? flag[1] : "GH100");
  }

  static Words legacy_names(translator::LegacyKind kind) {
    Words names;
    for (const translator::Formula& formula : translator::formulas()) {
      if (formula.kind == kind) names.push_back(formula.name);
    }
    return names;
  }

  api::Service service_;
  Words before_;
  std::string partial_;
};

int complete(Invocation& invocation) {
  const api::Arguments arguments(completion_parameters(), invocation.given);
  const std::optional<std::string> shell = arguments.text("shell");
  if (const auto line = arguments.text("line")) {
    Line(*line, invocation.data_dir).print_candidates();
  } else if (shell) {
    fmt::print("{}", shell == "bash" ? bash_script : shell == "zsh" ? zsh_script : fish_script);
  } else {
    throw invalid_arguments("Name a shell: bash, zsh or fish.");
  }
  return success;
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .summary = "Print a script that teaches a shell to complete these commands",
          .parameters = completion_parameters(),
          .positionals = {"shell"},
          .run = complete,
          .has_json = false};
}

}  // namespace counterbook::cli
