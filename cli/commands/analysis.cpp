#include <fmt/ranges.h>

#include "base/process/scratch_dir.hpp"
#include "cli/commands.hpp"
#include "cli/import.hpp"
#include "cli/job_report.hpp"
#include "profiler/jobs/group.hpp"
#include "server/api/analysis/diff.hpp"
#include "server/api/analysis/findings.hpp"
#include "server/api/analysis/roofline.hpp"
#include "server/api/jobs/jobs.hpp"

namespace counterbook::cli {

namespace {

constexpr std::size_t most_kernels_listed = 12;
constexpr std::size_t most_kernels_explained = 5;
constexpr double least_share_explained = 0.02;

void print_findings(const std::string& title, const std::vector<analysis::Finding>& findings) {
  if (findings.empty()) return;
  fmt::println("\n{}", printable(title));
  for (const analysis::Finding& finding : findings) {
    print_field(finding.gain ? "up to " + percent_for_people(finding.gain, 100) : "found",
                printable(finding.text()));
  }
}

void print_explanation(const analysis::Findings& findings) {
  const std::span kernels(findings.kernels);
  const auto listed = kernels.first(std::min(kernels.size(), most_kernels_listed));
  Table table({">share", ">time", ">launches", "bound", ">of roof", "kernel"});
  for (const analysis::KernelFindings& kernel : listed) {
    const std::string range = kernel.range.empty() ? "" : " in " + kernel.range;
    table.add({percent_for_people(kernel.share, 100),
               quantity_for_people(kernel.duration, "nanosecond"), shown(kernel.launches),
               shown(kernel.bound), percent_for_people(kernel.pct_of_roof),
               printable(kernel.short_name + range)});
  }
  table.print();
  if (kernels.size() > listed.size()) {
    fmt::println("{} shorter kernels are left out. --json has all.",
                 kernels.size() - listed.size());
  }
  print_findings("The program", findings.program);
  std::size_t explained = 0;
  for (const analysis::KernelFindings& kernel : listed) {
    if (kernel.findings.empty() || kernel.share.value_or(1) < least_share_explained) continue;
    if (explained++ < most_kernels_explained) print_findings(kernel.short_name, kernel.findings);
  }
  if (findings.unchecked.empty()) return;
  fmt::print("\n");
  print_field("not checked",
              fmt::format("{}. `counterbook explain -- PROGRAM` collects their values.",
                          fmt::join(findings.unchecked, ", ")));
}

bool is_job_id(const std::string& word) {
  return word.find_first_not_of("0123456789") == word.npos || profiler::is_group(word);
}

int explain(Invocation& invocation) {
  api::Service service(invocation.data_dir);
  std::string id = invocation.take("id").value_or("");
  if (id.empty() ? !invocation.has("command") : !invocation.given.empty() || !is_job_id(id)) {
    throw invalid_arguments("Give a job's id alone, or -- and then a program.");
  }
  int status = success;
  if (id.empty()) {
    invocation.given.emplace_back(profiler::options::mode.name, "explain");
    if (!invocation.has("once") && !profiler::rank_in_environment()) {
      print_note(
          "The program runs twice: to time it, and to read its counters. --once runs it once.");
    }
    const profiler::Job job = run_for_report(service, invocation);
    if (job.progress.collected == 0 && invocation.style == Style::table) return failure;
    if (job.state != profiler::JobState::succeeded) status = failure;
    id = job.id;
  }
  const auto operation = api::get_findings();
  const api::Arguments arguments(operation.about.parameters, {{"id", id}});
  const analysis::Findings findings = operation.run(service, arguments);
  if (invocation.style == Style::table) {
    print_explanation(findings);
    return status;
  }
  JsonWriter json;
  json.object([&] {
    json("job", api::get_job().run(service, arguments));
    json("findings", findings);
  });
  write_answer({.text = std::make_shared<const std::string>(json.take())});
  return status;
}

std::string change_text(const analysis::ValueChange& value) {
  if (!value.change) return value.a && value.b ? "from 0" : "-";
  return *value.change >= 1 ? fmt::format("{:.2f}x", 1 + *value.change)
                            : fmt::format("{:+.1f}%", 100 * *value.change);
}

void print_diff(const analysis::Diff& diff) {
  UniqueNames cautions;
  for (const analysis::KernelChange& kernel : diff.kernels) {
    fmt::println("{}, launches {} and {}", printable(kernel.short_name), kernel.launches_a,
                 kernel.launches_b);
    Table table({"value", ">A", ">B", ">change", "verdict"});
    for (const analysis::ValueChange& value : kernel.values) {
      std::string label = printable(value.column) + (value.is_mean ? " (mean)" : "");
      if (!value.caution.empty()) {
        cautions.add(value.caution);
        const auto& all = cautions.list();
        label += fmt::format(" [{}]", std::ranges::find(all, value.caution) - all.begin() + 1);
      }
      const auto text = [&](std::optional<double> number) {
        return quantity_for_people(number, value.unit) +
               (number && value.unit == "percent" ? "%" : "");
      };
      table.add({label, text(value.a), text(value.b), change_text(value), shown(value.verdict)});
    }
    table.print(stdout, "  ");
    fmt::print("\n");
  }
  for (int number = 0; const std::string& caution : cautions.list()) {
    print_field(fmt::format("[{}]", ++number), caution);
  }
  print_field("only in A", first_few(diff.only_in_a));
  print_field("only in B", first_few(diff.only_in_b));
  for (const std::string& warning : diff.warnings) print_field("warning", warning);
  for (const std::string& failure : diff.failures) print_field("failed", failure);
}

// A file is imported into a folder that lasts only as long as the comparison.
class Compared {
 public:
  Compared(const std::filesystem::path& data_dir, const std::string& name) {
    if (is_job_id(name)) {
      results_ = api::Service(data_dir).profiler().results(name);
      return;
    }
    api::Service service(scratch_.emplace().path());
    const auto jobs = import_path(service, name);
    if (jobs.size() > 1) {
      throw invalid_arguments(
          fmt::format("{} holds {} jobs. Import it, and give the id of one.", name, jobs.size()));
    }
    results_ = service.profiler().results(jobs.front().id);
  }

