#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <ranges>
#include <vector>

#include "profiler/modes/survey/sampled_input.hpp"

namespace counterbook::profiler {

struct TimeSpan {
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;

  double length_ns() const { return static_cast<double>(end_ns - start_ns); }
  double overlap_ns(const TimeSpan& other) const {
    return static_cast<double>(std::max<std::int64_t>(
        0, std::min(end_ns, other.end_ns) - std::max(start_ns, other.start_ns)));
  }
};

// A launch, for each sample that it may have added to.
struct Occupant : TimeSpan {
  std::size_t launch = 0;
  std::size_t kind = 0;        // the same for launches that repeat each other
  bool is_negligible = false;  // it explains no count
  std::vector<double> shares;  // for each input; those of a sample's occupants add up to one
};

struct SharedSample : TimeSpan {
  std::vector<double> values;
  std::vector<Occupant> occupants;
  double busy_ns = 0;  // summed over them

  bool is_shared() const { return occupants.size() > 1; }
  double time_of(const Occupant& its) const { return its.is_negligible ? 0 : overlap_ns(its); }

  // What of a value adds up over time.
  double amount(const std::vector<SampledInput>& inputs, std::size_t input) const {
    const double value = values.at(input);
    if (inputs[input].kind == SampledInput::Kind::rate) return value * length_ns();
    if (inputs[input].kind != SampledInput::Kind::quotient) return value;
    const double weight = values.at(inputs[input].weight);
    return weight == 0 ? 0 : value * weight;  // an idle sample's quotient may be 0 / 0
  }
};

using SharedSamples = std::ranges::subrange<std::deque<SharedSample>::iterator>;

}  // namespace counterbook::profiler
