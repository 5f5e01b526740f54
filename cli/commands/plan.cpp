#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "server/api/operations.hpp"

namespace counterbook::cli {

namespace {

std::string counted(const Json& count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", shown(count), count == 1 ? one : many);
}

std::string passes(const Json& count) { return counted(count, "pass", "passes"); }

void print_plan(const Json& plan) {
  fmt::println("{} on {}, in mode {}: {}, {}", counted(plan["metrics"].size(), "metric", "metrics"),
               shown(plan["chip"]), shown(plan["mode"]), passes(plan["passes"]),
               counted(plan["raw_counters"].size(), "raw counter", "raw counters"));
  if (plan["runs"] > 1) fmt::println("The device-level metrics take a run of their own.");
  if (plan["mode"] == "sample" && plan["passes"] > 1) {
    fmt::println("Sampling allows one pass, so each group is a job of its own.");
  }
  if (const Json& costliest = plan["costliest"]; !costliest.is_null()) {
    const Json& saved = costliest["passes_saved"];
    fmt::println("{} costs most: {} alone. Leaving it out saves {}.", shown(costliest["metric"]),
                 passes(costliest["passes"]), saved > 0 ? passes(saved) : "none");
  }
  int number = 0;
  for (const Json& group : plan["groups"]) {
    const bool is_apart = plan["runs"] > 1 && group["scope"] == "device";
    fmt::println("\nGroup {}: {}{}", ++number, passes(group["passes"]),
                 is_apart ? ", device-level" : "");
    for (const Json& metric : group["metrics"]) fmt::println("  {}", shown(metric));
  }
}

}  // namespace

Command plan_command() { return command_for("plan", api::plan(), {"metrics"}, print_plan); }

}  // namespace counterbook::cli