  const results::JobResults& results() const { return results_; }

 private:
  std::optional<ScratchDir> scratch_;
  results::JobResults results_;
};

int diff(Invocation& invocation) {
  const api::Arguments arguments(api::diff_jobs().about.parameters, invocation.given);
  const Compared a(invocation.data_dir, *arguments.text("a"));
  const Compared b(invocation.data_dir, *arguments.text("b"));
  const analysis::Diff diff =
      analysis::diff(a.results(), b.results(), api::diff_request(arguments));
  invocation.style == Style::json ? write_answer(api::whole_json(diff)) : print_diff(diff);
  return diff.failures.empty() ? success : failure;
}

Command run_by(const api::Description& about, int (*run)(Invocation&)) {
  return {about.command, about.summary, about.parameters, about.positionals, run};
}

}  // namespace

Command explain_command() {
  namespace options = profiler::options;
  Command command{api::get_findings().about.command,
                  "Say what bounds the kernels of a program or of a job, why, and what to try",
                  api::get_findings().about.parameters,
                  {"id", std::string(options::command.name)},
                  explain};
  for (const auto& option :
       options::all_of({profiler::mode_named("explain").options, options::of_every_mode()})) {
    command.parameters.push_back(option.parameter);
  }
  return command;
}
Command roofline_command() {
  return command_for(api::get_roofline(), [](const api::Roofline& roofline) {
    print_roofline(stdout, roofline.kernels);
  });
}
Command diff_command() { return run_by(api::diff_jobs().about, diff); }

}  // namespace counterbook::cli
