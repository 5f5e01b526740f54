#include <chrono>

#include "cli/commands.hpp"
#include "cli/job_report.hpp"
#include "profiler/jobs/problem_report.hpp"
#include "server/api/jobs/jobs.hpp"
#include "server/api/jobs/results.hpp"

namespace counterbook::cli {

namespace {

using profiler::Job;

std::string progress_text(const Job& job) {
  if (job.state == profiler::JobState::queued) return "Waiting for the GPU";
  const profiler::Progress& progress = job.progress;
  const std::string run =
      progress.runs > 1 ? fmt::format(", run {} of {}", progress.run, progress.runs) : "";
  return fmt::format("Profiling{}: {} of {} collected", run, progress.collected, progress.rows);
}

// Empty until the launches so far show that the job is slow.
std::string advice_on_speed(const Job& job, std::chrono::duration<double> since_first_row) {
  const auto faster_way = profiler::mode_of(job.request).faster_way;
  if (faster_way == nullptr || since_first_row.count() < 2 || job.progress.rows < 20) return {};
  const std::string way = faster_way(job.request, job.passes.value_or(1));
  const double each_ms = 1e3 * since_first_row.count() / static_cast<double>(job.progress.rows);
  return way.empty() ? way : fmt::format("A launch is taking {:.1f} ms. {}", each_ms, way);
}

Job run_with_progress(api::Service& service, const api::Arguments& request,
                      profiler::Streams streams, std::optional<RowFollower>& follower,
                      profiler::ProblemReport& problems) {
  using Clock = std::chrono::steady_clock;
  const auto quiet_until = Clock::now() + std::chrono::seconds(2);
  ProgressLine line;
  auto first_row_at = Clock::now();
  bool has_advised = false;
  const auto on_progress = [&](const Job& job) {
    if (job.progress.rows == 0) first_row_at = Clock::now();
    if (const auto advice = advice_on_speed(job, Clock::now() - first_row_at);
        !advice.empty() && !job.finished() && !std::exchange(has_advised, true)) {
      line.show("");
      print_note(advice);
    }
    if (Clock::now() > quiet_until && problems.has_news(job)) {
      line.show("");
      problems.print_warnings(job);
    }
    if (follower && job.progress.rows > 0) {
      line.show("");
      follower->print_news(job);
    } else if (Clock::now() > quiet_until) {
      line.show(progress_text(job));
    }
  };
  service.attach({streams, on_progress});
  return api::submit_job().run(service, request);
}

profiler::Streams streams_for(bool report_needs_stdout) {
  return report_needs_stdout ? profiler::Streams::shown_on_standard_error
                             : profiler::Streams::shown;
}

int profile(Invocation& invocation) {
  TextPairs of_view;
  for (const Parameter& each : api::view_parameters()) {
    of_view.emplace_back(each.name, invocation.take(each.name).value_or(""));
  }
  const api::Arguments view(api::view_parameters(), of_view);
  const std::optional<std::string> path = invocation.take_output();
  const api::Arguments request(api::submit_job().about.parameters, invocation.given);
  // Where the mode is named, a wrong grouping costs no run.
  const auto mode = request.text("mode");
  const bool is_timeline =
      mode && profiler::mode_named(*mode).grouping(view.text("by").value_or("")).table.is_timeline;
  OutputFile output(path, stdout);

  api::Service service(invocation.data_dir);
  std::optional<RowFollower> follower;
  if (is_timeline && invocation.style != Style::json && !view.has("sort") && !view.has("top")) {
    follower.emplace(service, output, invocation.style);
  }
  profiler::ProblemReport problems;
  const Job job = run_with_progress(
      service, request, streams_for(invocation.style != Style::table && !path), follower, problems);
  try {
    follower ? follower->finish(job)
             : report_results(output.begin_report(), service, job, view, invocation.style);
  } catch (const Error&) {
    problems.finish(job);
    print_note(fmt::format("The job is kept: counterbook results {}", job.id));
    throw;
  }
  problems.finish(job);
  return job.state == profiler::JobState::succeeded ? success : failure;
}

Command with_report_flags(Command command, bool has_groupings) {
  for (const Parameter& each : api::view_parameters()) {
    if (has_groupings || each.name != "by") command.parameters.push_back(each);
  }
  command.parameters.push_back(api::format_parameter({}, {}));
  command.parameters.push_back(
      {.name = "output", .help = "A file for the report.", .short_flag = "-o"});
  return command;
}

Command own_command(const profiler::Mode& mode, api::Description about) {
  std::erase_if(about.parameters, [&](const Parameter& each) {
    const bool is_taken = mode.takes(each.type == Parameter::Type::file ? "metrics" : each.name);
    return each.name == profiler::options::mode.name || !is_taken;
  });
  const auto run = [&mode](Invocation& invocation) {
    invocation.given.emplace_back(profiler::options::mode.name, mode.name());
    return profile(invocation);
  };
  return with_report_flags({std::string(mode.name()), std::string(mode.summary), about.parameters,
                            about.positionals, run},
                           mode.groupings.size() > 1);
}

}  // namespace

Job run_for_report(api::Service& service, const Invocation& invocation) {
  const api::Arguments request(api::submit_job().about.parameters, invocation.given);
  std::optional<RowFollower> none;
  profiler::ProblemReport problems;
  Job job = run_with_progress(service, request, streams_for(invocation.style != Style::table), none,
                              problems);
  problems.finish(job);
  return job;
}

std::vector<Command> profile_commands() {
  const api::Description about = api::submit_job().about;
  std::vector commands{with_report_flags(
      {about.command, about.summary, about.parameters, about.positionals, profile}, true)};
  for (const profiler::Mode& mode : profiler::all_modes()) {
    if (mode.has_own_command) commands.push_back(own_command(mode, about));
  }
  return commands;
}

}  // namespace counterbook::cli
