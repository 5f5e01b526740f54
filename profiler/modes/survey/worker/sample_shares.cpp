#include "profiler/modes/survey/worker/sample_shares.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "profiler/modes/survey/worker/repeat_fit.hpp"

namespace counterbook::profiler {

namespace {

// Work that has the sample before or after to itself is expected to keep that pace. What is left
// goes to the others by time, or with none to the one that begins here, since kernels often begin
// with a burst.
void share_by_pace(const SharedSamples& samples, std::span<const double> amounts, std::size_t at,
                   std::vector<double>& shares) {
  const SharedSample& sample = samples[static_cast<std::ptrdiff_t>(at)];
  const std::vector<Occupant>& occupants = sample.occupants;
  const std::size_t first = shares.size();
  shares.resize(first + occupants.size(), 1.0 / static_cast<double>(occupants.size()));
  if (!sample.is_shared() || sample.busy_ns == 0) return;
  const std::span parts = std::span(shares).subspan(first);

  const auto pace_of = [&](const Occupant& its) -> std::optional<double> {
    for (const std::size_t place : {at - 1, at + 1}) {
      if (place >= samples.size()) continue;
      const SharedSample& beside = samples[static_cast<std::ptrdiff_t>(place)];
      // Occupants that are only near it have none of its time, and get none of its counts.
      const double seen_ns = beside.time_of(its);
      if (seen_ns >= std::max(beside.busy_ns, beside.length_ns() / 2))
        return amounts[place] / seen_ns;
    }
    return std::nullopt;
  };
  double others_ns = 0;
  double* of_starter = nullptr;
  for (std::size_t i = 0; i < occupants.size(); ++i) {
    const double time_ns = sample.time_of(occupants[i]);
    const std::optional<double> pace = pace_of(occupants[i]);
    parts[i] = pace.value_or(0) * time_ns;
    if (!pace) others_ns += time_ns;
    if (pace && time_ns > 0 && occupants[i].start_ns > sample.start_ns) of_starter = &parts[i];
  }
  const double left = std::max(0.0, amounts[at] - std::reduce(parts.begin(), parts.end()));
  if (others_ns == 0 && of_starter != nullptr) *of_starter += left;
  for (std::size_t i = 0; i < occupants.size() && others_ns > 0; ++i) {
    if (!pace_of(occupants[i])) parts[i] = left * sample.time_of(occupants[i]) / others_ns;
  }
  const double sum = std::reduce(parts.begin(), parts.end());
  for (std::size_t i = 0; i < occupants.size(); ++i) {
    parts[i] = sum > 0 ? parts[i] / sum : sample.time_of(occupants[i]) / sample.busy_ns;
  }
}

}  // namespace

void share_samples(const SharedSamples& wanted, const SharedSamples& known,
                   const std::vector<SampledInput>& inputs) {
  const bool has_shared = std::ranges::any_of(wanted, &SharedSample::is_shared);
  const RepeatFit fit(has_shared ? known : SharedSamples());
  std::size_t before = 0;
  for (auto sample = known.begin(); sample != wanted.begin(); ++sample) {
    before += sample->occupants.size();
  }
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    std::vector<double> amounts;
    for (const SharedSample& sample : known) {
      const double amount = sample.amount(inputs, input);
      amounts.push_back(std::isfinite(amount) ? std::abs(amount) : 0);  // one must not spoil all
    }
    std::vector<double> shares;
    for (std::size_t at = 0; at < known.size(); ++at) share_by_pace(known, amounts, at, shares);
    if (inputs[input].is_of_work()) fit.improve(shares, amounts);
    std::size_t next = before;
    for (SharedSample& sample : wanted) {
      for (Occupant& occupant : sample.occupants) occupant.shares.push_back(shares[next++]);
    }
  }
}

}  // namespace counterbook::profiler
