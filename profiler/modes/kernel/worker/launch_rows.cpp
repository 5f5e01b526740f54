#include "profiler/modes/kernel/worker/launch_rows.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "profiler/modes/kernel/keys.hpp"
#include "profiler/modes/kernel/worker/counter_recorder.hpp"
#include "profiler/worker/rows/launch_row.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

std::string stack_text(std::span<const wire::NvtxBegin> ranges) {
  const auto field = [](std::string text) {
    static const RE2 separator("[\t\n]");
    RE2::GlobalReplace(&text, separator, " ");
    return text;
  };
  std::string text;
  for (const wire::NvtxBegin& range : ranges)
    text += fmt::format("{}\t{}\t{}\n", range.thread, field(range.domain), field(range.name));
  return text;
}

}  // namespace

void LaunchRows::on_launch(const wire::Launch& launch) {
  expect(launch.id, launch.shape, [&] { return row_of(launch); });
}

StoredRow LaunchRows::row_of(const wire::Launch& launch) {
  StoredRow row = launch_row(job(), agent(), launch);
  row.inputs = values_.of_launch(agent().kernels.at(launch.kernel), launch);
  std::vector<wire::NvtxBegin> around;
  around.reserve(launch.nvtx_ranges.size());
  for (const std::int64_t id : launch.nvtx_ranges) around.push_back(ranges_.at(id));
  if (const auto* range = innermost(around))
    row.keys.set(keys::range, range->name).set(keys::range_stack, stack_text(around));
  return row;
}

WorkerPart kernel_worker() {
  return {.make_recorder = [](JobContext& job) {
    return record_counters(job, {make_builder<LaunchRows>, "launches"});
  }};
}

}  // namespace counterbook::profiler
