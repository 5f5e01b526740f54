#include <fmt/format.h>

#include "profiler/modes/kernel/worker/counter_recorder.hpp"
#include "profiler/modes/nvtx/keys.hpp"
#include "profiler/worker/rows/launch_row.hpp"
#include "profiler/worker/rows/launch_values.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

// A range's row is the sum of the kernels that were launched inside it. So nesting costs no pass,
// and the program is never replayed for it.
class NvtxRows : public RowBuilder {
 public:
  explicit NvtxRows(const Context& context) : RowBuilder(context), values_(context.job.plan) {}

  void on_range_begin(const wire::NvtxBegin& range) override { ranges_[range.id] = {range}; }

  void on_range_end(std::int64_t id) override {
    ranges_.at(id).has_ended = true;
    close_if_done(id);
  }

  void on_launch(const wire::Launch& launch) override {
    if (ranges_of_waiting_.contains(launch.id)) throw std::out_of_range("a launch twice");
    const bool needs_counters = !job().plan.collections.empty();
    for (const std::int64_t id : launch.nvtx_ranges) {
      Range& range = ranges_.at(id);
      if (range.launches++ == 0)
        range.row = row_for(id, [&] { return row_of(range.begin, launch); });
      if (is_first_run()) add_to_row(range, launch);
      if (needs_counters) ++range.waiting;
    }
    if (needs_counters) ranges_of_waiting_[launch.id] = launch.nvtx_ranges;
  }

  void on_counters(const wire::Batch& batch, const wire::Bytes& image,
                   Evaluator& evaluator) override {
    const std::vector<std::int64_t>& launches = batch.launches;
    std::vector<std::vector<std::int64_t>> sums(launches.size());
    for (std::size_t index = 0; index < launches.size(); ++index) {
      if (launches[index] == wire::unselected) continue;
      for (const std::int64_t id : ranges_of_waiting_.at(launches[index])) {
        ranges_.at(id).summed_by = &evaluator;
        sums[index].push_back(ranges_.at(id).row);
      }
    }
    evaluator.add_to_sums(image, sums);
    for (const std::int64_t launch : launches) settle(launch, {});
  }

  void on_pass_done(std::int64_t launch) override { settle(launch, {}); }

  void on_unmeasured(std::int64_t launch, const std::string& reason) override {
    settle(launch, reason);
  }

  void on_gone(const std::string& reason) override {
    while (!ranges_of_waiting_.empty()) settle(ranges_of_waiting_.begin()->first, reason);
    while (!ranges_.empty()) {
      Range& range = ranges_.begin()->second;
      if (range.gap.empty()) range.gap = "the range was still open when its process ended";
      range.waiting = 0;  // for a launch that was refused half-way
      on_range_end(range.begin.id);
    }
  }

 private:
  struct Range {
    wire::NvtxBegin begin;
    std::int64_t row = 0;
    std::int64_t launches = 0;
    std::int64_t waiting = 0;
    bool has_ended = false;
    std::string gap;  // why its sum falls short
    Evaluator* summed_by = nullptr;
  };

  StoredRow row_of(const wire::NvtxBegin& range, const wire::Launch& first) {
    StoredRow row{.name = job().rows.name_id({range.name, range.domain}),
                  .inputs = values_.of_device()};
    row.keys.set(keys::index, {}).set(keys::name, {});
    row.keys.set(keys::domain, range.domain).set(keys::depth, range.depth).set(keys::launches, 0);
    row.keys.set(keys::pid, agent().hello.pid);
    row.keys.set(keys::context, first.context).set(keys::stream, first.stream);
    row.keys.set(keys::grid, {}).set(keys::block, {});
    return row;
  }

  void add_to_row(const Range& range, const wire::Launch& launch) {
    const wire::Kernel& kernel = agent().kernels.at(launch.kernel);
    StoredRow& row = rows().at(range.row);
    row.keys.set(keys::launches, range.launches);
    add_cautions(row, job(), kernel, launch);
    values_.add_launch(row.inputs, kernel, launch);
  }

  void settle(std::int64_t launch, const std::string& gap) {
    const auto waiting = ranges_of_waiting_.extract(launch);
    if (waiting.empty()) return;
    for (const std::int64_t id : waiting.mapped()) {
      Range& range = ranges_.at(id);
      --range.waiting;
      if (range.gap.empty() && !gap.empty()) range.gap = "one of its kernels has none, as " + gap;
      close_if_done(id);
    }
  }

  void close_if_done(std::int64_t id) {
    if (!ranges_.at(id).has_ended || ranges_.at(id).waiting > 0) return;
    const Range range = std::move(ranges_.extract(id).mapped());
    if (range.launches == 0 || job().plan.collections.empty()) return;
    const auto sum =
        range.summed_by != nullptr ? range.summed_by->take_sum(range.row) : std::vector<double>();
    if (!range.gap.empty()) {
      rows().leave_empty(range.row, range.gap);
    } else if (sum.empty()) {
      ++job().status.progress.collected;  // one pass of several
    } else {
      rows().fill(range.row, sum);
    }
  }

  LaunchValues values_;
  std::map<std::int64_t, Range> ranges_;
  std::map<std::int64_t, std::vector<std::int64_t>> ranges_of_waiting_;  // by launch
};

std::optional<Problem> why_no_range(const JobContext& job, const LaunchCounts& counts) {
  if (counts.enabled == 0 || counts.matched > 0) return std::nullopt;
  const bool filters = !job.request.get(options::kernels).empty();
  return nothing_measured(fmt::format("none of the {} launches{} was inside an NVTX range",
                                      counts.enabled, filters ? " both matched `kernels` and" : ""),
                          "Add ranges to the program, or use the mode kernel.");
}

}  // namespace

WorkerPart nvtx_worker() {
  const auto make_recorder = [](JobContext& job) {
    return record_counters(job, {make_builder<NvtxRows>, "ranges", true});
  };
  return {.make_recorder = make_recorder, .why_no_row = why_no_range};
}

}  // namespace counterbook::profiler
