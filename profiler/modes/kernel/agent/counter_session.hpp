#pragma once

#include <functional>
#include <memory>

#include "profiler/agent/launches/launch_collector.hpp"
#include "profiler/wire/frame.hpp"
#include "profiler/wire/messages.hpp"

namespace counterbook::profiler::agent {

// The GPU's memory as it was before a launch. For its life, what kernels print is held back.
class Checkpoint {
 public:
  virtual ~Checkpoint() = default;
  virtual void restore() = 0;
  virtual void print_held_output() = 0;
};

// A context's hold on the GPU's counters. While it is started, each kernel makes one range. In a
// session for graphs, all that runs between about_to_launch() and launched() makes one.
//
//   session->begin_batch({}, 0);
//   session->start();  ...launch...  session->stop();  // any number of times, or once a pass
//   Harvest harvest = session->end_batch();
class CounterSession {
 public:
  struct Harvest {
    std::span<const std::uint8_t> image;  // until the next batch begins
    std::size_t ranges = 0;
    int next_pass = 0;
  };

  virtual ~CounterSession() = default;

  // In ranges. CUPTI drops further ones without a word, and cannot grow it in an open session.
  virtual std::size_t capacity() const = 0;
  virtual int passes() const = 0;

  // `carried` is the batch's image from the run before, or empty.
  virtual void begin_batch(const wire::Bytes& carried, int pass) = 0;
  virtual void start() = 0;
  virtual void about_to_launch() = 0;
  virtual void launched(const PendingLaunch& launch) = 0;
  virtual void await_launches() = 0;  // tells the worker which one it is waiting for
  virtual void stop() = 0;
  virtual Harvest end_batch() = 0;

  // Call these while stopped.
  virtual void flush_cache() = 0;
  virtual std::unique_ptr<Checkpoint> save_memory() = 0;
};

struct SessionNeeds {
  Context context = nullptr;
  bool for_graphs = false;

  bool operator==(const SessionNeeds&) const = default;
};

using OpenSession = std::function<std::unique_ptr<CounterSession>(const SessionNeeds&)>;

}  // namespace counterbook::profiler::agent
