#pragma once

#include <poll.h>

#include <optional>
#include <string>
#include <system_error>

#include "profiler/worker/devices/gpu_lock.hpp"

namespace counterbook::profiler {

// Ranks that share a GPU hold it together, but it has one sampler. The first to ask gets that. The
// others connect to its lock, before their programs start, and the connection waits there as a
// mark.
class SamplerLock {
 public:
  explicit SamplerLock(const std::string& uuid) {
    const std::string name = "counterbook-sampler-" + uuid;
    for (int tries = 0; tries < 1000; ++tries) {
      lock_ = try_lock(name);
      if (lock_) return;
      try {
        wire::connect_to(name);
        return;
      } catch (const std::system_error& error) {
        if (error.code() != std::errc::connection_refused) throw;
        poll(nullptr, 0, 1);  // its holder has just ended, or does not listen yet
      }
    }
  }

  bool is_ours() const { return lock_.has_value(); }

  bool has_seen_other_ranks() const {
    pollfd waiting{lock_ ? lock_->get() : -1, POLLIN, 0};
    return poll(&waiting, 1, 0) > 0;
  }

 private:
  std::optional<Descriptor> lock_;
};

}  // namespace counterbook::profiler
