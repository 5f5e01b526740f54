#include "profiler/modes/sample/worker/sample_recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "profiler/modes/sample/messages.hpp"
#include "profiler/modes/sample/options.hpp"
#include "profiler/modes/sample/worker/sampled_run.hpp"
#include "profiler/worker/evaluator.hpp"

namespace counterbook::profiler {

namespace {

constexpr double default_interval_ms = 10;
// A sample has to be much shorter than the wait between decodings, or it is split among them. So a
// longer row is the sum of several samples.
constexpr std::int64_t longest_sample_ns = 10'000'000;
constexpr std::int64_t the_sum = 0;  // there is one at a time

// Nothing is kept from one message to the next but the time, so a job can run for days.
class SampleRecorder : public Recorder {
 public:
  explicit SampleRecorder(JobContext& job)
      : job_(job),
        interval_ns_(std::llround(
            job.request.get(options::interval_ms).value_or(default_interval_ms) * 1e6)),
        sample_ns_(interval_ns_ / ((interval_ns_ - 1) / longest_sample_ns + 1)),
        duration_ns_(std::llround(job.request.get(options::duration_s).value_or(0) * 1e9)) {}

  void begin_run(wire::Settings& settings) override {
    settings.metrics = job_.plan.inputs;
    settings.device_level = job_.plan.collections.at(0).device_level;
    settings.of_mode = wire::SampleSettings{sample_ns_, duration_ns_};
  }

  void on_frame(Agent& /*agent*/, const wire::Frame& frame) override {
    if (frame.is<wire::Session>()) {
      const auto session = frame.as<wire::Session>();
      evaluator_.emplace(
          session.cupti_path,
          Evaluator::Setup{job_.plan.device.chip, job_.plan.inputs, catalog::List::sample});
      job_.status.cupti_version = session.cupti_version;
    } else if (frame.is<wire::Samples>()) {
      add(frame.as<wire::Samples>(), frame.blob);
    }
  }

  void on_gone(Agent& agent) override {
    if (!agent.said_goodbye) job_.fail(sampler_failure());
  }

  void finish() override {
    end_sum();
    const std::int64_t until_ns =
        std::min(end_ns_ + unplaced_loss_ns_, duration_ns_ > 0 ? duration_ns_ : INT64_MAX);
    if (until_ns > end_ns_) add_gap(until_ns);
  }

 private:
  void add(const wire::Samples& message, const wire::Bytes& image) {
    if (!evaluator_) throw std::out_of_range("samples before their session");
    check_bounds(message, image);
    if (sample_ns_ == interval_ns_) {
      add_as_rows(message.samples, image);
    } else {
      add_to_sums(message.samples, image);
    }
    unplaced_loss_ns_ += message.lost_ns;
  }

  // Times within 30 years of the origin cannot overflow.
  void check_bounds(const wire::Samples& message, const wire::Bytes& image) const {
    const auto is_near = [](std::int64_t a, std::int64_t b) {
      return std::abs(static_cast<double>(a) - static_cast<double>(b)) < 1e18;
    };
    const auto is_sound = [&](const wire::Sample& sample) {
      const std::int64_t origin = origin_ns_.value_or(message.samples.front().start_ns);
      return sample.range < image.size() && sample.start_ns >= 0 &&
             is_near(sample.start_ns, origin) && is_near(sample.end_ns, origin);
    };
    if (message.lost_ns < 0 || !is_near(message.lost_ns, -unplaced_loss_ns_) ||
        !std::ranges::all_of(message.samples, is_sound)) {
      throw std::out_of_range("samples out of bounds");
    }
  }

  void add_as_rows(const std::vector<wire::Sample>& samples, const wire::Bytes& image) {
    std::vector<std::size_t> ranges;
    ranges.reserve(samples.size());
    for (const wire::Sample& sample : samples) ranges.push_back(sample.range);
    const std::vector<double> values = evaluator_->evaluate(image, ranges);
    const auto width = std::ssize(job_.plan.inputs);

    auto first = values.begin();
    for (const wire::Sample& sample : samples) {
      const auto [start_ns, end_ns] = place(sample);
      add_row(start_ns, end_ns, {first, first + width});
      first += width;
    }
  }

  void add_to_sums(const std::vector<wire::Sample>& samples, const wire::Bytes& image) {
    for (const wire::Sample& sample : samples) {
      const auto [start_ns, end_ns] = place(sample);
      std::vector<std::vector<std::int64_t>> sums(sample.range + 1);
      sums.back() = {the_sum};
      evaluator_->add_to_sums(image, sums);
      if (!sum_start_ns_) sum_start_ns_ = start_ns;
      end_ns_ = end_ns;
      if (end_ns - *sum_start_ns_ > interval_ns_ - sample_ns_ / 2) end_sum();
    }
  }

  // A gap, or the job's end, cuts a row short.
  void end_sum() {
    if (const auto start_ns = std::exchange(sum_start_ns_, std::nullopt)) {
      add_row(*start_ns, end_ns_, evaluator_->take_sum(the_sum));
    }
  }

  // Gives its start and end from the origin, once any gap before it has its row.
  std::pair<std::int64_t, std::int64_t> place(const wire::Sample& sample) {
    if (!origin_ns_) origin_ns_ = sample.start_ns - unplaced_loss_ns_;
    unplaced_loss_ns_ = 0;
    const std::int64_t start_ns = sample.start_ns - *origin_ns_;
    if (start_ns > end_ns_ + sample_ns_ / 2) {
      end_sum();
      add_gap(start_ns);
    }
    return {start_ns, sample.end_ns - *origin_ns_};
  }

  void add_row(std::int64_t start_ns, std::int64_t end_ns, std::vector<double> inputs,
               std::string reason = {}) {
    if (reason.empty()) ++job_.status.progress.collected;
    StoredRow row{.inputs = std::move(inputs), .reason = std::move(reason)};
    row.keys.set(keys::start_ns, start_ns).set(keys::end_ns, end_ns);
    job_.rows.put(results::sample_series, {job_.status.progress.rows++}, std::move(row));
    end_ns_ = end_ns;
  }

  // One warning tells of them all, and is kept up to date.
  void add_gap(std::int64_t until_ns) {
    lost_ += std::max<std::int64_t>(1, (until_ns - end_ns_ + interval_ns_ / 2) / interval_ns_);
    ++gaps_;
    add_row(end_ns_, until_ns, {}, "these samples were lost");
    std::erase(job_.status.warnings, warning_);
    warning_ = fmt::format(
        "About {} samples were lost, because counts came faster than they could be read. The gaps "
        "({}) are rows without values. Raise `interval_ms`, or sample fewer metrics.",
        lost_, gaps_);
    job_.warn_of_missing(warning_);
  }

  JobContext& job_;
  std::int64_t interval_ns_;  // of a row
  std::int64_t sample_ns_;
  std::int64_t duration_ns_;  // 0 for no end
  std::optional<Evaluator> evaluator_;
  std::optional<std::int64_t> origin_ns_;
  std::int64_t end_ns_ = 0;  // of the last sample or gap, from the origin
  std::optional<std::int64_t> sum_start_ns_;
  std::int64_t unplaced_loss_ns_ = 0;
  std::int64_t lost_ = 0;
  std::int64_t gaps_ = 0;
  std::string warning_;
};

}  // namespace

std::unique_ptr<Recorder> record_samples(JobContext& job) {
  return std::make_unique<SampleRecorder>(job);
}

}  // namespace counterbook::profiler
