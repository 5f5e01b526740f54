#include "profiler/modes/explain/worker/timing_run.hpp"

#include <algorithm>

#include "profiler/modes/explain/options.hpp"
#include "profiler/modes/source/messages.hpp"
#include "profiler/modes/source/nvdisasm.hpp"

namespace counterbook::profiler {

namespace {

// Libraries come without them, and are slow to disassemble.
bool has_lines(const wire::Bytes& cubin) {
  const std::string_view bytes(reinterpret_cast<const char*>(cubin.data()), cubin.size());
  return bytes.find(".nv_debug_line_sass") != bytes.npos;
}

}  // namespace

TimingRun::TimingRun(JobContext& job, ShapeTimes& times)
    : job_(job),
      request_(JobRequest(job.request).set(options::launches_per_shape, {})),
      trace_(job, request_, results::traced_series,
             [&times](const TracedActivity& traced, const results::RowName& name) {
               const wire::Activity& kernel = traced.activity;
               if (kernel.start_ns <= 0 || kernel.end_ns < kernel.start_ns) return;
               times.add({name, kernel.grid, kernel.block, kernel.dynamic_shared,
                          traced.row.keys.get(keys::range), 1,
                          static_cast<double>(kernel.end_ns - kernel.start_ns)});
             }),
      stalls_(job),
      cubins_(job) {}

// Warps are sampled throughout, because each pause would wait for the GPU.
void TimingRun::begin_run(wire::Settings& settings) {
  settings.request =
      JobRequest().set(options::profile_from_start, request_.get(options::profile_from_start));
  settings.replay = "none";
  settings.runs_as_is = settings.sees_ranges = true;
  settings.of_mode = wire::TraceSettings{.has_calls = false};
}

void TimingRun::on_frame(Agent& agent, const wire::Frame& frame) {
  if (frame.is<wire::Cubin>() && has_lines(frame.blob)) cubins_.keep(frame);
  stalls_.add(frame);
  for (TracedActivity& traced : trace_.unpack(agent, frame)) {
    traced.row.reason = "it was only timed; see the rows by kernel";
    trace_.add(std::move(traced));
  }
}

void TimingRun::store_lines(const std::vector<const ShapeTimes::Shape*>& of) {
  if (find_tool(nvdisasm_tool).problem) return;
  std::vector<KernelCounts> kernels = stalls_.kernels([&](const std::string& symbol) {
    return std::ranges::any_of(of, [&](const auto* shape) { return shape->name.symbol == symbol; });
  });
  const auto disassemblies = cubins_.disassemble(kernels);
  SourceRows rows(job_, stalls_.style(), disassemblies);
  for (const KernelCounts& kernel : kernels) {
    const auto is_known = [&](const auto& its) { return disassemblies.contains(its.first.cubin); };
    if (std::ranges::all_of(kernel.functions, is_known)) rows.store_lines(kernel);
  }
}

}  // namespace counterbook::profiler
