#include "base/process/deferred_stop.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <thread>

namespace counterbook {

namespace {

constexpr int stopping = -1;
std::atomic<int> holders = 0;
std::atomic<int> waiting_signal = 0;

// By the signal itself, which the shell reports, and which spares a process that has no shell.
void stop_with(int number) {
  const struct sigaction by_default{};
  struct sigaction ours{};
  sigaction(number, &by_default, &ours);
  sigset_t its;
  sigset_t blocked;
  sigemptyset(&its);
  sigaddset(&its, number);
  pthread_sigmask(SIG_UNBLOCK, &its, &blocked);  // a handler's own signal is blocked
  std::raise(number);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
  sigaction(number, &ours, nullptr);
}

void stop_if_free() {
  int none = 0;
  if (waiting_signal == 0 || !holders.compare_exchange_strong(none, stopping)) return;
  const int error = errno;
  if (const int number = waiting_signal.exchange(0)) stop_with(number);
  errno = error;
  holders = 0;
}

}  // namespace

void DeferredStop::take_signals() {
  struct sigaction noting{};
  noting.sa_handler = [](int number) {
    waiting_signal = number == SIGCONT ? 0 : number;
    stop_if_free();
  };
  noting.sa_flags = SA_RESTART;
  for (const int number : {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT}) {
    struct sigaction before{};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(number, &noting, nullptr);
  }
}

DeferredStop::DeferredStop() {
  int count = holders;
  while (count == stopping || !holders.compare_exchange_strong(count, count + 1)) {
    std::this_thread::yield();
    count = holders;
  }
}

DeferredStop::~DeferredStop() {
  --holders;
  stop_if_free();
}

}  // namespace counterbook
