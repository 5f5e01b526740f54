#include <algorithm>

#include "profiler/kernel_names.hpp"
#include "profiler/modes/source/messages.hpp"
#include "profiler/modes/source/worker/cubins.hpp"
#include "profiler/worker/rows/counter_rows.hpp"
#include "profiler/worker/rows/launch_row.hpp"
#include "profiler/worker/rows/launch_values.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

// Rows by launch are stored as they come. The others wait for the end, because they are sums.
class SourceRecorder : public Recorder {
 public:
  explicit SourceRecorder(JobContext& job)
      : job_(job),
        metrics_(job.plan.collections.at(0).metrics),
        rows_(job, /*patches_graphs=*/true),
        values_(job.plan) {}

  void begin_run(wire::Settings& settings) override { settings.metrics = metrics_; }

  void on_frame(Agent& agent, const wire::Frame& frame) override {
    if (frame.is<wire::Launch>()) {
      add_launch(agent, frame.as<wire::Launch>());
    } else if (frame.is<wire::Session>()) {
      job_.status.cupti_version = frame.as<wire::Session>().cupti_version;
    } else if (frame.is<wire::Cubin>()) {
      cubins_.keep(frame);
    } else if (frame.is<wire::InstructionCounts>()) {
      add_counts(agent, frame.as<wire::InstructionCounts>());
    } else if (frame.is<wire::Unmeasured>()) {
      const auto message = frame.as<wire::Unmeasured>();
      for (const auto id : message.launches) {
        rows_.leave_empty(take(agent, id).position, message.reason);
      }
    }
  }

  void on_gone(Agent& agent) override {
    for (const auto& [id, launch] : waiting_[agent.number]) {
      rows_.leave_empty(launch.position, "the process ended before its kernel did");
    }
    waiting_.erase(agent.number);
  }

  void finish() override {
    rows_.finish("launches");
    SourceRows rows(
        job_, {metrics_, "it differs between this kernel's launches; see the results by launch"},
        cubins_.disassemble(kernels_));
    for (const KernelCounts& kernel : kernels_) {
      rows.store_instructions(kernel);
      rows.store_opcodes(kernel);
      rows.store_lines(kernel);
    }
    rows.warn_of_missing_lines("opcode");
  }

 private:
  struct Waiting {
    std::int64_t position = 0;
    std::string symbol;
    std::vector<double> inputs;
  };

  void add_launch(const Agent& agent, const wire::Launch& launch) {
    const wire::Kernel& kernel = agent.kernels.at(launch.kernel);
    StoredRow row = launch_row(job_, agent, launch);
    row.inputs = values_.of_launch(kernel, launch);
    waiting_[agent.number][launch.id] = {rows_.add(row), kernel.symbol, row.inputs};
  }

  Waiting take(const Agent& agent, std::int64_t id) {
    auto& waiting = waiting_.at(agent.number);
    Waiting launch = std::move(waiting.at(id));
    waiting.erase(id);
    return launch;
  }

  void add_counts(const Agent& agent, const wire::InstructionCounts& message) {
    const Waiting launch = take(agent, message.launches.at(0));
    if (message.functions.empty()) {
      rows_.leave_empty(launch.position, "CUPTI did not patch it");
      return;
    }
    KernelCounts& kernel = kernel_of(launch);
    KernelCounts::Counts totals(metrics_.size());
    for (const wire::FunctionCounts& function : message.functions) {
      auto& by_pc = kernel.functions[{function.cubin, function.symbol}];
      for (const auto& [pc, metric, count] : function.counts) {
        totals.at(metric) += static_cast<double>(count);
        by_pc.try_emplace(pc, metrics_.size()).first->second[metric] += static_cast<double>(count);
      }
    }
    rows_.fill(launch.position, totals);
  }

  KernelCounts& kernel_of(const Waiting& launch) {
    const auto [place, is_new] = place_of_kernel_.try_emplace(launch.symbol, kernels_.size());
    if (is_new) kernels_.push_back({{demangled(launch.symbol), launch.symbol}, launch.inputs});
    KernelCounts& kernel = kernels_[place->second];
    std::ranges::transform(kernel.inputs, launch.inputs, kernel.inputs.begin(),
                           [](double all, double own) { return all == own ? all : not_collected; });
    return kernel;
  }

  JobContext& job_;
  const std::vector<std::string>& metrics_;
  CounterRows rows_;
  LaunchValues values_;
  Cubins cubins_{job_};
  std::map<int, std::map<std::int64_t, Waiting>> waiting_;  // by agent, then by launch
  std::vector<KernelCounts> kernels_;
  std::map<std::string, std::size_t> place_of_kernel_;
};

}  // namespace

WorkerPart source_worker() { return {make<SourceRecorder>}; }

}  // namespace counterbook::profiler
