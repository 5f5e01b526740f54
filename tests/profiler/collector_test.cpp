#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <utility>

#include "profiler/modes/kernel/agent/counter_collector.hpp"
#include "tests/support/folders.hpp"

using counterbook::Descriptor;
using namespace counterbook::profiler;
using namespace counterbook::profiler::agent;
using Ids = std::vector<std::int64_t>;

namespace {

// A GPU on which a kernel's one counter is the number of its launch. Each kernel adds 1 to memory,
// and fills the cache, as does copying memory.
struct FakeGpu {
  int passes = 1;
  bool counting = false;
  bool faulted = false;
  bool memory_is_full = false;
  int memory = 0;
  bool cache_is_warm = true;
  int warm_passes = 0;
  wire::Bytes ranges;
  std::vector<bool> sessions_for_graphs;

  void run(std::int64_t id, bool loses_range) {
    if (counting && cache_is_warm) ++warm_passes;
    if (counting && !loses_range && std::ranges::count(ranges, id) == 0) ranges.push_back(id);
    ++memory;
    cache_is_warm = true;
  }
};

class FakeCheckpoint : public Checkpoint {
 public:
  explicit FakeCheckpoint(FakeGpu& gpu) : gpu_(gpu), memory_(gpu.memory) {
    if (gpu.memory_is_full) throw ProblemError({"cupti_failed", "out of memory"});
    gpu.cache_is_warm = true;
  }

  void restore() override {
    gpu_.memory = memory_;
    gpu_.cache_is_warm = true;
  }
  void print_held_output() override {}

 private:
  FakeGpu& gpu_;
  int memory_;
};

class FakeSession : public CounterSession {
 public:
  FakeSession(FakeGpu& gpu, const SessionNeeds& needs)
      : gpu_(gpu), capacity_(needs.for_graphs || gpu.passes > 1 ? 1 : 3) {
    gpu.sessions_for_graphs.push_back(needs.for_graphs);
  }

  std::size_t capacity() const override { return capacity_; }
  int passes() const override { return gpu_.passes; }
  void begin_batch(const wire::Bytes&, int) override {
    gpu_.ranges.clear();
    stops_ = 0;
  }
  void start() override { gpu_.counting = true; }
  void about_to_launch() override {}
  void launched(const PendingLaunch&) override {}
  void await_launches() override {}
  void stop() override {
    gpu_.counting = false;
    ++stops_;
    if (gpu_.faulted) throw ProblemError({"driver_failed", "an illegal address"});
  }
  Harvest end_batch() override { return {gpu_.ranges, gpu_.ranges.size(), stops_ % gpu_.passes}; }
  void flush_cache() override { gpu_.cache_is_warm = false; }
  std::unique_ptr<Checkpoint> save_memory() override {
    return std::make_unique<FakeCheckpoint>(gpu_);
  }

 private:
  FakeGpu& gpu_;
  std::size_t capacity_;
  int stops_ = 0;
};

struct CollectorOnFakeGpu {
  counterbook::testing::ScratchDir folder;
  FakeGpu gpu;
  std::optional<wire::Channel> worker;
  std::optional<JobLink> link;
  std::optional<CounterCollector> collector;
  std::array<char, 2> contexts{};
  std::vector<Ids> batches;
  Ids unmeasured;

  explicit CollectorOnFakeGpu(int passes = 1, bool runs_as_is = false) : gpu{.passes = passes} {
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
    worker.emplace(Descriptor(ends[0]));
    worker->send(wire::Settings{.shared_state_path = folder.path() / "shared",
                                .replay = passes > 1 ? "kernel" : "none",
                                .runs_as_is = runs_as_is});
    link.emplace(Descriptor(ends[1]), wire::Hello{});
    collector.emplace(*link, [this](const SessionNeeds& needs) {
      return std::make_unique<FakeSession>(gpu, needs);
    });
  }

  struct How {
    int context = 0;
    std::string error;
    bool loses_range = false;
    bool is_graph = false;
    bool can_repeat = true;
  };

  void launch(std::int64_t id, const How& how) {
    const auto run = [&] {
      if (how.error.empty()) gpu.run(id, how.loses_range);
      return how.error;
    };
    PendingLaunch launch{.context = reinterpret_cast<Context>(&contexts.at(how.context)),
                         .id = id,
                         .is_graph = how.is_graph};
    if (how.can_repeat) launch.repeat = run;
    collector->before_launch(launch);
    collector->after_launch(launch, run());
  }

  void launch_each(const Ids& launches) {
    for (const auto id : launches) launch(id, {});
  }

