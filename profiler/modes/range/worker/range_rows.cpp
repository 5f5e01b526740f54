#include "profiler/modes/kernel/worker/counter_recorder.hpp"
#include "profiler/modes/kernel/worker/row_for_each.hpp"
#include "profiler/modes/nvtx/keys.hpp"
#include "profiler/modes/range/messages.hpp"
#include "profiler/worker/rows/launch_values.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

class RangeRows : public RowForEach {
 public:
  explicit RangeRows(const Context& context) : RowForEach(context), values_(context.job.plan) {}

  void on_other_frame(const wire::Frame& frame) override {
    RowForEach::on_other_frame(frame);
    if (frame.is<wire::RangeBegin>()) {
      open_ = frame.as<wire::RangeBegin>();
      failure_.clear();
    } else if (frame.is<wire::RangeEnd>()) {
      const auto end = frame.as<wire::RangeEnd>();
      if (end.id != open_.id) throw std::out_of_range("the end of a range that is not open");
      expect(end.id, open_.shape, [&] { return row_of(end); });
      if (!failure_.empty()) RowForEach::on_unmeasured(end.id, failure_);
    }
  }

  // This can come before the range has its row.
  void on_unmeasured(std::int64_t id, const std::string& reason) override {
    if (id == open_.id) failure_ = reason;
    RowForEach::on_unmeasured(id, reason);
  }

 private:
  StoredRow row_of(const wire::RangeEnd& end) {
    const std::string name = open_.kind == "nvtx"    ? open_.name
                             : open_.kind == "graph" ? agent().kernels.at(open_.kernel).symbol
                                                     : "[cudaProfilerStart]";
    StoredRow row{.name = job().rows.name_id({name, open_.domain}), .inputs = values_.of_device()};
    row.keys.set(keys::index, {}).set(keys::name, {}).set(keys::domain, open_.domain);
    row.keys.set(keys::launches, end.launches).set(keys::pid, agent().hello.pid);
    if (end.has_strangers) row.cautions.insert(results::Caution::other_threads);
    return row;
  }

  LaunchValues values_;
  wire::RangeBegin open_{.id = wire::unselected};
  std::string failure_;
};

void count_ranges(wire::Settings& settings) {
  JobRequest& request = settings.request;
  settings.runs_as_is = true;
  settings.of_mode = wire::RangeSettings{
      request.get(options::launch_skip), request.get(options::launch_count).value_or(INT64_MAX),
      request.get(options::launches_per_shape).value_or(INT64_MAX)};
  request.set(options::launch_skip, 0).set(options::launch_count, {});
  request.set(options::launches_per_shape, {});
}

std::optional<Problem> why_no_range(const JobContext& job, const LaunchCounts& counts) {
  if (counts.matched == 0) return std::nullopt;
  if (job.request.get(options::launch_skip) > 0) {
    return nothing_measured("`launch_skip` passed over every range", "Skip fewer.");
  }
  return nothing_measured(
      "no launch was a graph's, or inside an NVTX range or a cudaProfilerStart span",
      "Mark a range in the program, or use the mode survey.");
}

}  // namespace

WorkerPart range_worker() {
  const auto make_recorder = [](JobContext& job) {
    return record_counters(job, {make_builder<RangeRows>, "ranges", false, count_ranges});
  };
  return {.make_recorder = make_recorder, .why_no_row = why_no_range};
}

}  // namespace counterbook::profiler
