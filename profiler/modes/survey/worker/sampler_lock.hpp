#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "profiler/worker/devices/gpu_lock.hpp"

namespace counterbook::profiler {

// Ranks that share a GPU hold it together, but it has one sampler. The first to ask gets that.
class SamplerLock {
 public:
  explicit SamplerLock(std::string uuid)
      : uuid_(std::move(uuid)), lock_(try_lock("counterbook-sampler-" + uuid_)) {}

  bool is_ours() const { return lock_.has_value(); }
  bool has_seen_other_ranks() const { return has_seen_other_ranks_; }

  // Cheap enough for every frame. A rank holds the GPU for longer than the pause between looks.
  void look_for_other_ranks() {
    const auto now = std::chrono::steady_clock::now();
    if (has_seen_other_ranks_ || now < next_look_) return;
    next_look_ = now + std::chrono::milliseconds(200);
    has_seen_other_ranks_ = is_held_by_our_launch(uuid_, rank_in_environment());
  }

 private:
  std::string uuid_;
  std::optional<Descriptor> lock_;
  std::chrono::steady_clock::time_point next_look_;
  bool has_seen_other_ranks_ = false;
};

}  // namespace counterbook::profiler
