#pragma once

#include <atomic>
#include <exception>
#include <utility>

#include "profiler/wire/channel.hpp"
#include "profiler/wire/messages.hpp"
#include "profiler/wire/shared_state.hpp"

namespace counterbook::profiler::agent {

// This process's tie to its job.
struct JobLink {
  JobLink(Descriptor socket, const wire::Hello& hello)
      : channel(std::move(socket)),
        settings(channel.ask(hello).as<wire::Settings>()),
        shared(settings.shared_state_path, settings.turns_path) {}

  // Nothing may be thrown into the program. After a failure the agent stands aside.
  template <typename Work>
  void attempt(Work&& work) noexcept {
    if (ended) return;
    try {
      work();
    } catch (const std::exception& error) {
      give_up(error);
    }
  }

  void report_unmeasured(std::vector<std::int64_t> launches, const std::string& reason) {
    std::erase(launches, wire::unselected);
    if (!launches.empty()) channel.send(wire::Unmeasured{std::move(launches), reason});
  }

  wire::Channel channel;
  const wire::Settings settings;
  wire::SharedState shared;
  std::atomic<bool> ended = false;
  std::atomic<std::int64_t> rotated_launches = 0;  // of shapes that still lacked a pass

 private:
  void give_up(const std::exception& error) noexcept {
    ended = true;
    try {
      shared->awaited = wire::SharedState::Awaited();
      shared.end_turn();
      channel.send(wire::Failure{problem_of(error)});
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the worker has gone
    }
  }
};

// For its life, tells the worker which measured kernel this process is waiting for.
class Awaiting {
 public:
  Awaiting(JobLink& link, std::int64_t kernel) : link_(link), outer_(link.shared->awaited) {
    publish({static_cast<std::uint64_t>(getpid()), static_cast<std::uint64_t>(kernel)});
  }
  ~Awaiting() { publish(std::cmp_equal(+outer_.pid, getpid()) ? outer_ : Awaited()); }
  Awaiting(const Awaiting&) = delete;
  Awaiting& operator=(const Awaiting&) = delete;

 private:
  using Awaited = wire::SharedState::Awaited;

  void publish(Awaited awaited) {
    awaited.serial = link_.shared->awaited.load().serial + 1;
    link_.shared->awaited = awaited;
  }

  JobLink& link_;
  Awaited outer_;
};

// One mode's way of collecting. It lives as long as the process, unless it was attached.
class Collector {
 public:
  virtual ~Collector() = default;

  // Called about ten times a second, on the agent's own thread.
  virtual void tick() = 0;

  // Hands over all that is left, and collects no more. Called on any thread.
  virtual void finish() = 0;
};

// Has finish() called before the exit handlers that have been registered so far. CUPTI registers
// its own as it goes, so call this after starting any part of it.
void finish_at_exit();

}  // namespace counterbook::profiler::agent
