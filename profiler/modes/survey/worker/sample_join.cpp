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

// cuBLAS clears a word before a product. That takes a microsecond, and explains no count.
bool is_negligible(const wire::Activity& work) { return work.bytes > 0 && work.bytes <= 1024; }

double overlap_ns(const auto& work, const auto& sample) {
  return static_cast<double>(std::max<std::int64_t>(
      0, std::min(work.end_ns, sample.end_ns) - std::max(work.start_ns, sample.start_ns)));
}

double length_ns(const auto& span) { return static_cast<double>(span.end_ns - span.start_ns); }

}  // namespace

SampleJoin::SampleJoin(std::vector<SampledInput> inputs, Done done)
    : inputs_(std::move(inputs)), done_(std::move(done)) {}

void SampleJoin::add_sample(std::int64_t start_ns, std::int64_t end_ns,
                            std::vector<double> values) {
  if (end_ns <= start_ns || (!samples_.empty() && end_ns <= samples_.back().end_ns)) return;
  if (!samples_.empty()) start_ns = std::max(start_ns, samples_.back().end_ns);
  samples_.push_back({{start_ns, end_ns}, std::move(values)});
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
    if (is_negligible(activity)) continue;
    sample.busy_ns += overlap_ns(activity, sample);
    sample.last_occupant = {activity.start_ns, activity.end_ns};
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
    // The sample after its last tells a neighbour's pace.
    if (samples.end() == samples_.end() || samples.end()->end_ns > closed_ns) {
      ++its;
      continue;
    }
    const Part part = part_of(its->second.activity);
    done_(std::move(entered_.extract(its++).mapped()), part);
  }
  const std::int64_t needed_ns =
      entered_.empty() ? closed_ns : std::min(closed_ns, entered_.begin()->first - clock_error_ns);
  while (samples_.size() > 2 && samples_[1].end_ns < needed_ns) samples_.pop_front();
}

void SampleJoin::finish() {
  for (const auto& [start_ns, traced] : unsampled_) enter(traced.activity);
  entered_.merge(unsampled_);
  for (auto& [start_ns, traced] : std::exchange(entered_, {})) {
    const Part part = part_of(traced.activity);
    done_(std::move(traced), part);
  }
}

// What of a value adds up over time.
double SampleJoin::amount_in(const Sample& sample, std::size_t input) const {
  const double value = sample.values.at(input);
  if (inputs_[input].kind == Kind::rate) return value * length_ns(sample);
  if (inputs_[input].kind != Kind::quotient) return value;
  const double weight = sample.values.at(inputs_[input].weight);
  return weight == 0 ? 0 : value * weight;  // an idle sample's quotient may be 0 / 0
}

// Work that has the sample before or after to itself is expected to keep that pace. What is left
// goes to the others by time, or with none to the one that begins here, since kernels often begin
// with a burst. The shares of a sample add up to one.
double SampleJoin::share_of(const Span& work, const Place& sample, std::size_t input) const {
  if (sample->occupants == 1 || sample->busy_ns == 0) return 1.0 / sample->occupants;
  const double own_ns = overlap_ns(work, *sample);
  std::optional<Span> known;
  std::optional<double> own;
  double expected = 0;
  double others_ns = sample->busy_ns;
  const auto expect_from = [&](const Sample& beside) {
    const Span& its = beside.last_occupant;
    const double seen_ns = overlap_ns(its, beside);
    if (beside.occupants != 1 || seen_ns < length_ns(beside) / 2 || its == known) return;
    const double amount = amount_in(beside, input) * overlap_ns(its, *sample) / seen_ns;
    known = its;
    expected += amount;
    others_ns -= overlap_ns(its, *sample);
    if (its == work) own = amount;
  };
  if (sample != samples_.begin()) expect_from(sample[-1]);
  if (sample + 1 != samples_.end()) expect_from(sample[1]);

  const bool has_starter =
      known && known->start_ns > sample->start_ns && overlap_ns(*known, *sample) > 0;
  const double left =
      others_ns > 0 || has_starter ? std::max(0.0, amount_in(*sample, input) - expected) : 0;
  if (!(expected + left > 0)) return own_ns / sample->busy_ns;
  const double of_left = others_ns > 0 ? (own ? 0 : own_ns / others_ns) : (known == work ? 1 : 0);
  return (own.value_or(0) + of_left * left) / (expected + left);
}

SampleJoin::Part SampleJoin::part_of(const wire::Activity& activity) {
  const Samples samples = samples_of(activity);
  const Span work{activity.start_ns, activity.end_ns};
  const double duration = std::max(1.0, length_ns(work));
  double sampled_ns = 0;
  double alone_ns = 0;
  double busy_ns = 0;
  bool is_alone = true;
  for (const Sample& sample : samples) {
    sampled_ns += overlap_ns(work, sample);
    alone_ns += sample.occupants == 1 ? overlap_ns(work, sample) : 0;
    busy_ns += overlap_ns(work, sample) > 0 ? sample.busy_ns : 0;
    is_alone = is_alone && sample.occupants == 1;
  }
  // One sample ends a little before the next begins.
  const bool is_covered = sampled_ns >= 0.99 * duration;
  const bool is_mostly_alone = alone_ns >= duration / 2;
  if (!is_covered && !is_mostly_alone) return {};
  const bool is_small = !is_mostly_alone && duration < least_share * busy_ns;
  if (!is_alone && (is_small || is_negligible(activity))) return {.is_crowded_out = true};

  Part part{std::vector<double>(inputs_.size())};
  if (!is_alone || !is_covered) {
    part.caution =
        is_mostly_alone ? results::Caution::own_samples : results::Caution::shared_samples;
  }
  const double scale = is_covered ? 1 : duration / sampled_ns;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const auto [kind, weight] = inputs_[i];
    double sum = 0;
    double weights = 0;
    for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
      const double own_ns = overlap_ns(work, *sample);
      const double share = kind == Kind::clock     ? own_ns / length_ns(*sample)
                           : kind == Kind::setting ? own_ns / sampled_ns
                                                   : share_of(work, sample, i);
      if (share > 0) sum += share * amount_in(*sample, i);
      if (kind == Kind::quotient)
        weights += share_of(work, sample, weight) * sample->values[weight];
    }
    part.values[i] = kind == Kind::quotient  ? sum / weights
                     : kind == Kind::setting ? sum
                     : kind == Kind::rate    ? scale * sum / duration
                                             : scale * sum;
  }
  return part;
}

}  // namespace counterbook::profiler
