#include "profiler/modes/survey/worker/sample_join.hpp"

#include <algorithm>

#include "profiler/modes/survey/options.hpp"

namespace counterbook::profiler {

namespace {

using Kind = SampledInput::Kind;

// With less of its samples' time, what a launch would get is mostly its neighbours'.
constexpr double least_share = 0.25;

// A kernel that does not end holds back its process's trace. These bound what waits for it.
constexpr std::size_t most_samples = 400'000;
constexpr std::size_t most_work = 300'000;

double overlap_ns(const wire::Activity& work, const auto& sample) {
  return static_cast<double>(std::max<std::int64_t>(
      0, std::min(work.end_ns, sample.end_ns) - std::max(work.start_ns, sample.start_ns)));
}

}  // namespace

SampleJoin::SampleJoin(std::vector<SampledInput> inputs, Done done)
    : inputs_(std::move(inputs)), done_(std::move(done)) {}

void SampleJoin::add_sample(std::int64_t start_ns, std::int64_t end_ns,
                            std::vector<double> values) {
  if (end_ns <= start_ns || (!samples_.empty() && end_ns <= samples_.back().end_ns)) return;
  if (!samples_.empty()) start_ns = std::max(start_ns, samples_.back().end_ns);
  samples_.push_back({start_ns, end_ns, std::move(values)});
  if (samples_.size() > most_samples) samples_.pop_front();
}

void SampleJoin::add_work(TracedActivity traced) {
  const std::int64_t start_ns = traced.activity.start_ns;
  if (start_ns <= 0 || traced.activity.end_ns < start_ns ||
      traced.activity.end_ns > INT64_MAX / 2) {
    done_(std::move(traced), {});
    return;
  }
  unsampled_.emplace(start_ns, std::move(traced));
  for (Work* work : {&unsampled_, &entered_}) {
    while (work->size() > most_work) done_(std::move(work->extract(work->begin()).mapped()), {});
  }
}

SampleJoin::Samples SampleJoin::samples_of(const wire::Activity& activity) {
  return {
      std::ranges::upper_bound(samples_, activity.start_ns - clock_error_ns, {}, &Sample::end_ns),
      std::ranges::lower_bound(samples_, activity.end_ns + clock_error_ns, {}, &Sample::start_ns)};
}

void SampleJoin::enter(const wire::Activity& activity) {
  for (Sample& sample : samples_of(activity)) {
    ++sample.occupants;
    sample.busy_ns += overlap_ns(activity, sample);
  }
}

void SampleJoin::settle(std::int64_t complete_until_ns) {
  if (samples_.empty()) return;
  std::int64_t until_ns = std::min(complete_until_ns, samples_.back().end_ns);
  for (auto its = unsampled_.begin(); its != unsampled_.end() && its->first < until_ns;) {
    if (its->second.activity.end_ns + clock_error_ns > samples_.back().end_ns) {
      until_ns = its->first;
      break;
    }
    enter(its->second.activity);
    entered_.insert(unsampled_.extract(its++));
  }
  // Later work can still enter a sample that ends after this.
  const std::int64_t closed_ns = until_ns - clock_error_ns;
  for (auto its = entered_.begin(); its != entered_.end();) {
    const Samples samples = samples_of(its->second.activity);
    if (!samples.empty() && samples.back().end_ns > closed_ns) {
      ++its;
      continue;
    }
    const Part part = part_of(its->second.activity);
    done_(std::move(entered_.extract(its++).mapped()), part);
  }
  const std::int64_t needed_ns =
      entered_.empty() ? closed_ns : std::min(closed_ns, entered_.begin()->first - clock_error_ns);
  while (samples_.size() > 1 && samples_.front().end_ns < needed_ns) samples_.pop_front();
}

void SampleJoin::finish() {
  for (const auto& [start_ns, traced] : unsampled_) enter(traced.activity);
  entered_.merge(unsampled_);
  for (auto& [start_ns, traced] : std::exchange(entered_, {})) {
    const Part part = part_of(traced.activity);
    done_(std::move(traced), part);
  }
}

SampleJoin::Part SampleJoin::part_of(const wire::Activity& activity) {
  const Samples samples = samples_of(activity);
  const double duration = std::max(1.0, static_cast<double>(activity.end_ns - activity.start_ns));
  double sampled_ns = 0;
  double alone_ns = 0;
  double busy_ns = 0;
  bool is_alone = true;
  for (const Sample& sample : samples) {
    sampled_ns += overlap_ns(activity, sample);
    alone_ns += sample.occupants == 1 ? overlap_ns(activity, sample) : 0;
    busy_ns += overlap_ns(activity, sample) > 0 ? sample.busy_ns : 0;
    is_alone = is_alone && sample.occupants == 1;
  }
  // One sample ends a little before the next begins.
  const bool is_covered = sampled_ns >= 0.99 * duration;
  const bool is_exact = is_alone && is_covered;
  const bool is_scaled = !is_exact && alone_ns >= duration / 2;
  if (!is_covered && !is_scaled) return {};
  if (!is_exact && !is_scaled && duration < least_share * busy_ns) return {.is_crowded_out = true};

  Part part{std::vector<double>(inputs_.size())};
  if (!is_exact) {
    part.caution = is_scaled ? results::Caution::own_samples : results::Caution::shared_samples;
  }
  const double scale = is_scaled ? duration / alone_ns : 1;
  std::vector<double> weights(inputs_.size());
  for (const Sample& sample : samples) {
    if (is_scaled && sample.occupants > 1) continue;
    const double own_ns = overlap_ns(activity, sample);
    const auto length_ns = static_cast<double>(sample.end_ns - sample.start_ns);
    const double share = sample.busy_ns > 0 ? own_ns / sample.busy_ns : 1.0 / sample.occupants;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const Kind kind = inputs_[i].kind;
      const double weight = kind == Kind::count      ? scale * share
                            : kind == Kind::clock    ? scale * own_ns / length_ns
                            : kind == Kind::rate     ? scale * share * length_ns / duration
                            : kind == Kind::quotient ? share * sample.values.at(inputs_[i].weight)
                                                     : own_ns;
      if (weight == 0) continue;  // an idle sample's quotient may be 0 / 0
      part.values[i] += weight * sample.values.at(i);
      weights[i] += weight;
    }
  }
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const bool is_mean = inputs_[i].kind == Kind::quotient || inputs_[i].kind == Kind::setting;
    if (is_mean) part.values[i] /= weights[i];
  }
  return part;
}

}  // namespace counterbook::profiler
