#include "profiler/modes/survey/worker/repeat_fit.hpp"

#include <cmath>
#include <unordered_map>
#include <utility>

namespace counterbook::profiler {

namespace {

constexpr std::size_t fewest_repeats = 8;
constexpr double steps_in_sample = 5;
constexpr double most_steps = 200;
constexpr int rounds = 60;
// A launch whose own samples are nearer than this to its kind's is taken to be like the rest.
constexpr double tolerance = 0.25;
// Among more, launches are too short to get values, and too many to keep up with.
constexpr std::size_t most_occupants = 8;

bool is_fitted(const SharedSample& sample) {
  return sample.busy_ns > 0 && sample.occupants.size() <= most_occupants;
}

struct Kind {
  std::size_t launches = 0;
  std::size_t first_step = 0;
  double steps = 0;  // none until it has repeated enough

  // Calls add(step, time_ns) for each step of the launch that lies in the sample.
  void cut(const Occupant& launch, const SharedSample& sample, const auto& add) const {
    const double step_ns = launch.length_ns() / steps;
    const double from =
        std::max(0.0, TimeSpan{launch.start_ns, sample.start_ns}.length_ns()) / step_ns;
    const double to = std::min(steps, from + sample.time_of(launch) / step_ns);
    for (auto step = static_cast<std::size_t>(from); static_cast<double>(step) < to; ++step) {
      const auto start = static_cast<double>(step);
      add(first_step + step, (std::min(to, start + 1) - std::max(from, start)) * step_ns);
    }
  }
};

}  // namespace

RepeatFit::RepeatFit(const SharedSamples& samples) {
  std::unordered_map<std::size_t, Kind> kinds;
  std::unordered_map<std::size_t, std::size_t> launches;
  for (const SharedSample& sample : samples | std::views::filter(is_fitted)) {
    for (const Occupant& its : sample.occupants) {
      Kind& kind = kinds[its.kind];
      if (!launches.try_emplace(its.launch, launches.size()).second) continue;
      if (++kind.launches != fewest_repeats) continue;
      const double steps = std::round(steps_in_sample * its.length_ns() / sample.length_ns());
      kind.steps = std::clamp(steps, 1.0, most_steps);
      kind.first_step = std::exchange(steps_, steps_ + static_cast<std::size_t>(kind.steps));
    }
  }
  launches_ = launches.size();
  if (steps_ == 0) return;

  std::size_t occupant = 0;
  for (std::size_t place = 0; const SharedSample& sample : samples) {
    const std::size_t first = pieces_.size();
    for (const Occupant& its : sample.occupants) {
      if (const double time_ns = sample.time_of(its); time_ns > 0 && is_fitted(sample)) {
        const auto add = [&](std::size_t step, double part_ns) {
          pieces_.push_back({occupant, launches.at(its.launch), step, part_ns, part_ns / time_ns});
        };
        // Work that seldom repeats has a step of its own here, and so takes what the others leave.
        const Kind& kind = kinds.at(its.kind);
        kind.steps > 0 ? kind.cut(its, sample, add) : add(steps_++, time_ns);
      }
      ++occupant;
    }
    if (pieces_.size() > first) {
      samples_.push_back({place, std::views::iota(first, pieces_.size()), sample.is_shared()});
    }
    ++place;
  }
}

// For one input.
struct RepeatFit::Fit {
  const RepeatFit& of;
  std::span<const double> amounts;
  std::vector<double> parts;    // each piece's, of its sample
  std::vector<double> weights;  // its time, times the scale of its launch
  std::vector<double> paces;    // each step's

  void take_paces() {
    paces.assign(of.steps_, 0);
    std::vector<double> times(of.steps_);
    for (const Sample& sample : of.samples_) {
      for (const std::size_t i : sample.pieces) {
        paces[of.pieces_[i].step] += parts[i] * amounts[sample.place];
        times[of.pieces_[i].step] += weights[i];
      }
    }
    for (std::size_t step = 0; step < paces.size(); ++step) {
      if (times[step] > 0) paces[step] /= times[step];
    }
  }

  double expected(std::size_t piece) const {
    return weights[piece] * paces[of.pieces_[piece].step];
  }

  // A kernel's work can depend on its data, which shows in the samples that it has to itself.
  void scale_launches() {
    std::vector<double> seen(of.launches_);
    std::vector<double> usual(of.launches_);
    for (const Sample& sample : of.samples_) {
      if (sample.is_shared) continue;
      const std::size_t launch = of.pieces_[sample.pieces.front()].launch;
      seen[launch] += amounts[sample.place];
      for (const std::size_t i : sample.pieces) usual[launch] += expected(i);
    }
    for (std::size_t i = 0; const Piece& piece : of.pieces_) {
      const double scale = usual[piece.launch] > 0 ? seen[piece.launch] / usual[piece.launch] : 1;
      weights[i++] *= std::abs(scale - 1) > tolerance ? scale : 1;
    }
  }

  // Going nearly twice as far in each round halves the rounds.
  void overshoot(const std::vector<double>& before) {
    for (std::size_t step = 0; step < paces.size(); ++step) {
      if (std::isnormal(before[step])) paces[step] *= std::pow(paces[step] / before[step], 0.9);
    }
  }

  void take_parts() {
    for (const Sample& sample : of.samples_) {
      double sum = 0;
      for (const std::size_t i : sample.pieces) sum += expected(i);
      if (!std::isnormal(sum)) continue;  // paces can dwindle until this has no inverse
      const double inverse = 1 / sum;
      for (const std::size_t i : sample.pieces) parts[i] = expected(i) * inverse;
    }
  }
};

void RepeatFit::improve(std::vector<double>& shares, std::span<const double> amounts) const {
  Fit fit{*this, amounts};
  for (const Piece& piece : pieces_) {
    fit.parts.push_back(shares[piece.occupant] * piece.of_occupant);
    fit.weights.push_back(piece.time_ns);
  }
  fit.take_paces();
  fit.scale_launches();
  for (int round = 0; round < rounds; ++round) {
    const std::vector<double> before = fit.paces;
    fit.take_paces();
    if (round > 0) fit.overshoot(before);
    fit.take_parts();
  }
  for (const Piece& piece : pieces_) shares[piece.occupant] = 0;
  for (std::size_t i = 0; const Piece& piece : pieces_) shares[piece.occupant] += fit.parts[i++];
}

}  // namespace counterbook::profiler
