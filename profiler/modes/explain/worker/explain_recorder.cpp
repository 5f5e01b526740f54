#include <algorithm>
#include <cmath>

#include "profiler/modes/explain/options.hpp"
#include "profiler/modes/explain/worker/timing_run.hpp"
#include "profiler/modes/kernel/passes.hpp"
#include "profiler/modes/kernel/witnesses.hpp"
#include "profiler/modes/kernel/worker/counter_recorder.hpp"
#include "profiler/modes/kernel/worker/launch_rows.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

// Times the program in one run, and reads the counters of the kernels that matter in another.
class ExplainRecorder : public Recorder {
 public:
  explicit ExplainRecorder(JobContext& job)
      : job_(job),
        plan_(job.plan),
        counting_job_{job.request, plan_, job.rows, job.status, job.scratch_dir} {
    // A launcher does not let its ranks start again.
    if (job.request.get(options::once) || rank_in_environment()) {
      begin_counting(must_rotate().value_or(false));
    } else {
      timing_.emplace(job, times_);
      job.status.progress.runs = 2;
    }
  }

  void begin_run(wire::Settings& settings) override {
    settings.replay = plan_.replay;
    settings.shapes = chosen_;
    if (plan_.replay == "kernel" && !job_.request.get(options::launches_per_shape)) {
      settings.request.set(options::launches_per_shape, 1);
    }
    current().begin_run(settings);
  }

  void on_frame(Agent& agent, const wire::Frame& frame) override {
    current().on_frame(agent, frame);
    if (timing_) return;
    if (frame.is<wire::Launch>()) {
      const auto launch = frame.as<wire::Launch>();
      const std::string& symbol = agent.kernels.at(launch.kernel).symbol;
      untimed_.try_emplace({agent.number, launch.shape},
                           results::RowName{demangled(symbol), symbol}, launch.grid, launch.block,
                           launch.dynamic_shared);
    } else if (frame.is<wire::ShapeCounts>()) {
      const auto counts = frame.as<wire::ShapeCounts>().launches;
      for (auto& [id, shape] : untimed_) {
        if (id.first == agent.number) shape.launches = counts.at(id.second);
      }
    }
  }

  void on_gone(Agent& agent) override { current().on_gone(agent); }

  bool end_run() override {
    if (counting_) return false;
    timing_->finish();
    const ShapeTimes::Choice choice = times_.choose(plan_.passes(), must_rotate());
    if (choice.shapes.empty()) return false;
    for (const ShapeTimes::Shape* shape : choice.shapes) chosen_.push_back(shape->key());
    timing_->store_lines(choice.shapes);
    job_.status.progress.rows = job_.status.progress.collected = 0;
    begin_counting(choice.rotates);
    return true;
  }

  void finish() override {
    current().finish();
    if (!timing_) estimate_times();
    times_.store(job_);
    job_.values_are_missing = job_.values_are_missing || counting_job_.values_are_missing;
  }

 private:
  Recorder& current() { return counting_ ? *counting_ : *timing_; }

  // None where the kernels' repeats may decide.
  std::optional<bool> must_rotate() const {
    const Replay replay = job_.request.get(options::replay);
    if (replay != Replay::automatic) return replay == Replay::rotate;
    const auto is_rank = [](const Process& process) { return process.rank.has_value(); };
    if (rank_in_environment() || std::ranges::any_of(job_.status.processes, is_rank)) return true;
    if (reaches_pageable_memory(plan_.device)) return true;
    return std::nullopt;
  }

  void begin_counting(bool rotates) {
    job_.status.replay = plan_.replay = rotates ? "rotate" : "kernel";
    plan_.flushes_cache = !rotates;
    counting_ = record_counters(counting_job_, {make_builder<LaunchRows>, "launches"});
  }

  // Each shape's launches are taken to last as long as those that were measured.
  void estimate_times() {
    const auto duration = std::ranges::find(plan_.inputs, witness::duration) - plan_.inputs.begin();
    std::map<std::tuple<std::int64_t, std::vector<results::KeyValue>>, std::pair<double, int>> sums;
    const results::KeyList of_shape{&keys::grid, &keys::block, &keys::dynamic_shared};
    for (std::int64_t position = 0; position < job_.status.progress.rows; ++position) {
      const StoredRow& row = job_.rows.change(results::launch_series, {position});
      if (!std::isfinite(row.inputs.at(duration))) continue;
      auto& [total_ns, count] = sums[{row.name, row.keys.values_of(of_shape)}];
      total_ns += row.inputs[duration];
      ++count;
    }
    for (auto& [id, shape] : untimed_) {
      const auto sum = sums.find(
          {job_.rows.name_id(shape.name), {shape.grid, shape.block, shape.dynamic_shared}});
      if (sum == sums.end()) continue;
      const auto [total_ns, count] = sum->second;
      shape.launches = std::max<std::int64_t>(shape.launches, 1);
      shape.time_ns = total_ns / count * static_cast<double>(shape.launches);
      times_.add(shape);
    }
  }

  JobContext& job_;
  JobPlan plan_;  // with the replay that was chosen
  JobContext counting_job_;
  ShapeTimes times_;
  std::optional<TimingRun> timing_;
  std::unique_ptr<Recorder> counting_;
  std::vector<std::string> chosen_;
  std::map<std::pair<int, std::int64_t>, ShapeTimes::Shape> untimed_;  // by agent and shape
};

}  // namespace

WorkerPart explain_worker() { return {make<ExplainRecorder>}; }

}  // namespace counterbook::profiler
