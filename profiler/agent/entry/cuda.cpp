// The driver loads the library that CUDA_INJECTION64_PATH names, and calls it from cuInit.
// Python's `measure` loads it into a running process instead, and attaches it for each block.
#include <poll.h>

#include <algorithm>
#include <condition_variable>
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

// Not destroyed at exit, because the driver calls back until the process is gone.
JobLink* link = nullptr;
Collector* collector = nullptr;
std::jthread* own_thread = nullptr;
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
  if (link == nullptr) return;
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

// NOLINTNEXTLINE(performance-unnecessary-value-param): as a thread is given it
void keep_time(std::stop_token stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!link->ended) {
    stopped.wait_for(lock, stop, tick_interval, [] { return false; });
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
  own_thread = new std::jthread(keep_time);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

// A forked child cannot use CUDA. It must not speak for its parent, or keep the job waiting.
void leave_job_to_parent() {
  if (link == nullptr) return;
  link->ended = true;
  link->channel.close();
}

// Where the job is over, the program goes on without it.
bool join_job(const char* address) noexcept try {
  if (address == nullptr || link != nullptr) return false;
  if (std::exchange(own_pid, getpid()) == 0) pthread_atfork(nullptr, nullptr, leave_job_to_parent);
  link =
      new JobLink(wire::connect_to(address), wire::Hello{own_pid, command_line()}.with_own_rank());
  while (link->shared->is_held && !link->shared->stop_requested) poll(nullptr, 0, 1);
  link->attempt([] {
    collector = make_collector().release();
    finish_at_exit();
    if (!link->settings.is_attached) catch_exits();
    start_own_thread();
  });
  return !link->ended;
} catch (const std::exception&) {
  return false;
}

void leave_job() {
  if (getpid() != own_pid) return;
  finish(false);
  delete std::exchange(own_thread, nullptr);
  delete std::exchange(collector, nullptr);
  delete std::exchange(link, nullptr);
}

}  // namespace

void finish_at_exit() {
  std::atexit([] { finish(false); });
}

}  // namespace counterbook::profiler::agent

#pragma GCC visibility push(default)
extern "C" {

namespace agent = counterbook::profiler::agent;

// NOLINTNEXTLINE(readability-identifier-naming)
int InitializeInjection() {
  agent::join_job(std::getenv(counterbook::profiler::wire::address_variable));
  return 1;
}

// Where it fails, the job has the cause. Detach in either case.
int counterbook_attach(const char* address) { return agent::join_job(address) ? 1 : 0; }
void counterbook_detach() { agent::leave_job(); }

// While this grows, another repeat of the work would give more values.
long counterbook_rotated_launches() {
  return agent::link != nullptr ? agent::link->rotated_launches.load() : 0;
}
}
#pragma GCC visibility pop
