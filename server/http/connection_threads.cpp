#include "server/http/connection_threads.hpp"

#include <system_error>
#include <utility>

namespace counterbook::http {

bool ConnectionThreads::start(std::function<void()> work) {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [this] { return running_.size() < most_; });
  const auto place = running_.emplace(running_.end());
  try {
    *place = std::jthread([this, place, work = std::move(work)] {
      work();
      std::jthread earlier;  // joined after the lock is released
      const std::scoped_lock ending(mutex_);
      earlier = std::exchange(last_ended_, std::move(*place));
      running_.erase(place);
      ended_.notify_all();
    });
    return true;
  } catch (const std::system_error&) {
    running_.erase(place);
    return false;
  }
}

void ConnectionThreads::join_all() {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [this] { return running_.empty(); });
  last_ended_ = {};
}

}  // namespace counterbook::http
