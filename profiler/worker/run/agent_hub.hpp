#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "profiler/kernel_names.hpp"
#include "profiler/wire/channel.hpp"
#include "profiler/worker/rows/recorder.hpp"

namespace counterbook::profiler {

// Listens to the agents of one run, and lines up what they say for one thread to deal with.
// The line is bounded, so an agent that outruns the worker waits.
class AgentHub {
 public:
  struct Event {
    std::shared_ptr<Agent> agent;
    std::optional<wire::Frame> frame;  // none when the agent has gone
    std::optional<Problem> problem;    // then, what was wrong with its stream
  };

  explicit AgentHub(const wire::Settings& settings);
  ~AgentHub();

  // Whether it would be measured, did it not talk to other ranks.
  bool spares(const std::string& symbol) const;
  const std::string& address() const { return address_; }
  std::optional<Event> next(std::chrono::milliseconds patience);

  void hang_up();  // each agent still gets its last Event
  bool is_idle();  // no agent is connected, and no Event waits

 private:
  struct Connection {
    std::shared_ptr<Agent> agent;
    std::jthread reader;
  };

  void accept_agents(const std::stop_token& stop);
  void read(const std::stop_token& stop, const std::shared_ptr<Agent>& agent);
  void push(const std::stop_token& stop, Event event);

  KernelPattern pattern_;
  bool runs_as_is_;
  std::string address_;
  Descriptor listener_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Event> events_;
  std::size_t waiting_bytes_ = 0;
  std::list<Connection> connections_;
  std::jthread acceptor_;
};

}  // namespace counterbook::profiler
