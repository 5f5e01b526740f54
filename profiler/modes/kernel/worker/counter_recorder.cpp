#include "profiler/modes/kernel/worker/counter_recorder.hpp"

#include <numeric>

#include "catalog/cupti_release.hpp"
#include "profiler/modes/kernel/witnesses.hpp"

namespace counterbook::profiler {

namespace {

// Ending a batch costs about 15 ms whatever it holds. But for each range that it could hold, CUPTI
// takes 1.3 MB and 0.8 ms at the start, and with software counters 0.07 ms at each pause.
// An attached agent pays for that start in every block.
std::size_t most_ranges(const wire::Settings& settings) {
  const JobRequest& request = settings.request;
  const bool pauses = !request.get(options::kernels).empty() || request.get(options::flush_cache) ||
                      !request.get(options::ranges).empty() ||
                      request.get(options::launches_per_shape) || settings.replay == "rotate";
  return std::clamp<std::int64_t>(request.get(options::launch_count).value_or(INT64_MAX), 1,
                                  settings.is_attached ? 16
                                  : pauses             ? 64
                                                       : 256);
}

class CounterRecorder : public Recorder {
 public:
  CounterRecorder(JobContext& job, const RowKind& kind) : job_(job), kind_(kind), rows_(job) {
    if (job.plan.replay == "application") ledger_.emplace(job.scratch_dir / "batches");
    if (job.plan.replay == "application" && job.request.get(options::replay) == Replay::automatic) {
      job.warn(
          "The program runs once for each pass, because kernels on this GPU can write ordinary "
          "host memory, which kernel replay cannot restore. If the program's do not, replay "
          "'kernel' runs it once, as does 'rotate' for kernels that repeat.");
    }
    for (const Collection& collection : job.plan.collections) passes_.push_back(collection.passes);
  }

  void begin_run(wire::Settings& settings) override {
    settings.sees_ranges = true;
    settings.only_in_ranges = kind_.only_in_ranges;
    if (ledger_) ledger_->begin_run(settings.run);
    if (job_.plan.collections.empty()) return;
    settings.metrics = job_.plan.collections[collection_].metrics;
    settings.device_level = job_.plan.collections[collection_].device_level;
    settings.pass = pass_;
    settings.most_ranges = most_ranges(settings);
    rows_.use_collection(collection_);
    job_.status.progress.collected = 0;
    if (kind_.adjust != nullptr) kind_.adjust(settings);
  }

  void on_frame(Agent& agent, const wire::Frame& frame) override {
    if (frame.is<wire::Hello>()) add_process(agent);
    ProcessState& process = processes_.at(agent.number);
    if (frame.is<wire::Launch>()) {
      const auto launch = frame.as<wire::Launch>();
      if (ledger_) ledger_->check_launch(agent, launch, kind_.only_in_ranges);
      process.rows->on_launch(launch);
    } else if (frame.is<wire::Session>()) {
      process.evaluator = &open_session(frame.as<wire::Session>());
    } else if (frame.is<wire::ScheduleWanted>()) {
      Evaluator& evaluator = evaluator_on(frame.as<wire::ScheduleWanted>().cupti_path);
      const wire::Frame schedule = evaluator.witnessed_passes(
          {{witness::instructions, witness::duration}, {witness::patched_instructions}});
      agent.answer(schedule.as<wire::Schedule>(), schedule.blob);
    } else if (frame.is<wire::Batch>()) {
      take_batch(agent, process, frame);
    } else if (frame.is<wire::EarlierBatchWanted>()) {
      const auto batch =
          ledger().earlier_batch(agent, frame.as<wire::EarlierBatchWanted>().first_launch);
      agent.answer(batch.as<wire::Batch>(), batch.blob);
    } else if (frame.is<wire::Unmeasured>()) {
      const auto message = frame.as<wire::Unmeasured>();
      for (const auto launch : message.launches)
        process.rows->on_unmeasured(launch, message.reason);
    } else if (frame.is<wire::NvtxBegin>()) {
      process.rows->on_range_begin(frame.as<wire::NvtxBegin>());
    } else if (frame.is<wire::NvtxEnd>()) {
      process.rows->on_range_end(frame.as<wire::NvtxEnd>().id);
    } else {
      process.rows->on_other_frame(frame);
    }
  }

