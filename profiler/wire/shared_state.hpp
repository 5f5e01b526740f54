#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

#include "base/process/descriptor.hpp"

namespace counterbook::profiler::wire {

// What all the processes of one run share, in a mapped file that outlives a crash of any of them.
class SharedState {
 public:
  // The measured kernel that a process is waiting for. An agent that hangs cannot send that.
  struct alignas(8) Awaited {
    std::uint64_t pid : 24 = 0;  // 0 for none
    std::uint64_t kernel : 24 = 0;
    std::uint64_t serial : 16 = 0;  // tells one wait from the next

    bool operator==(const Awaited&) const = default;
  };

  struct Counts {
    std::atomic<std::int64_t> launches;   // on any device
    std::atomic<std::int64_t> on_device;  // of those, on the job's
    std::atomic<std::int64_t> enabled;    // of those, while profiling was on
    std::atomic<std::int64_t> matched;    // of those, of a kernel that fits the pattern
    std::atomic<bool> stop_requested;
    std::atomic<bool> is_held;  // a process that starts CUDA waits meanwhile
    std::atomic<Awaited> awaited;
    std::atomic<std::chrono::nanoseconds> sample_interval;  // set while the program is held
    // From then on, the sampler is behind with its decoding.
    std::atomic<std::chrono::steady_clock::time_point> sampler_due;
  };

  // `turns_path` is for turns that are taken with other jobs too.
  explicit SharedState(const std::string& path, const std::string& turns_path = {});
  ~SharedState();
  SharedState(const SharedState&) = delete;
  SharedState& operator=(const SharedState&) = delete;

  Counts* operator->() const { return counts_; }

  // A GPU's counters serve one process at a time, so processes take turns.
  void take_turn();
  bool take_turn_within(std::chrono::milliseconds patience);
  bool turn_is_wanted() const;
  void end_turn();

 private:
  Descriptor file_;
  Descriptor turns_;
  Counts* counts_;
};

}  // namespace counterbook::profiler::wire
