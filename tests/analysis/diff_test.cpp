#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analysis/matching.hpp"
#include "tests/support/stored_job.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using analysis::Pairs;
using Catch::Matchers::ContainsSubstring;

namespace {

const std::string duration = "gpu__time_duration.sum";

struct TwoJobs : StoredJobs {
  std::string timed(const std::vector<double>& times, const std::string& name = "k(int)") const {
    std::vector<StoredLaunch> launches;
    launches.reserve(times.size());
    for (const double time : times) launches.push_back({name, {time}});
    return add({duration}, launches);
  }

  Json first_value(const std::string& a, const std::string& b) const {
    return ask({"diff", a, b}).at("kernels").at(0).at("values").at(0);
  }

  int status_of(const std::string& a, const std::string& b, const std::string& check) const {
    return run({"diff", a, b, "--fail-if", check}).status;
  }
};

}  // namespace

TEST_CASE_METHOD(TwoJobs, "A difference within the launches' spread is the same") {
  const std::string before = timed({98, 100, 102});
  CHECK(first_value(before, timed({99, 101, 103}))["verdict"] == "same");
  CHECK(first_value(before, timed({49, 50, 51}))["verdict"] == "better");
  const Json slower = first_value(before, timed({148, 150, 152}));
  CHECK(slower["verdict"] == "worse");
  CHECK(slower["a"] == 300);
  CHECK(slower["b"] == 450);
  CHECK(slower["change"] == 0.5);
}

TEST_CASE_METHOD(TwoJobs, "Neither a cold first launch nor a mix of sizes hides a change") {
  CHECK(first_value(timed({900, 100, 101, 100, 99, 100}),
                    timed({900, 130, 131, 130, 129, 130}))["verdict"] == "worse");
  CHECK(status_of(timed({50, 10, 10, 10}), timed({60, 40, 40, 40}), "duration>+5%") == 1);
  CHECK(status_of(timed({10, 20, 10, 20, 10, 20, 10, 20, 10, 20}),
                  timed({19, 29, 19, 29, 19, 29, 19, 29, 19, 29}), "duration>+5%") == 1);
  const auto sized = [&](double scale) {
    return add({duration}, {{"k", {10 * scale}, 1},
                            {"k", {1000 * scale}, 100},
                            {"k", {11 * scale}, 1},
                            {"k", {1001 * scale}, 100}});
  };
  CHECK(first_value(sized(1), sized(1.1))["verdict"] == "worse");
}

TEST_CASE_METHOD(TwoJobs, "With other numbers of launches, counts are for one, with a warning") {
  const std::string a = timed({100, 100});
  const std::string b = timed({100, 100, 100, 100});
  const Json value = first_value(a, b);
  CHECK(value["verdict"] == "same");
  CHECK(value["is_mean"] == true);
  CHECK(value["b"] == 100);
  CHECK_THAT(run({"diff", a, b}).out, ContainsSubstring("The number of launches differs"));
  CHECK(status_of(a, b, "launches>+0%") == 1);
  CHECK(status_of(a, b, "duration>+5%") == 0);
  CHECK(status_of(b, b, "duration>399") == 1);
  CHECK(status_of(a, b, "duration>399") == 1);
  CHECK(status_of(a, b, "duration>+199") == 1);
  CHECK(status_of(a, b, "duration>+200") == 0);
}

TEST_CASE_METHOD(TwoJobs, "Kernels of two files that have one name are each compared") {
  const auto two_files = [&](double second) {
    return add({duration}, {{.name = "k()", .inputs = {10}, .symbol = "of_first"},
                            {.name = "k()", .inputs = {second}, .symbol = "of_second"}});
  };
  const std::string before = two_files(100);
  const Json kernels = ask({"diff", before, two_files(150)}).at("kernels");
  REQUIRE(kernels.size() == 2);
  CHECK(kernels[0]["values"][0]["verdict"] == "same");
  CHECK(kernels[1]["values"][0]["verdict"] == "worse");
  CHECK_THAT(run({"results", before, "--by", "kernel"}).out, ContainsSubstring("k #2"));
  CHECK_THAT(run({"diff", timed({1}, "fwd::k(float*)"), timed({2}, "bwd::k(int)")}).out,
             ContainsSubstring("fwd::k(float*) with bwd::k(int)"));
}

TEST_CASE_METHOD(TwoJobs, "Less wasted traffic in a second is not worse") {
  const auto spilling = [&](double rate) {
    const translator::Column column{.name = "local_load_throughput",
                                    .status = "exact",
                                    .unit = "byte/second",
                                    .expression = "l1tex__t_bytes.sum.per_second",
                                    .nvprof = "local_load_throughput"};
    return store_job(data.path(), {.columns = {column}, .inputs = {column.expression}},
                     {{"k", {rate}}});
  };
  CHECK(first_value(spilling(5e10), spilling(0))["verdict"] == "changed");
}

