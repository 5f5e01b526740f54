#include "profiler/modes/survey/worker/sample_join.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <utility>

#include "base/error.hpp"

using namespace counterbook::profiler;
using Catch::Approx;
using counterbook::results::Caution;

namespace {

constexpr std::int64_t origin_us = 1000;
constexpr std::int64_t interval_us = 100;

// A GPU on which each kernel reads bytes at a steady rate of its own, and whose clock ticks once a
// microsecond.
struct Sampled {
  struct Kernel {
    std::int64_t start_us, end_us;
    double bytes_per_us;
  };

  std::vector<Kernel> kernels;
  std::map<std::int64_t, SampleJoin::Part> parts;  // by the kernel's place
  SampleJoin join{
      sampled_inputs({"dram__bytes.sum", "dram__bytes.sum.per_second", "dram__cycles_elapsed.avg"}),
      [this](const TracedActivity& traced, const SampleJoin::Part& part) {
        parts[traced.activity.correlation] = part;
      },
      interval_us * 1000};

  static std::int64_t ns(std::int64_t us) { return (origin_us + us) * 1000; }

  void sample(std::int64_t from_us, std::int64_t until_us, std::int64_t error_us = 0) {
    for (std::int64_t start = from_us; start < until_us; start += interval_us) {
      double bytes = 0;
      for (const Kernel& kernel : kernels) {
        const auto overlap =
            std::min(kernel.end_us, start + interval_us) - std::max(kernel.start_us, start);
        bytes += kernel.bytes_per_us * static_cast<double>(std::max<std::int64_t>(0, overlap));
      }
      const std::int64_t start_ns = ns(start + error_us);
      join.add_sample(start_ns, start_ns + interval_us * 1000,
                      {bytes, bytes / 100e-6, interval_us});
    }
  }

  void trace(std::int64_t place) {
    const Kernel& kernel = kernels.at(place);
    join.add_work(
        {{.start_ns = ns(kernel.start_us), .end_ns = ns(kernel.end_us), .correlation = place}});
  }

  void finish() {
    for (std::int64_t place = 0; place < std::ssize(kernels); ++place) trace(place);
    join.finish();
  }

  void check(std::int64_t place, double bytes, std::optional<Caution> caution) {
    const auto duration_us =
        static_cast<double>(kernels.at(place).end_us - kernels[place].start_us);
    REQUIRE(parts.at(place).values.size() == 3);
    CHECK(parts[place].values[0] == Approx(bytes));
    CHECK(parts[place].values[1] == Approx(bytes / duration_us * 1e6));
    CHECK(parts[place].values[2] == Approx(duration_us));
    CHECK(parts[place].caution == caution);
  }
};

}  // namespace

TEST_CASE_METHOD(Sampled,
                 "A short kernel that is alone has its counts, and rates over its own time") {
  kernels = {{120, 130, 7}, {390, 410, 2}};
  sample(0, 600);
  finish();
  check(0, 70, std::nullopt);
  check(1, 40, std::nullopt);
}

TEST_CASE_METHOD(
    Sampled, "A kernel that is alone has its counts though they lie a little outside its times") {
  const std::int64_t error_us = GENERATE(-2, 2);
  // One begins at each microsecond of a sample.
  for (std::int64_t place = 0; place < interval_us; ++place) {
    kernels.push_back({200 + 213 * place, 206 + 213 * place, static_cast<double>(place)});
    trace(place);
  }
  for (std::int64_t at = 0; at < 23'000; at += 300) {
    sample(at, at + 300, error_us);
    join.settle(ns(at));
  }
  for (std::int64_t place = 0; place < interval_us; ++place) {
    check(place, 6 * kernels[place].bytes_per_us, std::nullopt);
  }
}

