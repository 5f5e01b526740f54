// The process behind Python's `measure`. It stays, so that a block does not wait for the catalog
// and the driver. Each line of its input is a job's flags, as a JSON list. It answers with a line
// that says how to attach, unless the job ends first, and with one that is the job or a problem.
#include <algorithm>
#include <iostream>
#include <map>

#include "base/process/environment.hpp"
#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "profiler/jobs/job_store.hpp"
#include "profiler/jobs/problem_report.hpp"
#include "server/api/jobs/jobs.hpp"
#include "server/http/problem.hpp"

namespace counterbook::cli {

namespace {

namespace options = profiler::options;

// The other modes, NVTX and replay need to see a process from its start.
Command block_flags() {
  api::Description about = api::submit_job().about;
  std::erase_if(about.parameters, [](const Parameter& each) {
    const std::array not_taken{options::mode.name, options::ranges.name, options::replay.name,
                               options::cwd.name, options::env.name};
    return std::ranges::count(not_taken, each.name) > 0;
  });
  return {"measure", "", about.parameters, about.positionals, {}, false};
}

void measure_block(const std::string& line, std::map<std::string, api::Service>& services) {
  if (!variable(profiler::job_variable).empty()) {
    throw Error(Error::Kind::conflict, "already_profiled",
                "This process runs under counterbook already. Start it alone to measure blocks.");
  }
  Invocation invocation =
      read_flags(block_flags(), Json::parse(line).get<profiler::Words>()).value();
  invocation.given.emplace_back(options::mode.name, profiler::kernel_mode().name());
  api::Service& service =
      services.try_emplace(invocation.data_dir, invocation.data_dir).first->second;
  profiler::ProblemReport problems;
  service.attach({profiler::Streams::attached, [&](const profiler::Job& job) {
                    if (problems.has_news(job)) problems.print_warnings(job);
                  }});
  const auto submit = api::submit_job();
  const profiler::Job job = submit.run(service, {submit.about.parameters, invocation.given});
  problems.print_warnings(job);
  write_answer(api::whole_json(job));
}

int serve_blocks(Invocation& /*invocation*/) {
  std::map<std::string, api::Service> services;
  for (std::string line; std::getline(std::cin, line); std::fflush(stdout)) {
    try {
      measure_block(line, services);
    } catch (const std::exception& error) {
      std::puts(http::problem(error).body->c_str());
    }
  }
  return success;
}

}  // namespace

Command measure_command() {
  return {.name = "measure",
          .summary = "Run the jobs of Python's counterbook.measure, which starts this itself",
          .run = serve_blocks,
          .has_json = false};
}

}  // namespace counterbook::cli
