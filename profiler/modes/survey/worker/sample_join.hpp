#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <ranges>

#include "profiler/modes/survey/sampled_input.hpp"
#include "profiler/modes/trace/worker/traced_activity.hpp"

namespace counterbook::profiler {

// Gives each piece of work on the GPU its part of the samples that it overlaps. Samples come in
// order, and work in any, so both are held until settle() says that no earlier work can come.
class SampleJoin {
 public:
  struct Part {
    std::vector<double> values;  // none where samples of its time are missing, or it is crowded out
    std::optional<results::Caution> caution;
    bool is_crowded_out = false;  // other work has most of its samples' time
  };
  using Done = std::function<void(TracedActivity traced, const Part& part)>;

  SampleJoin(std::vector<SampledInput> inputs, Done done);

  void add_sample(std::int64_t start_ns, std::int64_t end_ns, std::vector<double> values);
  void add_work(TracedActivity traced);

  // All work that began before this time has been added.
  void settle(std::int64_t complete_until_ns);
  void finish();

 private:
  struct Span {
    std::int64_t start_ns = 0;
    std::int64_t end_ns = 0;
    bool operator==(const Span&) const = default;
  };
  struct Sample : Span {
    std::vector<double> values;
    int occupants = 0;
    double busy_ns = 0;  // summed over them
    Span last_occupant;
  };
  using Work = std::multimap<std::int64_t, TracedActivity>;  // by its start
  using Place = std::deque<Sample>::iterator;
  using Samples = std::ranges::subrange<Place>;

  Samples samples_of(const wire::Activity& activity);
  void enter(const wire::Activity& activity);
  double amount_in(const Sample& sample, std::size_t input) const;
  double share_of(const Span& work, const Place& sample, std::size_t input) const;
  Part part_of(const wire::Activity& activity);

  std::vector<SampledInput> inputs_;
  Done done_;
  std::deque<Sample> samples_;
  Work unsampled_;  // its last sample has not come
  Work entered_;    // in its samples, which others may yet share
};

}  // namespace counterbook::profiler