  void on_gone(Agent& agent) override {
    processes_.at(agent.number)
        .rows->on_gone(job_.status.error ? "profiling failed (" + job_.status.error->code + ")"
                                         : "the process ended before it handed over the counters");
    processes_.erase(agent.number);
  }

  bool end_run() override {
    if (!ledger_) return false;
    ledger_->end_run();
    pass_ = std::exchange(next_pass_, 0);
    if (pass_ == 0) {
      evaluators_.clear();
      ++collection_;
    }
    return collection_ < job_.plan.collections.size() && job_.status.progress.rows > 0;
  }

  void finish() override { rows_.finish(kind_.plural); }

 private:
  struct ProcessState {
    std::unique_ptr<RowBuilder> rows;
    Evaluator* evaluator = nullptr;
  };

  ReplayLedger& ledger() {
    if (!ledger_) throw std::out_of_range("a message of application replay in another job");
    return *ledger_;
  }

  void add_process(Agent& agent) {
    if (ledger_) ledger_->add_process(agent);
    const RowBuilder::Context context{job_, rows_, ledger_ ? &*ledger_ : nullptr, agent};
    processes_[agent.number].rows = kind_.make_builder(context);
  }

  Evaluator& open_session(const wire::Session& session) {
    if (!std::in_range<std::uint16_t>(session.passes)) throw std::out_of_range("no pass count");
    // Ours was checked, so this is the program's own, which answers to the same name.
    if (session.cupti_version < catalog::oldest_cupti_version) {
      throw ProblemError(
          {"cupti_too_old",
           "The program brings its own CUPTI, from before CUDA 12.9: " + session.cupti_path + ".",
           "Use a build of the program for CUDA 12.9 or later. Or set COUNTERBOOK_CUPTI to CUDA "
           "13's libcupti.so.13, which loads beside the program's, and needs driver 580 or "
           "later."});
    }
    passes_.at(collection_) = session.passes;
    job_.status.cupti_version = session.cupti_version;
    job_.status.passes = std::reduce(passes_.begin(), passes_.end());
    if (ledger_) job_.status.progress.runs = *job_.status.passes;
    return evaluator_on(session.cupti_path);
  }

  Evaluator& evaluator_on(const std::string& cupti_path) {
    const Evaluator::Setup setup{job_.plan.device.chip,
                                 job_.plan.collections.at(collection_).metrics};
    return evaluators_.try_emplace(cupti_path, cupti_path, setup).first->second;
  }

  void take_batch(const Agent& agent, const ProcessState& process, const wire::Frame& frame) {
    const auto batch = frame.as<wire::Batch>();
    if (process.evaluator == nullptr) throw std::out_of_range("a batch before its session");
    if (pass_ > 0) ledger().check_batch(agent, batch);
    if (batch.next_pass == 0) {
      process.rows->on_counters(batch, frame.blob, *process.evaluator);
      return;
    }
    if (batch.next_pass <= pass_) throw std::out_of_range("a pass that has been run");
    ledger().keep_batch(agent, frame);
    next_pass_ = batch.next_pass;
    for (const auto launch : batch.launches) process.rows->on_pass_done(launch);
  }

  JobContext& job_;
  RowKind kind_;
  CounterRows rows_;
  std::optional<ReplayLedger> ledger_;
  std::vector<int> passes_;  // of each collection
  std::size_t collection_ = 0;
  int pass_ = 0;
  int next_pass_ = 0;
  std::map<std::string, Evaluator> evaluators_;  // by the path of their CUPTI
  std::map<int, ProcessState> processes_;
};

}  // namespace

std::unique_ptr<Recorder> record_counters(JobContext& job, const RowKind& kind) {
  return std::make_unique<CounterRecorder>(job, kind);
}

}  // namespace counterbook::profiler
