// The driver loads the library that CUDA_INJECTION64_PATH names, and calls it from cuInit.
#include <poll.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "profiler/agent/collectors.hpp"
#include "profiler/agent/imports.hpp"

namespace counterbook::profiler::agent {

namespace {

constexpr std::chrono::milliseconds tick_interval(100);
constexpr std::chrono::seconds time_to_hand_over(5);

// Never destroyed, because the driver calls back until the process is gone.
JobLink* link = nullptr;
Collector* collector = nullptr;
pid_t own_pid = 0;
std::atomic<bool> is_exiting = false;

std::string command_line() {
  std::ifstream file("/proc/self/cmdline");
  std::string text;
  for (std::string word; std::getline(file, word, '\0');) text += (text.empty() ? "" : " ") + word;
  return text;
}

std::unique_ptr<Collector> make_collector() {
#define CHOOSE(name) \
  if (link->settings.mode == #name) return name##_collector(*link);
  FOR_EACH_MODE_WITH_AN_AGENT(CHOOSE)
#undef CHOOSE
  throw std::logic_error("this mode has no agent");
}

void finish(bool stopped) {
  link->attempt([&] { collector->finish(); });
  link->attempt([&] { link->channel.send(wire::Goodbye{stopped}); });
  link->ended = true;
}

// Python's forked workers leave this way, past all exit handlers. It may be called in a signal
// handler, so the agent's own thread does the work.
[[noreturn]] void hand_over_and_exit(int status) {
  if (getpid() == own_pid) {
    is_exiting = true;
    const auto deadline = std::chrono::steady_clock::now() + time_to_hand_over;
    while (!link->ended && std::chrono::steady_clock::now() < deadline) poll(nullptr, 0, 1);
  }
  _exit(status);
}

void catch_exits() {
  static auto* const redirects =
      new std::array<ImportRedirect, 2>{{{"_exit", reinterpret_cast<void*>(hand_over_and_exit)},
                                         {"_Exit", reinterpret_cast<void*>(hand_over_and_exit)}}};
  for (ImportRedirect& redirect : *redirects) redirect.apply();
}

void keep_time() {
  while (!link->ended) {
    std::this_thread::sleep_for(tick_interval);
    if (is_exiting || link->shared->stop_requested) finish(!is_exiting);
    link->attempt([] { collector->tick(); });
  }
}

// With every signal blocked, so that the program's own threads go on getting them.
void start_own_thread() {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(keep_time).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void join_job() {
  const char* address = std::getenv(wire::address_variable);
  if (address == nullptr || link != nullptr) return;
  own_pid = getpid();
  link =
      new JobLink(wire::connect_to(address), wire::Hello{own_pid, command_line()}.with_own_rank());
  // A forked child cannot use CUDA. It must not speak for its parent, or keep the job waiting.
  pthread_atfork(nullptr, nullptr, [] {
    link->ended = true;
    link->channel.close();
  });
  while (link->shared->is_held && !link->shared->stop_requested) poll(nullptr, 0, 1);
  link->attempt([] {
    collector = make_collector().release();
    finish_at_exit();
    catch_exits();
    start_own_thread();
  });
}

}  // namespace

void finish_at_exit() {
  std::atexit([] { finish(false); });
}

}  // namespace counterbook::profiler::agent

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) int InitializeInjection() try {
  counterbook::profiler::agent::join_job();
  return 1;
} catch (const std::exception&) {
  return 1;  // the job is over, and the program goes on without it
}
