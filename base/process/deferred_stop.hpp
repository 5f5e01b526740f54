#pragma once

namespace counterbook {

// Ctrl-Z, or the terminal's stop of a background job, waits until no thread has one of these.
// Other processes would wait for as long as a stopped one held their lock.
class DeferredStop {
 public:
  // Once, in a process that a shell may stop.
  static void take_signals();

  DeferredStop();
  ~DeferredStop();
  DeferredStop(const DeferredStop&) = delete;
  DeferredStop& operator=(const DeferredStop&) = delete;
};

}  // namespace counterbook
