#pragma once

#include <vector>

#include "cli/command.hpp"

namespace counterbook::cli {

Command serve_command();
Command build_command();
Command chips_command();
Command search_command();
Command show_command();
Command plan_command();
Command compare_command();
Command translate_command();
Command resolve_command();
Command presets_command();
Command devices_command();
Command modes_command();
std::vector<Command> profile_commands();  // profile, and the modes that have their own
Command jobs_command();
Command job_command();
Command results_command();
Command explain_command();
Command roofline_command();
Command diff_command();
Command export_command();
Command import_command();
Command examples_command();
Command cancel_command();
Command remove_command();
Command prune_command();
Command mcp_command();
Command measure_command();
Command completion_command();

// In the order of the help.
std::vector<Command> all_commands();

}  // namespace counterbook::cli
