#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "profiler/modes/survey/worker/shared_sample.hpp"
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

  // A later time is corrupt, and sums of earlier ones do not overflow.
  static constexpr std::int64_t latest_ns = INT64_MAX / 4;

  // A sample is shared out by those within `context_ns` of it.
  SampleJoin(std::vector<SampledInput> inputs, Done done, std::int64_t context_ns);

  void add_sample(std::int64_t start_ns, std::int64_t end_ns, std::vector<double> values);
  void add_work(TracedActivity traced);

  // All work that began before this time has been added.
  void settle(std::int64_t complete_until_ns);
  void settle_added_work();  // when no more is under way
  void finish();

 private:
  struct Work {
    TracedActivity traced;
    Occupant occupant;
  };
  using Queue = std::multimap<std::int64_t, Work>;  // by its start

  SharedSamples samples_between(std::int64_t from_ns, std::int64_t until_ns);
  SharedSamples samples_of(const TimeSpan& work);
  void enter(Occupant work);
  void deliver_until(std::int64_t until_ns, std::int64_t closed_ns);
  Part part_of(const Occupant& work);

  std::vector<SampledInput> inputs_;
  Done done_;
  std::int64_t context_ns_;
  std::deque<SharedSample> samples_;
  std::int64_t shared_until_ns_ = 0;  // the samples that end by then have their shares
  std::int64_t last_end_ns_ = 0;
  std::size_t launches_ = 0;
  std::size_t last_kind_ = 0;
  Queue unsampled_;  // its last sample has not come
  Queue entered_;    // in its samples, which others may yet share
};

}  // namespace counterbook::profiler