TEST_CASE_METHOD(Sampled, "A long kernel makes up for one lost sample, and says so") {
  kernels = {{100, 20'100, 2}};
  sample(0, 5000);
  sample(5100, 20'300);
  finish();
  check(0, 40'000, Caution::own_samples);
}

TEST_CASE_METHOD(Sampled, "A long kernel gets nothing of a busier neighbour's") {
  kernels = {{50, 1050, 1}, {1050, 2020, 1000}};
  sample(0, 2200);
  finish();
  check(0, 1000, Caution::own_samples);
  check(1, 970'000, Caution::own_samples);
}

TEST_CASE_METHOD(Sampled, "A short kernel gets what its long neighbours' paces leave") {
  kernels = {{50, 430, 900}, {430, 490, 3}, {490, 1020, 20}};
  sample(0, 1200);
  finish();
  check(0, 380 * 900, Caution::own_samples);
  check(1, 60 * 3, Caution::shared_samples);
  check(2, 530 * 20, Caution::own_samples);
}

TEST_CASE_METHOD(Sampled, "A long kernel gets nothing of a neighbour's burst, wherever it is cut") {
  const std::int64_t at = GENERATE(range(0, 100));
  CAPTURE(at);
  // A short kernel lies between them, and the last two are one.
  kernels = {{at + 403, at + 404, 900}, {at + 404, at + 900, 100}};
  sample(0, 1200);
  kernels = {{at, at + 400, 0}, {at + 401, at + 402, 0}, {at + 403, at + 900, 0}};
  finish();
  REQUIRE(parts.at(0).values.size() == 3);
  CHECK(parts[0].values[0] == 0);
}

TEST_CASE_METHOD(Sampled, "A kernel's idle start in a shared sample is not filled in") {
  // The last two are one kernel, which reads nothing at first.
  kernels = {{0, 310, 0}, {310, 380, 0}, {380, 1000, 5}};
  sample(0, 1200);
  kernels = {{0, 310, 0}, {310, 1000, 0}};
  finish();
  check(0, 0, Caution::own_samples);
  check(1, 620 * 5, Caution::own_samples);
}

TEST_CASE_METHOD(Sampled, "A kernel keeps the burst with which it begins") {
  kernels = {{0, 350, 100}, {350, 360, 400}, {360, 1000, 5}};
  sample(0, 1200);
  kernels = {{0, 350, 0}, {350, 1000, 0}};
  finish();
  check(0, 350 * 100, Caution::own_samples);
  check(1, 10 * 400 + 640 * 5, Caution::own_samples);
}

// Each repeat is a long kernel that ends with a burst, and then a short one. Their period is no
// multiple of the interval.
struct Repeated : Sampled {
  static constexpr std::int64_t repeats = 100;
  static constexpr std::int64_t period_us = 1073;

  void run(const std::function<double(std::int64_t)>& scale_of) {
    for (std::int64_t i = 0; i < repeats; ++i) {
      const std::int64_t at = i * period_us;
      kernels.push_back({at, at + 980, scale_of(i)});
      kernels.push_back({at + 980, at + 1000, 20 * scale_of(i)});
      kernels.push_back({at + 1000, at + period_us, 4});
    }
    sample(0, repeats * period_us + 200);
    kernels.clear();
    for (std::int64_t at = 0; at < repeats * period_us; at += period_us) {
      kernels.push_back({at, at + 1000, 0});
      kernels.push_back({at + 1000, at + period_us, 0});
    }
    finish();
  }
};

TEST_CASE_METHOD(Repeated, "Repeats show whose burst it is, where one launch cannot") {
  run([](std::int64_t) { return 1; });
  for (std::int64_t i = 0; i < repeats; ++i) {
    CHECK(parts.at(2 * i).values.at(0) == Approx(980 + 20 * 20).epsilon(0.05));
  }
}

TEST_CASE_METHOD(Repeated, "A launch that does less than its repeats gets nothing of theirs") {
  run([](std::int64_t i) { return i % 3 == 0 ? 0 : 1; });
  for (std::int64_t i = 0; i < repeats; i += 3) CHECK(parts.at(2 * i).values.at(0) == 0);
}

TEST_CASE_METHOD(Sampled, "Paces that dwindle to nothing spoil no value") {
  // Of two kernels that take turns, one launch in thousands reads.
  const std::int64_t short_us = GENERATE(range(101, 200, 7));
  const std::int64_t period_us = 331 + short_us;
  for (std::int64_t repeat = 0; repeat < 3000; ++repeat) {
    const std::int64_t at = repeat * period_us;
    kernels.push_back({at, at + short_us, 0});
    kernels.push_back({at + short_us, at + period_us, repeat == 20 ? 1.0 : 0.0});
  }
  const auto all = std::exchange(kernels, {kernels[41]});
  sample(0, 3001 * period_us);
  kernels = all;
  finish();
  double shared_out = 0;
  for (const auto& [place, part] : parts) shared_out += part.values.at(0);
  CHECK(shared_out == Approx(331));
}

TEST_CASE_METHOD(Sampled, "A process's last launches do not wait for the job's end") {
  kernels = {{50, 430, 9}, {430, 990, 2}};
  sample(0, 5000);
  trace(0);
  trace(1);
  join.settle_added_work();
  CHECK(parts.size() == 2);
}

TEST_CASE_METHOD(Sampled, "Work that is settled as it comes gets all that was sampled") {
  for (std::int64_t at = 0; at < 50'000; at += 173) {
    kernels.push_back({at, at + 173, static_cast<double>(at % 7)});
  }
  double all = 0;
  for (std::int64_t place = 0; const Kernel& kernel : kernels) {
    trace(place++);
    all += 173 * kernel.bytes_per_us;
  }
  for (std::int64_t at = 0; at < 51'000; at += 1000) {
    sample(at, at + 1000);
    join.settle(ns(at));
  }
  CHECK(parts.size() > kernels.size() - 10);
  join.finish();
  double shared_out = 0;
  for (const auto& [place, part] : parts) shared_out += part.values.at(0);
  CHECK(shared_out == Approx(all));
}

TEST_CASE_METHOD(Sampled, "A slow copy of a few bytes takes nothing from the kernel after it") {
  kernels = {{260, 290, 7}, {110, 114, 1}};
  sample(0, 500);
  kernels.pop_back();  // those four bytes are the copy's
  join.add_work({{.start_ns = ns(110), .end_ns = ns(250), .correlation = 9, .bytes = 4}});
  finish();
  check(0, 30 * 7, Caution::shared_samples);
}

TEST_CASE_METHOD(Sampled, "Kernels in one sample share it by time, and say so") {
  kernels = {{110, 120, 1}, {130, 160, 5}};
  sample(0, 300);
  finish();
  check(0, 160 * 0.25, Caution::shared_samples);
  check(1, 160 * 0.75, Caution::shared_samples);
}

TEST_CASE_METHOD(Sampled,
                 "A kernel that has little of its sample gets nothing of its neighbour's") {
  kernels = {{100, 190, 1000}, {191, 193, 1}};
  sample(0, 300);
  finish();
  CHECK(parts.at(1).values.empty());
  CHECK(parts.at(1).is_crowded_out);
}

TEST_CASE_METHOD(Sampled, "A kernel whose samples were lost has no values") {
  kernels = {{120, 380, 1}};
  sample(0, 200);
  sample(400, 600);
  finish();
  CHECK(parts.at(0).values.empty());
}

TEST_CASE_METHOD(Sampled, "A kernel waits for the trace of one that may have run beside it") {
  kernels = {{210, 290, 1}, {150, 900, 1}};
  sample(0, 1200);
  trace(0);
  join.settle(ns(140));
  CHECK(parts.empty());
  trace(1);
  join.settle(ns(1200));
  check(0, 80, Caution::shared_samples);
  check(1, 750, Caution::own_samples);
}

TEST_CASE("A metric that its samples cannot give is refused") {
  CHECK_THROWS_AS(sampled_inputs({"sm__cycles_active.max"}), counterbook::Error);
  const std::string occupancy = "sm__warps_active.avg.pct_of_peak_sustained_active";
  CHECK_THROWS_AS(sampled_inputs({occupancy}), counterbook::Error);
  CHECK(sampled_inputs({occupancy, "sm__cycles_active.avg"}).front().weight == 1);
}
