#include "profiler/worker/run/agent_hub.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <random>

namespace counterbook::profiler {

namespace {

constexpr std::size_t most_waiting_bytes = 64 << 20;

std::size_t weight_of(const AgentHub::Event& event) {
  constexpr std::size_t of_fields = 2048;
  constexpr std::size_t of_activities = 8 << 20;
  if (!event.frame) return 0;
  return event.frame->blob.size() +
         (event.frame->fields.contains("activities") ? of_activities : of_fields);
}

// Any user can reach an abstract socket. A program may become root, and root's may become anyone.
bool is_trusted(const Descriptor& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         (peer.uid == geteuid() || peer.uid == 0);
}

}  // namespace

AgentHub::AgentHub(const wire::Settings& settings)
    : pattern_(settings.request),
      runs_as_is_(settings.runs_as_is),
      address_(fmt::format("counterbook-job-{}-{:08x}", getpid(), std::random_device()())),
      listener_(wire::listen_on(address_)),
      acceptor_([this](const std::stop_token& stop) { accept_agents(stop); }) {}

AgentHub::~AgentHub() { hang_up(); }

bool AgentHub::spares(const std::string& symbol) const {
  return !runs_as_is_ && pattern_.spares(symbol) && pattern_.matches(symbol);
}

void AgentHub::hang_up() {
  if (!acceptor_.joinable()) return;
  acceptor_.request_stop();
  shutdown(listener_.get(), SHUT_RDWR);
  acceptor_.join();
  const std::scoped_lock lock(mutex_);
  for (const Connection& connection : connections_) connection.agent->channel.shut_down();
}

bool AgentHub::is_idle() {
  const std::scoped_lock lock(mutex_);
  return connections_.empty();
}

std::optional<AgentHub::Event> AgentHub::next(std::chrono::milliseconds patience) {
  std::list<Connection> ended;  // joined once the lock is released
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, patience, [this] { return !events_.empty(); })) return std::nullopt;
  Event event = std::move(events_.front());
  events_.pop_front();
  waiting_bytes_ -= weight_of(event);
  if (!event.frame) {
    ended.splice(ended.end(), connections_,
                 std::ranges::find(connections_, event.agent, &Connection::agent));
  }
  changed_.notify_all();
  return event;
}

void AgentHub::accept_agents(const std::stop_token& stop) {
  pollfd readable{listener_.get(), POLLIN, 0};
  while (!stop.stop_requested()) {
    if (poll(&readable, 1, 50) <= 0) continue;
    Descriptor socket(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (socket.get() < 0 || !is_trusted(socket)) continue;
    auto agent = std::make_shared<Agent>(std::move(socket));
    const std::scoped_lock lock(mutex_);
    connections_.emplace_back(
        agent, std::jthread([this, agent](const std::stop_token& own) { read(own, agent); }));
  }
}

void AgentHub::read(const std::stop_token& stop, const std::shared_ptr<Agent>& agent) {
  std::optional<Problem> problem;
  try {
    while (auto frame = agent->channel.receive()) {
      // Answered here, so that the program does not wait behind the evaluation of a batch.
      if (frame->is<wire::Kernel>()) {
        const std::string name = frame->as<wire::Kernel>().symbol;
        const bool is_spared = !runs_as_is_ && pattern_.spares(name);
        agent->answer(wire::KernelMatch{pattern_.matches(name) && !is_spared, is_spared});
      } else if (frame->is<wire::RangeName>()) {
        const std::string name = frame->as<wire::RangeName>().name;
        agent->answer(
            wire::RangeMatch{pattern_.matches_range(name), results::without_running_numbers(name)});
        continue;
      }
      push(stop, {agent, std::move(frame)});
    }
  } catch (const std::exception& error) {
    problem = problem_of(error);
    agent->channel.shut_down();
  }
  push(stop, {agent, std::nullopt, problem});
}

void AgentHub::push(const std::stop_token& stop, Event event) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [this] { return waiting_bytes_ < most_waiting_bytes; });
  waiting_bytes_ += weight_of(event);
  events_.push_back(std::move(event));
  changed_.notify_all();
}

}  // namespace counterbook::profiler