TEST_CASE_METHOD(TwoJobs, "More is better for a rate, and neither for a setting") {
  const std::vector<std::string> inputs{"lts__t_sector_hit_rate.pct", "launch__block_size",
                                        "smsp__average_warp_latency_issue_stalled_barrier.ratio"};
  const Json values =
      ask({"diff", add(inputs, {{"k", {50, 128, 1}}}), add(inputs, {{"k", {60, 256, 2}}})})
          .at("kernels")[0]["values"];
  CHECK(values[0]["verdict"] == "better");
  CHECK(values[1]["verdict"] == "changed");
  CHECK(values[2]["verdict"] == "worse");
}

TEST_CASE_METHOD(TwoJobs, "A product that moves to the tensor cores is worse in nothing") {
  ask({"examples"});
  const Json values =
      ask({"diff", "1", "1", "--kernel-a", "matrix_product<float>", "--kernel-b", "tensor_product"})
          .at("kernels")[0]["values"];
  CHECK(values[0]["verdict"] == "better");
  for (const Json& value : values) {
    CAPTURE(value);
    CHECK(value["verdict"] != "worse");
  }
}

TEST_CASE_METHOD(TwoJobs, "A short name that two kernels have chooses neither") {
  const std::string job = add({duration}, {{"k(int)", {1}}, {"k(float)", {2}}});
  CHECK_THAT(run({"diff", job, job, "--kernel-a", "k"}).err, ContainsSubstring("2 kernels called"));
}

TEST_CASE_METHOD(TwoJobs, "A check fails the command where it holds, or cannot be made") {
  const std::string a = timed({1000, 1001});
  const std::string b = timed({1070, 1071});
  CHECK(status_of(a, b, "duration>+5%") == 1);
  CHECK(status_of(a, b, "duration>+8%") == 0);
  CHECK(status_of(b, a, "duration>+5%") == 0);
  CHECK(status_of(b, a, duration + " < -5%") == 1);
  CHECK(status_of(a, b, "duration>+100") == 1);
  CHECK(status_of(a, b, "duration>2200") == 0);
  CHECK(status_of(timed({900, 1100}), timed({1000, 1200}), "duration>+5%") == 0);

  CHECK(status_of(a, timed({1}, "other(int)"), "duration>+5%") == 1);
  CHECK(status_of(a, timed({results::no_value}), "duration>+5%") == 1);
  CHECK(status_of(a, b, "duraton>+5%") == 2);
  CHECK(status_of(a, b, "duration>5%") == 2);
  CHECK_THAT(run({"diff", a, b, "--fail-if", "duration>+5%"}).out,
             ContainsSubstring("holds for k: from 2.001 us to 2.141 us"));
}

TEST_CASE("Columns match by meaning, not by label") {
  const translator::Column in_microseconds{.name = "duration", .expression = duration + " / 1000"};
  const translator::Column traced{.name = "duration", .expression = "duration"};
  const translator::Column counted{.name = duration, .expression = duration};
  CHECK(analysis::match_columns({in_microseconds, traced}, {counted}) == Pairs{{1, 0}});

  const translator::Column of_2016{.expression = "dram_read_bytes", .nvprof = "dram_read_bytes"};
  const translator::Column hopper{.expression = "dram__bytes_read.sum"};
  const translator::Column blackwell{.expression = "dram__bytes_op_read.sum"};
  CHECK(analysis::match_columns({of_2016, hopper}, {counted, blackwell}) == Pairs{{0, 1}, {1, 1}});
}

TEST_CASE("Kernels match across the tools' spellings, and only where there is no doubt") {
  using analysis::match_kernels;
  CHECK(
      match_kernels({"void tile<float, 4u, true>(float const*)", "void tile<float, 8u, true>(int)",
                     "(anonymous namespace)::fill()"},
                    {"_GLOBAL__N_1::fill(void)", "void tile<float, (unsigned int)8, (bool)1>(int)",
                     "void tile<float, unsigned int=4, bool=1>(const float *)"}) ==
      Pairs{{0, 2}, {1, 1}, {2, 0}});
  CHECK(match_kernels({"scale(float*)"}, {"scale(float*, int)"}) == Pairs{{0, 0}});
  CHECK(match_kernels({"sum"}, {"void sum<256>(int*)"}) == Pairs{{0, 0}});
  CHECK(match_kernels({"void sum<128>(int*)"}, {"void sum<256>(int*)"}).empty());
  CHECK(match_kernels({"f(int)", "f(float)"}, {"f(double)"}).empty());
  CHECK(match_kernels({"[CUDA memcpy HtoD]"}, {"[CUDA memcpy DtoH]"}).empty());
}
