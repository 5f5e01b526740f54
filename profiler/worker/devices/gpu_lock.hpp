#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "profiler/gpu_holder.hpp"
#include "profiler/wire/channel.hpp"

namespace counterbook::profiler {

struct GpuLock {
  std::optional<Descriptor> lock;
  std::optional<Descriptor> holder;
};

inline bool is_held_by_our_launch(const std::string& uuid, const std::optional<Rank>& rank) {
  return rank && std::ranges::any_of(holders_of(uuid, rank), &GpuHolder::is_of_our_launch);
}

// The lock is the name of a socket, which needs no file that all users can write and ends with its
// process.
inline std::optional<Descriptor> try_lock(const std::string& name) try {
  return wire::listen_on(name);
} catch (const std::system_error& error) {
  if (error.code() != std::errc::address_in_use) throw;
  return std::nullopt;
}

// One job holds a GPU at a time, whatever its user and data folder, or the ranks of one launch do.
// Only the first rank has the lock, so a job also makes itself known and then looks for others.
inline std::optional<GpuLock> try_lock_gpu(const std::string& uuid,
                                           const std::optional<Rank>& rank = {}) {
  if (other_holder_of(uuid, rank)) return std::nullopt;
  GpuLock held;
  if (!is_held_by_our_launch(uuid, rank)) {
    held.lock = try_lock("counterbook-gpu-" + uuid);
    if (!held.lock) return std::nullopt;
  }
  held.holder = try_lock(holder_address(uuid, rank));
  if (!held.holder || other_holder_of(uuid, rank)) return std::nullopt;
  return held;
}

}  // namespace counterbook::profiler
