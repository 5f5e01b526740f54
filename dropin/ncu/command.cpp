#include "dropin/ncu/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/terminal/output_file.hpp"
#include "base/terminal/terminal.hpp"
#include "base/version.hpp"
#include "dropin/attended_run.hpp"
#include "dropin/ncu/job.hpp"
#include "profiler/workspace.hpp"

namespace counterbook::ncu {

namespace {

using namespace dropin;
using profiler::Job;

// What ncu would not have said goes to standard error, since scripts count the report's lines.
void say(std::string_view kind, std::string_view text) {
  for (const std::string_view line : pieces(text, "\n"))
    fmt::println(stderr, "=={}== {}", kind, printable(line));
}

void check_flags(const Arguments& arguments) {
  for (const Option& option : arguments.options) {
    const FlagReport report = option.report();
    if (report.status == FlagStatus::unknown) throw invalid_arguments(report.note);
    const std::string flag =
        joined(option.flag->name, option.flag->harmless.empty() ? "" : option.value);
    if (report.status == FlagStatus::refused)
      throw invalid_arguments(flag + " is not supported. " + report.note);
    if (report.status == FlagStatus::ignored)
      say("WARNING", flag + " has no effect. " + report.note);
  }
}

std::string capability_of(const profiler::Device& device) {
  const auto part = [&](const std::string& which) {
    const auto found = device.attributes.find("device__attribute_compute_capability_" + which);
    return found != device.attributes.end() ? found->second : 0;
  };
  return fmt::format("{}.{}", part("major"), part("minor"));
}

int status_of(const Job& job, std::FILE* log) {
  const bool has_nothing = failed_with(job, "nothing_measured");
  const bool our_failure = job.error && !has_nothing && !failed_with(job, "program_failed");
  const int status = job.exit_code.value_or(0);
  if (status != 0)
    fmt::println(log, "==ERROR== The application returned an error code ({}).", status);
  if (job.progress.rows == 0) fmt::println(log, "==WARNING== No kernels were profiled.");
  finish_writing(log);
  if (has_nothing || our_failure)
    say(our_failure ? "ERROR" : "WARNING", job.error->detail + '\n' + job.error->fix);
  if (job.signal) die_of(*job.signal);
  return status == 0 && (our_failure || !job.exit_code) ? failure : status;
}

int profile(const Arguments& arguments, const profiler::Words& command) {
  if (command.empty()) throw invalid_arguments("Name the program to profile.");
  profiler::JobRequest request = request_for(arguments);
  const std::string name = arguments.value_of("--log-file");
  const bool is_stream = name.empty() || name == "stdout" || name == "stderr";
  OutputFile file(is_stream ? std::nullopt : std::optional(expanded_name(name, getpid(), true)),
                  name == "stderr" ? stderr : stdout);

  profiler::Workspace workspace(profiler::data_dir_from({}));
  const profiler::Device device = workspace.profiler().device(request);
  const Values values = values_for(arguments, workspace.translator(), device);
  for (const std::string& warning : values.warnings) say("WARNING", warning);
  if (values.metrics.empty() && values.renamed.empty()) {
    throw Error(Error::Kind::unmet, "bad_names", "None of these values can be collected.");
  }
  request.set(profiler::options::command, command).set(profiler::options::metrics, values.metrics);
  request.set(profiler::options::expressions, values.renamed);

  std::FILE* log = nullptr;
  std::size_t announced = arguments.has("--quiet") ? SIZE_MAX : 0;
  const Job job = run_attended(workspace.profiler(), request, [&](const Job& latest) {
    if (log == nullptr) log = file.begin_report();
    for (; announced < latest.processes.size(); ++announced) {
      const auto& [pid, line, rank] = latest.processes[announced];
      fmt::println(log, "==PROF== Connected to process {} ({})", pid,
                   printable(line.substr(0, line.find(' '))));
      std::fflush(log);
    }
  });
  for (const profiler::Process& process : job.processes) {
    if (!arguments.has("--quiet"))
      fmt::println(log, "==PROF== Disconnected from process {}", process.pid);
  }

  Layout layout = layout_for(arguments);
  layout.sections = values.sections;
  if (layout.is_raw && !layout.summarises) {
    layout.facts = {
        {"device__attribute_display_name", {"", device.name}},
        {"profiler__replayer_passes", {"pass", std::to_string(job.passes.value_or(1))}}};
  }
  const auto notes = write_report(workspace.profiler().results(job.id), job.processes,
                                  capability_of(device), layout, sink_to(log));
  std::fflush(log);
  for (const auto* list : {&job.warnings, &notes}) {
    for (const std::string& warning : *list) say("WARNING", warning);
  }
  if (arguments.has("--export")) say("WARNING", "The values are kept as job " + job.id + '.');
  return status_of(job, log);
}

}  // namespace

int run_command(std::span<const std::string> words) try {
  const Arguments arguments(words);
  check_flags(arguments);
  if (arguments.has("--help")) {
    print_flags("ncu [options] [program] [program-arguments]", ncu_flags());
  } else if (arguments.has("--version")) {
    fmt::println("ncu: counterbook {}, which takes Nsight Compute's arguments", version());
  } else {
    const auto command = words.subspan(arguments.program);
    return profile(arguments, {command.begin(), command.end()});
  }
  return success;
} catch (const Error& error) {
  say("ERROR", error.what());
  return failure;
}

}  // namespace counterbook::ncu
