#include "server/api/jobs/files.hpp"

#include "base/terminal/output_file.hpp"
#include "cli/commands.hpp"
#include "cli/import.hpp"

namespace counterbook::cli {

namespace {

int export_job(Invocation& invocation) {
  const std::optional<std::string> path = invocation.take_output();
  api::Service service(invocation.data_dir);
  const auto operation = api::export_job();
  const api::JobFile file = operation.run(service, {operation.about.parameters, invocation.given});
  OutputFile output(path, stdout);
  file.write(sink_to(output.begin_report()));
  finish_writing(output.stream());
  return success;
}

int import_jobs(Invocation& invocation) {
  if (invocation.given.empty()) throw invalid_arguments("Name the files to import.");
  api::Service service(invocation.data_dir);
  api::Imported all;
  Table table({">id", "mode", ">rows", "file"});
  int status = success;
  for (const auto& [parameter, path] : invocation.given) {
    try {
      for (profiler::Job& job : import_path(service, path)) {
        table.add({job.id, job.request.get(profiler::options::mode), shown(job.progress.rows),
                   printable(path)});
        all.jobs.push_back(std::move(job));
      }
    } catch (const Error& error) {
      if (invocation.given.size() == 1) throw;
      print_note(error.what());
      status = failure;
    }
  }
  invocation.style == Style::json ? write_answer(api::whole_json(all)) : table.print();
  return status;
}

}  // namespace

Command export_command() {
  api::Description about = api::export_job().about;
  about.parameters.push_back(
      {.name = "output", .help = "The file. The default is standard output.", .short_flag = "-o"});
  return {about.command, about.summary, about.parameters, about.positionals, export_job, false};
}

Command import_command() {
  const api::Description about = api::import_jobs().about;
  const Parameter files{
      .name = "files", .type = Parameter::Type::names, .help = about.parameters.front().help};
  return {about.command, about.summary, {files}, {files.name}, import_jobs};
}

}  // namespace counterbook::cli
