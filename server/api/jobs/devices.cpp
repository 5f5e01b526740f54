#include "server/api/jobs/devices.hpp"

#include "server/api/service.hpp"

namespace counterbook::api {

namespace {

profiler::Machine machine_and_tools(Service& service, const Arguments&) {
  profiler::Machine machine = service.machine();
  for (const profiler::Mode& mode : profiler::all_modes()) {
    if (mode.missing_tool == nullptr) continue;
    const auto problem = mode.missing_tool();
    if (!problem) continue;
    // Modes share tools.
    if (std::ranges::count(machine.problems, problem->code, &profiler::Problem::code) == 0)
      machine.problems.push_back(*problem);
  }
  return machine;
}

}  // namespace

Operation<profiler::Machine> list_devices() {
  return {{.id = "list_devices",
           .summary = "List this machine's GPUs, and what stands in the way of profiling them",
           .path = "/devices",
           .access = Access::open,
           .command = "devices"},
          machine_and_tools};
}

}  // namespace counterbook::api
