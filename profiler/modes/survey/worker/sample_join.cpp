#include "profiler/modes/survey/worker/sample_join.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "profiler/modes/survey/options.hpp"
#include "profiler/modes/survey/worker/sample_shares.hpp"

namespace counterbook::profiler {

namespace {

using Kind = SampledInput::Kind;

// With less of its samples' time, what a launch would get is mostly its neighbours'.
constexpr double least_share = 0.25;

// A kernel that does not end holds back its process's trace. These bound what waits for it.
constexpr std::size_t most_samples = 400'000;
constexpr std::size_t most_work = 300'000;

constexpr std::int64_t never_ns = 2 * SampleJoin::latest_ns;

// cuBLAS clears a word before a product. That takes a microsecond, and explains no count.
bool is_negligible(const wire::Activity& work) { return work.bytes > 0 && work.bytes <= 1024; }

// A library's kernel has one grid for problems of any size, so the duration counts too.
std::size_t kind_of(const wire::Activity& work) {
  const double scale = std::round(std::log2(work.end_ns - work.start_ns + 1));
  return std::hash<std::string>()(
      fmt::format("{} {} {} {} {}", work.name, work.grid, work.block, work.bytes, scale));
}

}  // namespace

SampleJoin::SampleJoin(std::vector<SampledInput> inputs, Done done, std::int64_t context_ns)
    : inputs_(std::move(inputs)), done_(std::move(done)), context_ns_(context_ns) {}

void SampleJoin::add_sample(std::int64_t start_ns, std::int64_t end_ns,
                            std::vector<double> values) {
  if (end_ns <= start_ns || (!samples_.empty() && end_ns <= samples_.back().end_ns)) return;
  if (!samples_.empty()) start_ns = std::max(start_ns, samples_.back().end_ns);
  samples_.push_back({{start_ns, end_ns}, std::move(values)});
  if (samples_.size() > most_samples) samples_.pop_front();
}

void SampleJoin::add_work(TracedActivity traced) {
  const wire::Activity& its = traced.activity;
  if (its.start_ns <= 0 || its.end_ns < its.start_ns || its.end_ns >= latest_ns) {
    done_(std::move(traced), {});
    return;
  }
  last_end_ns_ = std::max(last_end_ns_, its.end_ns);
  const Occupant occupant{
      {its.start_ns, its.end_ns}, launches_++, kind_of(its), is_negligible(its)};
  unsampled_.emplace(occupant.start_ns, Work{std::move(traced), occupant});
  for (Queue* queue : {&unsampled_, &entered_}) {
    while (queue->size() > most_work) {
      done_(std::move(queue->extract(queue->begin()).mapped().traced), {});
    }
  }
}

// Those that end after the one time, and by the other.
SharedSamples SampleJoin::samples_between(std::int64_t from_ns, std::int64_t until_ns) {
  return {std::ranges::upper_bound(samples_, from_ns, {}, &TimeSpan::end_ns),
          std::ranges::upper_bound(samples_, until_ns, {}, &TimeSpan::end_ns)};
}

SharedSamples SampleJoin::samples_of(const TimeSpan& work) {
  return {std::ranges::upper_bound(samples_, work.start_ns - margin_ns, {}, &TimeSpan::end_ns),
          std::ranges::lower_bound(samples_, work.end_ns + margin_ns, {}, &TimeSpan::start_ns)};
}

// Two products of a layer can differ in nothing that shows, but in what runs before them.
void SampleJoin::enter(Occupant work) {
  if (!work.is_negligible) work.kind += 31 * std::exchange(last_kind_, work.kind);
  for (SharedSample& sample : samples_of(work)) {
    sample.occupants.push_back(work);
    sample.busy_ns += sample.time_of(work);
  }
}

void SampleJoin::settle(std::int64_t complete_until_ns) {
  if (samples_.empty()) return;
  std::int64_t until_ns = std::min(complete_until_ns, samples_.back().end_ns);
  for (auto its = unsampled_.begin(); its != unsampled_.end() && its->first < until_ns;) {
    if (its->second.occupant.end_ns + margin_ns > samples_.back().end_ns) {
      until_ns = its->first;
      break;
    }
    enter(its->second.occupant);
    entered_.insert(unsampled_.extract(its++));
  }
  // Later work can still enter a sample that ends after this.
  const std::int64_t closed_ns = until_ns - margin_ns;
  if (closed_ns - context_ns_ < shared_until_ns_ + context_ns_) return;
  deliver_until(closed_ns - context_ns_, closed_ns);

  std::int64_t needed_ns = shared_until_ns_ - context_ns_;
  if (!entered_.empty()) needed_ns = std::min(needed_ns, entered_.begin()->first - margin_ns);
  while (samples_.size() > 1 && samples_.front().end_ns < needed_ns) samples_.pop_front();
}

// Far enough past its end that it is neither held as context nor waits for a fuller window.
void SampleJoin::settle_added_work() {
  if (last_end_ns_ > 0) settle(last_end_ns_ + 4 * context_ns_);
}

void SampleJoin::finish() {
  for (const auto& [start_ns, work] : unsampled_) enter(work.occupant);
  entered_.merge(unsampled_);
  deliver_until(never_ns, never_ns);
}

void SampleJoin::deliver_until(std::int64_t until_ns, std::int64_t closed_ns) {
  const std::int64_t from_ns = std::exchange(shared_until_ns_, until_ns);
  share_samples(samples_between(from_ns, until_ns),
                samples_between(from_ns - context_ns_, closed_ns), inputs_);
  for (auto its = entered_.begin(); its != entered_.end() && its->first < until_ns;) {
    const SharedSamples samples = samples_of(its->second.occupant);
    if (!samples.empty() && samples.back().end_ns > until_ns) {
      ++its;
      continue;
    }
    const Part part = part_of(its->second.occupant);
    done_(std::move(entered_.extract(its++).mapped().traced), part);
  }
}

SampleJoin::Part SampleJoin::part_of(const Occupant& work) {
  const SharedSamples samples = samples_of(work);
  const double duration = std::max(1.0, work.length_ns());
  std::vector<const double*> shares;
  double sampled_ns = 0;
  double alone_ns = 0;
  double busy_ns = 0;
  for (const SharedSample& sample : samples) {
    const auto its = std::ranges::find(sample.occupants, work.launch, &Occupant::launch);
    if (its == sample.occupants.end() || its->shares.empty()) return {};  // it came too late
    shares.push_back(its->shares.data());
    sampled_ns += sample.overlap_ns(work);
    alone_ns += sample.is_shared() ? 0 : sample.overlap_ns(work);
    busy_ns += sample.overlap_ns(work) > 0 ? sample.busy_ns : 0;
  }
  const bool is_alone = std::ranges::none_of(samples, &SharedSample::is_shared);
  const bool is_covered = sampled_ns >= duration;
  const bool is_mostly_alone = alone_ns >= duration / 2;
  if (!is_covered && !is_mostly_alone) return {};
  const bool is_small = !is_mostly_alone && duration < least_share * busy_ns;
  if (!is_alone && (is_small || work.is_negligible)) return {.is_crowded_out = true};

  Part part{std::vector<double>(inputs_.size())};
  if (!is_alone || !is_covered) {
    part.caution =
        is_mostly_alone ? results::Caution::own_samples : results::Caution::shared_samples;
  }
  const double scale = duration / sampled_ns;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const auto [kind, weight] = inputs_[i];
    double sum = 0;
    double weights = 0;
    for (std::size_t place = 0; const SharedSample& sample : samples) {
      const double* its_shares = shares[place++];
      const double own_ns = sample.overlap_ns(work);
      const double share = kind == Kind::clock     ? own_ns / sample.length_ns()
                           : kind == Kind::setting ? own_ns / sampled_ns
                                                   : its_shares[i];
      if (share != 0) sum += share * sample.amount(inputs_, i);
      if (kind == Kind::quotient) weights += its_shares[weight] * sample.values[weight];
    }
    part.values[i] = kind == Kind::quotient  ? sum / weights
                     : kind == Kind::setting ? sum
                     : kind == Kind::rate    ? scale * sum / duration
                                             : scale * sum;
  }
  return part;
}

}  // namespace counterbook::profiler
