#pragma once

#include <span>

#include "profiler/modes/survey/worker/shared_sample.hpp"

namespace counterbook::profiler {

// The samples' edges cut each repeat of a kernel at another place, so together the repeats show
// its pace in finer steps than a sample. This fits those paces to the samples by expectation
// maximisation: it shares each sample by the paces, takes the paces from the shares, and again.
class RepeatFit {
 public:
  explicit RepeatFit(const SharedSamples& samples);

  // `shares` has a first guess for each occupant of each sample, and `amounts` one for each sample.
  void improve(std::vector<double>& shares, std::span<const double> amounts) const;

 private:
  // The time that an occupant spends in one step of its kind, in one sample.
  struct Piece {
    std::size_t occupant;
    std::size_t launch;
    std::size_t step;
    double time_ns;
    double of_occupant;  // as a part of its time in the sample
  };
  struct Sample {
    std::size_t place;
    std::ranges::iota_view<std::size_t, std::size_t> pieces;
    bool is_shared;
  };
  struct Fit;

  std::vector<Piece> pieces_;
  std::vector<Sample> samples_;
  std::size_t steps_ = 0;
  std::size_t launches_ = 0;
};

}  // namespace counterbook::profiler
