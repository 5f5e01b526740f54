#include <fmt/format.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "base/process/deferred_stop.hpp"
#include "base/terminal/terminal.hpp"
#include "base/version.hpp"
#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "server/http/problem.hpp"

namespace counterbook::cli {

namespace {

void print_help(std::FILE* to, const std::vector<Command>& commands) {
  fmt::print(to,
             "NVIDIA GPU metrics: look them up, translate nvprof names, and profile programs.\n\n"
             "Usage: counterbook COMMAND [OPTIONS]\n\n");
  for (const Command& command : commands) {
    fmt::println(to, "  {:<12}{}", command.name, command.summary);
  }
  fmt::print(to, "\n`counterbook COMMAND --help` lists a command's options.\n");
}

// `counterbook --data-dir DIR chips` means `counterbook chips --data-dir DIR`.
void put_command_first(std::vector<std::string>& words) {
  if (words.empty() || !words.front().starts_with("--data-dir")) return;
  const std::ptrdiff_t skipped = words.front() == "--data-dir" ? 2 : 1;
  if (std::ssize(words) <= skipped) return;
  std::rotate(words.begin(), words.begin() + skipped, words.begin() + skipped + 1);
}

int dispatch(std::vector<std::string> words, Style& style) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) {
    print_help(stderr, commands);
    return wrong_usage;
  }
  put_command_first(words);
  if (words.size() == 2 && words.front() == "help") words = {words.back(), "--help"};
  const std::string& name = words.front();
  if (name == "--help" || name == "-h" || name == "help") {
    print_help(stdout, commands);
    return success;
  }
  if (name == "--version" || name == "-V") {
    fmt::println("counterbook {}", version());
    return success;
  }

  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    throw Error(Error::Kind::invalid, "wrong_usage",
                fmt::format("There is no command {}. `counterbook --help` lists them.",
                            quoted_excerpt(name)));
  }
  const auto rest = std::span(words).subspan(1);
  if (command->run_words != nullptr) return command->run_words(rest);
  // For an error in the flags themselves.
  const std::span flags(rest.begin(), std::ranges::find(rest, "--"));
  if (std::ranges::count(flags, "--json") > std::ranges::count(flags, "--csv")) style = Style::json;
  std::optional<Invocation> invocation = read_flags(*command, rest);
  if (!invocation) return success;
  style = invocation->style;
  return command->run(*invocation);
}

int report(const std::exception& problem, Style style) {
  if (style == Style::json) std::puts(http::problem(problem).body->c_str());
  print_note(problem.what());
  const auto* error = dynamic_cast<const Error*>(&problem);
  if (error == nullptr) return failure;
  for (const std::string& suggestion : error->suggestions()) {
    std::fputs(fmt::format("  try: {}\n", printable(suggestion)).c_str(), stderr);
  }
  return status_for(*error);
}

int run(std::span<char*> arguments) noexcept {
  std::signal(SIGCHLD, SIG_DFL);  // a caller that ignores it would hide how our children end
  DeferredStop::take_signals();
  Style style = Style::table;
  try {
    spdlog::set_default_logger(spdlog::stderr_logger_mt("counterbook"));
    spdlog::set_pattern("counterbook: %v");
    spdlog::set_level(spdlog::level::warn);
    std::vector<std::string> words(arguments.begin() + 1, arguments.end());
    // A link of either name stands in for that tool.
    const std::string name = std::filesystem::path(arguments.front()).filename();
    if (name == "nvprof" || name == "ncu") words.insert(words.begin(), name);
    const int status = dispatch(std::move(words), style);
    finish_writing(stdout);
    return status;
  } catch (const std::exception& problem) {
    return report(problem, style);
  }
}

}  // namespace

}  // namespace counterbook::cli

int main(int count, char** arguments) {
  return counterbook::cli::run({arguments, static_cast<std::size_t>(count)});
}
