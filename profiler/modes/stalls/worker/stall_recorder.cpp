#include "profiler/kernel_names.hpp"
#include "profiler/modes/source/messages.hpp"
#include "profiler/modes/source/worker/cubins.hpp"
#include "profiler/modes/stalls/keys.hpp"
#include "profiler/modes/stalls/worker/stall_counts.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

class StallRecorder : public Recorder {
 public:
  explicit StallRecorder(JobContext& job) : job_(job), counts_(job), cubins_(job) {}

  void begin_run(wire::Settings& settings) override { settings.runs_as_is = true; }

  void on_frame(Agent& /*agent*/, const wire::Frame& frame) override {
    if (frame.is<wire::Cubin>()) cubins_.keep(frame);
    if (frame.is<wire::Session>())
      job_.status.cupti_version = frame.as<wire::Session>().cupti_version;
    counts_.add(frame);
  }

  void on_gone(Agent& agent) override {
    if (agent.said_goodbye) return;
    job_.warn_of_missing("A process ended before it handed over its last samples.");
  }

  // A graph is sampled whole, whichever of its kernels match.
  void finish() override {
    const KernelPattern pattern(job_.request);
    const auto kernels = counts_.kernels(std::bind_front(&KernelPattern::matches, pattern));
    SourceRows rows(job_, counts_.style(), cubins_.disassemble(kernels));
    for (const KernelCounts& kernel : kernels) {
      rows.store_total(results::sampled_kernel_series, kernel);
      rows.store_instructions(kernel);
      rows.store_lines(kernel);
    }
    rows.warn_of_missing_lines("instruction");
    counts_.warn_of_losses();
    job_.status.progress.rows = job_.status.progress.collected = std::ssize(kernels);
  }

 private:
  JobContext& job_;
  StallCounts counts_;
  Cubins cubins_;
};

std::optional<Problem> why_no_sample(const JobContext& job, const LaunchCounts&) {
  if (!job.status.cupti_version) return std::nullopt;
  return nothing_measured("the kernels ended before a warp was sampled", "Lower `period_log2`.");
}

}  // namespace

WorkerPart stalls_worker() {
  return {.make_recorder = make<StallRecorder>, .why_no_row = why_no_sample};
}

}  // namespace counterbook::profiler
