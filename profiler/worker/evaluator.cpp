#include "profiler/worker/evaluator.hpp"

#include <sys/socket.h>

#include <cmath>
#include <cstring>

#include "base/process/spawn.hpp"
#include "catalog/counter_image.hpp"
#include "catalog/counter_sum.hpp"
#include "catalog/pass_configs.hpp"
#include "profiler/tools.hpp"
#include "profiler/worker/run/program.hpp"
#include "results/store/row_store.hpp"

namespace counterbook::profiler {

namespace {

constexpr timeval patience{.tv_sec = 120};

struct Evaluate {
  std::vector<std::size_t> ranges;
  WIRE_MESSAGE(Evaluate, ranges)
};

struct AddToSums {
  std::vector<std::vector<std::int64_t>> sums;
  bool are_means = false;
  WIRE_MESSAGE(AddToSums, sums, are_means)
};

struct Witnesses {
  std::vector<std::vector<std::string>> witnesses;
  WIRE_MESSAGE(Witnesses, witnesses)
};

struct TakeSum {
  std::int64_t sum = 0;
  WIRE_MESSAGE(TakeSum, sum)
};

// The blob holds the doubles.
struct Values {
  std::size_t count = 0;
  WIRE_MESSAGE(Values, count)
};

class EvaluationServer {
 public:
  explicit EvaluationServer(const Evaluator::Setup& setup)
      : evaluator_(setup.chip, setup.metrics, setup.list) {}

  std::vector<double> answer(const wire::Frame& request) {
    if (request.is<TakeSum>()) {
      const auto sum = sums_.extract(request.as<TakeSum>().sum);
      if (sum.empty()) throw std::logic_error("no such sum");
      return evaluator_.evaluate(sum.mapped().image(), 0);
    }
    const wire::Bytes& image = request.blob;
    std::vector<double> values;
    if (request.is<AddToSums>()) {
      const auto [sums, are_means] = request.as<AddToSums>();
      for (std::size_t range = 0; range < sums.size(); ++range) {
        for (const auto id : sums[range]) {
          catalog::CounterSum& sum = sums_.try_emplace(id, image).first->second;
          are_means ? sum.add_to_mean(image, range) : sum.add(image, range);
        }
      }
    } else {
      for (const std::size_t range : request.as<Evaluate>().ranges) {
        std::ranges::copy(evaluator_.evaluate(image, range), std::back_inserter(values));
      }
    }
    return values;
  }

 private:
  catalog::ImageEvaluator evaluator_;
  std::map<std::int64_t, catalog::CounterSum> sums_;
};

std::vector<double> values_in(const wire::Frame& reply) {
  std::vector<double> values(reply.as<Values>().count);
  if (!values.empty()) std::memcpy(values.data(), reply.blob.data(), reply.blob.size());
  std::ranges::replace_if(
      values, [](double value) { return !std::isfinite(value); }, results::no_value);
  return values;
}

}  // namespace

Evaluator::Evaluator(const std::string& cupti_path, const Setup& setup) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  channel_.emplace(Descriptor(ends[0]));
  const Descriptor theirs(ends[1]);
  const Descriptor null = open_null();
  pid_ = spawn({.command = {worker_path(), "evaluate"},
                .env = {{"COUNTERBOOK_CUPTI", cupti_path}},
                .streams = {theirs.get(), null.get(), null.get()},
                .own_group = true,  // out of the reach of Ctrl-C
                .dies_with_this_thread = true});
  own_helpers().insert(pid_);
  channel_->send(setup);
}

Evaluator::~Evaluator() {
  kill_and_wait(pid_);
  own_helpers().erase(pid_);
}

template <typename Message>
wire::Frame Evaluator::ask(const Message& message, const wire::Bytes& blob) {
  wire::Frame reply;
  try {
    reply = channel_->ask(message, blob);
  } catch (const std::system_error&) {
    throw ProblemError(
        {"evaluation_failed", "CUPTI crashed or hung while it read the counters.", fix_for_damage});
  }
  if (reply.is<wire::Failure>()) throw ProblemError(reply.as<wire::Failure>().problem);
  return reply;
}

std::vector<double> Evaluator::evaluate(const wire::Bytes& image,
                                        const std::vector<std::size_t>& ranges) {
  return values_in(ask(Evaluate{ranges}, image));
}

void Evaluator::add_to_sums(const wire::Bytes& image,
                            const std::vector<std::vector<std::int64_t>>& sums) {
  ask(AddToSums{sums}, image);
}

std::vector<double> Evaluator::take_sum(std::int64_t sum) { return values_in(ask(TakeSum{sum})); }

void Evaluator::add_to_means(const wire::Bytes& image,
                             const std::vector<std::vector<std::int64_t>>& means) {
  ask(AddToSums{means, true}, image);
}

wire::Frame Evaluator::witnessed_passes(const std::vector<std::vector<std::string>>& witnesses) {
  return ask(Witnesses{witnesses});
}

void serve_evaluations() {
  wire::Channel channel{Descriptor(STDIN_FILENO)};
  std::optional<wire::Frame> request = channel.receive();
  try {
    const auto setup = request.value().as<Evaluator::Setup>();
    EvaluationServer server(setup);
    while ((request = channel.receive())) {
      if (request->is<Witnesses>()) {
        const auto [image, passes] = catalog::witnessed_passes(setup.chip, setup.metrics,
                                                               request->as<Witnesses>().witnesses);
        channel.send(wire::Schedule{passes}, image);
        continue;
      }
      const std::vector<double> values = server.answer(*request);
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
      channel.send(Values{values.size()}, {bytes, bytes + values.size() * sizeof(double)});
    }
  } catch (const std::exception& error) {
    // It answers the request in hand, or the first one to come.
    channel.send(wire::Failure{problem_of(error)});
    while (channel.receive()) {
    }
  }
}

}  // namespace counterbook::profiler
