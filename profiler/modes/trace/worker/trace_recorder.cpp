#include "profiler/modes/trace/worker/activity_rows.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

class TraceRecorder : public Recorder {
 public:
  explicit TraceRecorder(JobContext& job) : rows_(job, job.request, results::launch_series) {}

  void begin_run(wire::Settings& settings) override { settings.sees_ranges = true; }

  void on_frame(Agent& agent, const wire::Frame& frame) override {
    for (TracedActivity& traced : rows_.unpack(agent, frame)) rows_.add(std::move(traced));
  }

  void on_gone(Agent& agent) override { rows_.on_gone(agent); }
  void finish() override { rows_.finish(); }

 private:
  ActivityRows rows_;
};

}  // namespace

WorkerPart trace_worker() { return {make<TraceRecorder>}; }

}  // namespace counterbook::profiler
