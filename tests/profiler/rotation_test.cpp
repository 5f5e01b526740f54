// The agent's choice of passes and the worker's groups, on made-up programs.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "profiler/modes/kernel/agent/pass_chooser.hpp"
#include "profiler/modes/kernel/worker/alike_launches.hpp"

using namespace counterbook::profiler;

namespace {

constexpr int passes = 8;

struct Work {
  std::int64_t shape = 0;
  double instructions = 1000;
  double duration_ns = 50'000;
};

struct Rotating {
  std::map<std::int64_t, AlikeLaunches> shapes;
  agent::PassChooser chooser{[this](int) {
    wire::Rotation answer;
    for (const auto& [id, launches] : shapes) answer.needs.emplace_back(launches.need()).shape = id;
    return answer;
  }};
  bool has_batch = false;
  int batches = 0;
  int measured = 0;

  void launch(const Work& work) {
    if (!chooser.wants(work.shape)) {
      has_batch = false;
      return;
    }
    if (!std::exchange(has_batch, true) || chooser.ends_batch(work.shape)) {
      const int before = chooser.pass();
      batches += (chooser.begin_batch(work.shape, passes) - before + passes - 1) % passes + 1;
    }
    chooser.count(work.shape);
    ++measured;
    AlikeLaunches& its = shapes.try_emplace(work.shape, passes).first->second;
    if (its.groups().empty() || !its.need().passes.empty()) {
      its.add({chooser.pass(), work.instructions, work.duration_ns});
    }
  }

  void repeat(int steps, const std::vector<Work>& step) {
    for (int count = 0; count < steps; ++count) {
      for (const Work& work : step) launch(work);
    }
  }

  // The instructions of the shape's groups that have every pass.
  std::vector<double> whole(std::int64_t shape) const {
    std::vector<double> found;
    for (const auto& group : shapes.at(shape).groups()) {
      if (shapes.at(shape).has_all_passes(group)) found.push_back(group.instructions);
    }
    std::ranges::sort(found);
    return found;
  }
};

using Numbers = std::vector<double>;

}  // namespace

TEST_CASE_METHOD(Rotating, "Eight repeats give every kernel of a loop its eight passes") {
  repeat(passes, {{0}, {1}, {2}});
  for (const int shape : {0, 1, 2}) CHECK(whole(shape) == Numbers{1000});
  CHECK(batches == passes);
}

TEST_CASE_METHOD(Rotating, "Seven repeats do not") {
  repeat(passes - 1, {{0}, {1}});
  CHECK(whole(0).empty());
}

TEST_CASE_METHOD(Rotating, "A cold first launch costs one more repeat") {
  launch({0, 1000, 200'000});
  repeat(passes, {{0}});
  CHECK(whole(0) == Numbers{1000});
}

TEST_CASE_METHOD(Rotating,
                 "Each kind of work that a shape does gets all passes, and then runs free") {
  const int kinds = GENERATE(2, 3, 4, 5);
  std::vector<Work> step{{1}};
  Numbers expected;
  for (int kind = 1; kind <= kinds; ++kind) {
    step.push_back({0, expected.emplace_back(1000.0 * kind)});
  }
  repeat(100, step);
  CHECK(whole(0) == expected);
  const int until_now = measured;
  repeat(100, step);
  CHECK(measured == until_now);
}

TEST_CASE_METHOD(Rotating, "A shape that never begins a batch runs free too") {
  for (int step = 0; step < 200; ++step) {
    has_batch = false;  // as when a batch is full
    repeat(1, {{0}, {1}});
  }
  CHECK(measured < 100);
}

TEST_CASE_METHOD(Rotating, "Kernels that run once a step get their passes beside frequent ones") {
  std::vector<Work> step;
  for (const int rare : {1, 2}) {
    step.push_back({rare});
    step.insert(step.end(), 100, {0});
  }
  repeat(40, step);
  for (const int shape : {0, 1, 2}) CHECK(whole(shape) == Numbers{1000});
  CHECK(batches < 8 * passes);
}

TEST_CASE_METHOD(Rotating, "A shape whose work keeps growing is given up, with nothing merged") {
  double instructions = 1000;
  for (int count = 0; count < 500; ++count) launch({0, instructions *= 1.1});
  CHECK(whole(0).empty());
  CHECK(measured < 200);
}

TEST_CASE("Launches are alike by their instructions and their time") {
  const auto groups_of = [](const std::vector<std::pair<double, double>>& launches) {
    AlikeLaunches all(1);
    for (const auto& [instructions, duration_ns] : launches)
      all.add({0, instructions, duration_ns});
    return all.groups();
  };
  CHECK(groups_of({{1000, 50e3}, {1000, 55e3}}).size() == 1);
  CHECK(groups_of({{1000, 50e3}, {1000, 100e3}}).size() == 2);  // as with another stride
  CHECK(groups_of({{1000, 3e3}, {1200, 3e3}}).size() == 2);
  CHECK(groups_of({{1000, 3e3}, {1000, 3e3}, {1010, 3e3}}).size() == 2);
  const auto polling = groups_of({{1000, 50e3}, {1010, 50e3}, {995, 51e3}});
  REQUIRE(polling.size() == 1);
  CHECK(!polling.front().is_exact);
}
