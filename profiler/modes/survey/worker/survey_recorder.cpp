#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ranges>

#include "profiler/modes/sample/messages.hpp"
#include "profiler/modes/sample/worker/sampled_run.hpp"
#include "profiler/modes/survey/messages.hpp"
#include "profiler/modes/survey/options.hpp"
#include "profiler/modes/survey/worker/sample_join.hpp"
#include "profiler/modes/survey/worker/sampler_lock.hpp"
#include "profiler/modes/survey/worker/value_sampler.hpp"
#include "profiler/modes/trace/worker/activity_rows.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

// A common core takes under two thirds of these to decode a sample. Exact counts make it larger.
constexpr double default_interval_ms = 0.05;
constexpr double isolating_interval_ms = 0.07;
constexpr double longest_interval_ms = 10;
// CUPTI can make a graph's records a little after its launch.
constexpr std::int64_t lateness_ns = 500'000'000;
// Long enough for a step's kernels to repeat, and short enough to keep up.
constexpr std::int64_t context_ns = 250'000'000;
constexpr std::int64_t latest_ns = SampleJoin::latest_ns;

// What CUPTI's patch of a traced kernel executes, measured on an H100.
double instructions_of_tracing(const wire::Activity& kernel) {
  const auto size = [](const wire::Dimensions& of) {
    return static_cast<double>(of[0]) * static_cast<double>(of[1]) * static_cast<double>(of[2]);
  };
  return 8 * size(kernel.grid) * std::ceil(size(kernel.block) / 32) + 10;
}

std::size_t place_in(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) - names.begin();
}

class SurveyRecorder : public Recorder {
 public:
  explicit SurveyRecorder(JobContext& job)
      : job_(job),
        metrics_(job.plan.collections.at(0).metrics),
        isolates_(job.request.get(options::isolate)),
        sampler_(job.plan.device.uuid),
        rows_(job, job.request, results::launch_series),
        join_(sampled_inputs(metrics_), std::bind_front(&SurveyRecorder::add_row, this),
              context_ns) {
    for (const std::string& metric : metrics_) {
      inputs_.push_back(place_in(job.plan.inputs, metric));
      instruction_counts_.push_back(place_in(metrics_, instruction_count_of(metric)));
    }
  }

  void begin_run(wire::Settings& settings) override {
    const std::optional<double> asked_ms = job_.request.get(options::interval_ms);
    const double by_default = isolates_ ? isolating_interval_ms : default_interval_ms;
    const double interval_ms = std::min(asked_ms.value_or(by_default), longest_interval_ms);
    if (sampler_.is_ours()) settings.metrics = metrics_;
    settings.device_level = job_.plan.collections.front().device_level;
    settings.sees_ranges = true;
    settings.of_mode = wire::SampleSettings{.interval_ns = std::llround(interval_ms * 1e6),
                                            .largest_image = 256 << 20,
                                            .may_lengthen_interval = !asked_ms};
    settings.of_mode.update(wire::TraceSettings{
        .has_calls = false, .serialises = isolates_, .is_on_gpu_clock = sampler_.is_ours()});
  }

  void on_frame(Agent& agent, const wire::Frame& frame) override {
    shares_gpu_ = shares_gpu_ || sampler_.has_seen_other_ranks();
    if (frame.is<wire::Hello>() && !is_sampler(agent)) {
      complete_until_ns_[agent.number] = 0;
    } else if (frame.is<wire::Session>()) {
      job_.status.cupti_version = frame.as<wire::Session>().cupti_version;
    } else if (frame.is<wire::SampleValues>()) {
      add_samples(frame.as<wire::SampleValues>(), frame.blob);
    } else if (frame.is<wire::Activities>() && frame.fields.value("complete_until_ns", 0L) > 0) {
      complete_until_ns_.at(agent.number) = frame.fields.at("complete_until_ns");
      settle();
    }
    for (TracedActivity& traced : rows_.unpack(agent, frame)) {
      // The CPU makes and times these, so they have no part in the GPU's samples.
      if (traced.activity.kind == "memcpy" && traced.activity.name == "HtoH") continue;
      if (sampler_.is_ours()) {
        join_.add_work(std::move(traced));
      } else {
        traced.row.reason = "another rank on its GPU had the sampler";
        rows_.add(std::move(traced));
      }
    }
  }

  void on_gone(Agent& agent) override {
    if (is_sampler(agent)) {
      if (!agent.said_goodbye) job_.fail(sampler_failure());
      return;
    }
    rows_.on_gone(agent);
    complete_until_ns_.erase(agent.number);
  }

  void finish() override {
    join_.finish();
    rows_.finish();
    if (!sampler_.is_ours()) {
      job_.warn_of_missing(
          "A GPU has one sampler, so of the ranks that share it, all but one have only times. With "
          "metrics, the modes kernel and range let ranks take turns.");
    }
    if (unsampled_ == 0) return;
    job_.warn_of_missing(fmt::format(
        "{} launches have no counters, because their samples were lost. Raise `interval_ms`, or "
        "sample fewer metrics.",
        unsampled_));
  }

