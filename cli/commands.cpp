#include "cli/commands.hpp"

#include "dropin/ncu/command.hpp"
#include "dropin/nvprof/command.hpp"

namespace counterbook::cli {

std::vector<Command> all_commands() {
  const Command nvprof{.name = "nvprof",
                       .summary = "Take nvprof's arguments, and print what it printed",
                       .run_words = nvprof::run_command};
  const Command ncu{.name = "ncu",
                    .summary = "Take Nsight Compute's arguments, and print its tables",
                    .run_words = ncu::run_command};
  std::vector all{serve_command(),   build_command(),     chips_command(),   search_command(),
                  show_command(),    translate_command(), resolve_command(), plan_command(),
                  compare_command(), presets_command(),   devices_command(), modes_command()};
  std::ranges::move(profile_commands(), std::back_inserter(all));
  all.insert(all.end(), {nvprof, ncu, jobs_command(), job_command(), results_command(),
                         explain_command(), roofline_command(), diff_command(), export_command(),
                         import_command(), examples_command(), cancel_command(), remove_command(),
                         prune_command(), mcp_command(), measure_command(), completion_command()});
  return all;
}

}  // namespace counterbook::cli