  void finish() {
    collector->finish();
    link->channel.shut_down();
    while (const auto frame = worker->receive()) {
      if (frame->is<wire::Batch>()) {
        const Ids& launches = batches.emplace_back(frame->as<wire::Batch>().launches);
        CHECK(frame->blob == wire::Bytes(launches.begin(), launches.end()));
      } else if (frame->is<wire::Unmeasured>()) {
        std::ranges::copy(frame->as<wire::Unmeasured>().launches, std::back_inserter(unmeasured));
      }
    }
  }
};

}  // namespace

TEST_CASE_METHOD(CollectorOnFakeGpu,
                 "Batches end when they are full, and hold only selected launches") {
  launch_each({0, wire::unselected, 1, 2, wire::unselected, 3});
  finish();
  CHECK(batches == std::vector<Ids>{{0, 1, 2}, {3}});
  CHECK(gpu.sessions_for_graphs == std::vector{false});
}

TEST_CASE_METHOD(CollectorOnFakeGpu, "A graph that runs as a whole gets a range of its own") {
  launch_each({0});
  launch(1, {.is_graph = true});
  launch(2, {.is_graph = true});
  launch_each({3});
  finish();
  CHECK(batches == std::vector<Ids>{{0}, {1}, {2}, {3}});
  CHECK(gpu.sessions_for_graphs == std::vector{false, true, false});
}

TEST_CASE_METHOD(CollectorOnFakeGpu, "A lost range never shifts values to other kernels") {
  launch_each({0, 1, 2, 3});
  launch(4, {.loses_range = true});
  launch_each({5, 6});
  finish();
  CHECK(batches == std::vector<Ids>{{0, 1, 2}, {6}});
  CHECK(unmeasured == Ids{3, 4, 5});
}

TEST_CASE("Kernel replay leaves one launch's effects, and no pass finds a warm cache") {
  CollectorOnFakeGpu replay(4);
  replay.launch_each({0, wire::unselected, 1});
  replay.finish();
  CHECK(replay.batches == std::vector<Ids>{{0}, {1}});
  CHECK(replay.gpu.memory == 3);
  CHECK(replay.gpu.warm_passes == 0);
}

TEST_CASE("What cannot be replayed runs once, unmeasured") {
  CollectorOnFakeGpu replay(4);
  replay.launch(0, {.is_graph = true, .can_repeat = false});
  replay.launch(1, {.error = "CUDA_ERROR_INVALID_VALUE"});
  replay.gpu.memory_is_full = true;
  replay.launch(2, {});
  replay.gpu.memory_is_full = false;
  replay.launch(3, {});
  replay.finish();
  CHECK(replay.unmeasured == Ids{0, 1, 2});
  CHECK(replay.batches == std::vector<Ids>{{3}});
  CHECK(replay.gpu.memory == 3);
}

TEST_CASE_METHOD(CollectorOnFakeGpu, "A launch that fails costs no other launch") {
  launch_each({0});
  launch(1, {.error = "CUDA_ERROR_INVALID_VALUE"});
  launch_each({2});
  finish();
  CHECK(batches == std::vector<Ids>{{0}, {2}});
  CHECK(unmeasured == Ids{1});
}

TEST_CASE_METHOD(CollectorOnFakeGpu, "A fault costs its own context only") {
  launch_each({0});
  gpu.faulted = true;
  collector->stand_aside();
  gpu.faulted = false;
  launch_each({1});
  launch(2, {.context = 1});
  finish();
  CHECK(batches == std::vector<Ids>{{2}});
  CHECK(unmeasured == Ids{0, 1});
}

TEST_CASE("A range runs unmeasured where the process that has the counters waits for it") {
  CollectorOnFakeGpu ours(1, true);
  std::array<int, 2> ends{};
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  const Descriptor here(ends[0]);
  const Descriptor there(ends[1]);
  char byte = 0;
  const pid_t other = fork();
  if (other == 0) {
    ours.link->shared.take_turn();
    _exit(write(there.get(), &byte, 1) == 1 && read(there.get(), &byte, 1) == 1 ? 0 : 1);
  }
  REQUIRE(read(here.get(), &byte, 1) == 1);
  ours.launch_each({0, 1});
  REQUIRE(write(here.get(), &byte, 1) == 1);
  waitpid(other, nullptr, 0);
  ours.launch_each({2});
  ours.finish();
  CHECK(ours.gpu.memory == 3);
  CHECK(ours.unmeasured == Ids{0, 1});
  CHECK(ours.batches == std::vector<Ids>{{2}});
}
