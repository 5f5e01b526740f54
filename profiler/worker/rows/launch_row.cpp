#include "profiler/worker/rows/launch_row.hpp"

#include "profiler/kernel_names.hpp"

namespace counterbook::profiler {

using results::Caution;

StoredRow launch_row(JobContext& job, const Agent& agent, const wire::Launch& launch) {
  const wire::Kernel& kernel = agent.kernels.at(launch.kernel);
  std::int64_t& name = agent.row_names[launch.kernel];
  if (name == 0) name = job.rows.name_id({demangled(kernel.symbol), kernel.symbol});
  const auto of_kernel = [&](const wire::Dimensions& extents) {
    return kernel.is_graph ? std::nullopt : std::optional(extents);
  };
  StoredRow row{name};
  row.keys.set(keys::index, {}).set(keys::name, {}).set(keys::symbol, {});
  row.keys.set(keys::pid, agent.hello.pid);
  row.keys.set(keys::context, launch.context).set(keys::stream, launch.stream);
  row.keys.set(keys::grid, of_kernel(launch.grid)).set(keys::block, of_kernel(launch.block));
  row.keys.set(keys::invocation, launch.invocation).set(keys::correlation, launch.correlation);
  if (!kernel.is_graph) row.keys.set(keys::dynamic_shared, launch.dynamic_shared);
  add_cautions(row, job, kernel, launch);
  return row;
}

// Libraries have domains of their own, and the program's ranges tell more.
const wire::NvtxBegin* innermost(std::span<const wire::NvtxBegin> ranges) {
  const wire::NvtxBegin* found = nullptr;
  for (const wire::NvtxBegin& range : ranges) {
    if (found == nullptr || !found->domain.empty() || range.domain.empty()) found = &range;
  }
  return found;
}

void add_cautions(StoredRow& row, const JobContext& job, const wire::Kernel& kernel,
                  const wire::Launch& launch) {
  if (job.plan.flushes_cache && !job.request.get(options::flush_cache)) {
    row.cautions.insert(Caution::cold_caches);
  }
  if (kernel.launches_children) row.cautions.insert(Caution::child_kernels);
  if (launch.green_sms > 0) row.cautions.insert(Caution::green_context);
  if (kernel.is_graph) row.cautions.insert(Caution::whole_graph);
}

}  // namespace counterbook::profiler