 private:
  // It connects first.
  bool is_sampler(const Agent& agent) const { return sampler_.is_ours() && agent.number == 1; }

  void add_samples(const wire::SampleValues& times, const wire::Bytes& blob) {
    const std::int64_t origin_ns = times.origin_ns;
    if (origin_ns < 0 || origin_ns > latest_ns || times.host_ahead_ns < -origin_ns ||
        times.host_ahead_ns > latest_ns - origin_ns) {
      throw std::out_of_range("samples out of bounds");
    }
    host_ahead_ns_ = times.host_ahead_ns;
    if (!first_host_ahead_ns_) first_host_ahead_ns_ = host_ahead_ns_;
    std::vector<double> numbers(2 + metrics_.size());
    const std::size_t size = numbers.size() * sizeof(double);
    for (std::size_t at = 0; at + size <= blob.size(); at += size) {
      std::memcpy(numbers.data(), &blob[at], size);
      if (!(std::abs(numbers[0]) + std::abs(numbers[1]) < 1e15)) {
        throw std::out_of_range("samples out of bounds");
      }
      join_.add_sample(origin_ns + std::llround(numbers[0]), origin_ns + std::llround(numbers[1]),
                       {numbers.begin() + 2, numbers.end()});
    }
    if (complete_until_ns_.empty()) join_.settle_added_work();
  }

  void settle() {
    const std::int64_t on_host_ns = std::ranges::min(std::views::values(complete_until_ns_));
    join_.settle(std::min(on_host_ns, latest_ns) - host_ahead_ns_ - lateness_ns);
  }

  void add_row(TracedActivity traced, const SampleJoin::Part& part) {
    StoredRow& row = traced.row;
    const bool is_patched = !isolates_ && traced.activity.kind == "kernel";
    if (part.is_crowded_out) {
      row.reason =
          "it is too short to tell from its neighbours; `isolate` measures each launch alone";
    } else if (part.values.empty()) {
      row.reason = "its samples were lost";
      unsampled_ += traced.activity.end_ns > 0 ? 1 : 0;
    }
    if (part.caution) row.cautions.insert(*part.caution);
    if (shares_gpu_) row.cautions.insert(results::Caution::other_ranks);
    row.inputs.assign(job_.plan.inputs.size(), not_collected);
    for (std::size_t metric = 0; metric < part.values.size(); ++metric) {
      double value = part.values[metric];
      if (const std::size_t count = instruction_counts_[metric];
          is_patched && count < metrics_.size() && part.values[count] > 0) {
        const double own =
            std::max(0.0, part.values[count] - instructions_of_tracing(traced.activity));
        value = metric == count ? own : value * own / part.values[count];
      }
      row.inputs.at(inputs_[metric]) = std::isfinite(value) ? value : results::no_value;
    }
    // Onto the clock that ranks share. One shift for all keeps launches in their order.
    for (std::int64_t* time_ns : {&traced.activity.start_ns, &traced.activity.end_ns}) {
      if (*time_ns > 0 && *time_ns < latest_ns) *time_ns += first_host_ahead_ns_.value_or(0);
    }
    rows_.add(std::move(traced));
  }

  JobContext& job_;
  const std::vector<std::string>& metrics_;
  bool isolates_;
  std::vector<std::size_t> inputs_;              // each metric's place among the plan's
  std::vector<std::size_t> instruction_counts_;  // and that of its count, if it has one
  SamplerLock sampler_;
  ActivityRows rows_;
  SampleJoin join_;
  std::map<int, std::int64_t> complete_until_ns_;  // by the program's agents
  std::int64_t host_ahead_ns_ = 0;                 // of the GPU's clock, which the join goes by
  std::optional<std::int64_t> first_host_ahead_ns_;
  bool shares_gpu_ = false;  // asked for each frame, because asking is a system call
  std::int64_t unsampled_ = 0;
};

// The sampler takes over a second to start, and so do many programs.
void run_surveyed(ProgramRun& run) {
  if (run.settings().metrics.empty()) {
    run_with_agent(run);
    return;
  }
  beside_sampler(run, [&](const auto& has_ended) {
    const JobStatus& status = run.job().status;
    run.hold_agents_until([&] { return status.cupti_version || status.error || has_ended(); });
    run_with_agent(run);
  });
  const auto usual_ns = run.settings().of_mode.get<wire::SampleSettings>().interval_ns;
  if (const auto used_ns = run.sample_interval().count(); used_ns > usual_ns) {
    run.job().warn(fmt::format(
        "Samples were taken every {} µs, because this host is too slow for one every {}.",
        used_ns / 1000, usual_ns / 1000));
  }
}

}  // namespace

WorkerPart survey_worker() {
  return {.make_recorder = make<SurveyRecorder>, .run = run_surveyed, .helper = sample_values};
}

}  // namespace counterbook::profiler
