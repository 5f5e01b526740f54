#pragma once

#include <condition_variable>
#include <cstddef>
#include <list>
#include <mutex>

namespace counterbook::api {

// Lets one thread through at a time, in the order in which they came. Hold it with a
// std::lock_guard.
class Gate {
 public:
  explicit Gate(std::size_t max_waiting) : max_waiting_(max_waiting) {}

  void lock();  // throws a busy Error when the line is full
  bool try_lock();
  void unlock();

  // Turns away those that wait, and all that would have to.
  void close();

 private:
  std::size_t max_waiting_;
  std::mutex mutex_;
  bool taken_ = false;
  bool closed_ = false;
  std::list<std::condition_variable> line_;  // one each, so that a turn wakes one thread
};

}  // namespace counterbook::api
