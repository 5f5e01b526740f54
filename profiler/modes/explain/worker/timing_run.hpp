#pragma once

#include "profiler/modes/explain/worker/shape_times.hpp"
#include "profiler/modes/source/worker/cubins.hpp"
#include "profiler/modes/stalls/worker/stall_counts.hpp"
#include "profiler/modes/trace/worker/activity_rows.hpp"

namespace counterbook::profiler {

// Records the run in which the program runs as it is: a trace, and where its warps wait.
class TimingRun : public Recorder {
 public:
  TimingRun(JobContext& job, ShapeTimes& times);

  void begin_run(wire::Settings& settings) override;
  void on_frame(Agent& agent, const wire::Frame& frame) override;
  void on_gone(Agent& agent) override { trace_.on_gone(agent); }
  void finish() override { trace_.finish(); }

  void store_lines(const std::vector<const ShapeTimes::Shape*>& of);

 private:
  JobContext& job_;
  JobRequest request_;
  ActivityRows trace_;
  StallCounts stalls_;
  Cubins cubins_;
};

}  // namespace counterbook::profiler
