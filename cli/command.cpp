#include "cli/command.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cli/terminal.hpp"

namespace counterbook::cli {

namespace {

namespace fs = std::filesystem;

const api::Parameter* chip_parameter_of(const api::Operation& operation) {
  const auto found = std::ranges::find(operation.parameters, "chip", &api::Parameter::name);
  return found == operation.parameters.end() ? nullptr : &*found;
}

void choose_chip(const api::Parameter& chip, Invocation& invocation) {
  if (invocation.take("any_chip") == "true" || invocation.has("chip")) return;
  const profiler::Machine machine = profiler::probe_machine({}, profiler::Probe::quick);
  if (!machine.devices.empty() && !machine.devices.front().chip.empty()) {
    invocation.given.emplace_back("chip", machine.devices.front().chip);
  } else if (chip.required) {
    throw api::invalid_arguments(
        "This machine has no GPU to take the chip from. Name one, as in --chip H100; "
        "`counterbook chips` lists them.");
  }
}

Json parsed(const api::Answer& answer) {
  std::string text = *answer.text;
  for (std::string piece; answer.more && !(piece = answer.more()).empty();) text += piece;
  return Json::parse(text);
}

std::optional<fs::path> variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace

std::optional<std::string> Invocation::take(const std::string& name) {
  std::optional<std::string> value;
  for (const auto& [key, text] : given) {
    if (key == name) value = text;
  }
  std::erase_if(given, [&name](const auto& pair) { return pair.first == name; });
  return value;
}

bool Invocation::has(const std::string& name) const {
  return std::ranges::any_of(given, [&name](const auto& pair) { return pair.first == name; });
}

Command command_for(const std::string& name, const api::Operation& operation,
                    const std::vector<std::string>& positionals, Printer print) {
  Command command{.name = name,
                  .summary = operation.summary,
                  .parameters = operation.parameters,
                  .positionals = positionals};
  if (const auto* chip = chip_parameter_of(operation); chip != nullptr && !chip->required) {
    command.parameters.push_back({.name = "any_chip",
                                  .type = api::Parameter::Type::boolean,
                                  .help = "Answer for every chip, not the local GPU's."});
  }
  command.run = [operation, print](Invocation& invocation) {
    api::Service service(invocation.data_dir);
    if (const auto* chip = chip_parameter_of(operation)) choose_chip(*chip, invocation);
    if (invocation.style == Style::csv) invocation.given.emplace_back("format", "csv");
    const api::Answer answer = service.call(operation, {operation.parameters, invocation.given});
    if (!answer.text) return success;
    if (invocation.style == Style::table) {
      print(parsed(answer));
    } else if (invocation.style == Style::json && isatty(STDOUT_FILENO) != 0) {
      fmt::println("{}", to_text(parsed(answer), 2));
    } else {
      write_answer(stdout, answer);
    }
    return success;
  };
  return command;
}

fs::path data_dir_from(const std::string& flag) {
  if (!flag.empty()) return fs::absolute(flag);
  if (const auto folder = variable("COUNTERBOOK_DATA_DIR")) return fs::absolute(*folder);
  if (const auto folder = variable("XDG_DATA_HOME"); folder && folder->is_absolute()) {
    return *folder / "counterbook";
  }
  if (const auto home = variable("HOME")) return *home / ".local/share/counterbook";
  throw api::invalid_arguments("HOME is not set. Name a folder for counterbook with --data-dir.");
}

}  // namespace counterbook::cli
