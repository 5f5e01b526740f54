#include "server/api/catalog/plan.hpp"
#include "cli/commands.hpp"

namespace counterbook::cli {

namespace {

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string passes(int count) { return counted(count, "pass", "passes"); }

void print_plan(const api::PassPlan& plan) {
  fmt::println("{} on {}, in mode {}: {}, {}", counted(plan.metrics.size(), "metric", "metrics"),
               plan.chip, plan.mode.name, passes(plan.passes),
               counted(plan.raw_counters.size(), "raw counter", "raw counters"));
  if (plan.runs > 1) fmt::println("The device-level metrics take a run of their own.");
  if (plan.mode.list == catalog::List::sample && plan.passes > 1) {
    fmt::println("Sampling allows one pass, so each group is a job of its own.");
  }
  if (const auto& costliest = plan.costliest) {
    const int saved = costliest->passes_saved;
    fmt::println("{} costs most: {} alone. Leaving it out saves {}.", printable(costliest->name),
                 passes(costliest->passes), saved > 0 ? passes(saved) : "none");
  }
  print_field("note", plan.note());
  for (const translator::Resolution& name : plan.left_out) {
    print_field("left out", fmt::format("{}: {}", name.input, name.reason));
  }
  if (!plan.costs.empty()) {
    fmt::print("\n");
    Table table({"way", ">ms a launch", "note"});
    for (const profiler::Cost& cost : plan.costs) {
      table.add({cost.flags, fmt::format("{:.3g}", cost.ms_per_launch), cost.note});
    }
    table.print();
  }
  int number = 0;
  for (const catalog::PassGroup& group : plan.groups) {
    const bool is_apart = plan.runs > 1 && group.scope == catalog::Scope::device;
    fmt::println("\nGroup {}: {}{}", ++number, passes(group.passes),
                 is_apart ? ", device-level" : "");
    for (const std::string& metric : group.metrics) fmt::println("  {}", metric);
  }
}

}  // namespace

Command plan_command() { return command_for(api::plan(), print_plan); }

}  // namespace counterbook::cli
