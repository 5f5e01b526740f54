#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::WithinRel;

namespace {

constexpr double copied_bytes = 1 << 30;

Json rows_of(const Json& rows, const std::string& short_name) {
  Json found = Json::array();
  for (const Json& row : rows) {
    if (row["short_name"] == short_name) found.push_back(row);
  }
  return found;
}

// By the range profiler, which adds none.
std::map<std::string, double> instructions_by_kernel(const Gpu& gpu) {
  const std::string name = "smsp__inst_executed.sum";
  std::map<std::string, double> counts;
  const Json request{
      {"command", {program("surveyed"), "graph"}}, {"metrics", {name}}, {"launches_per_shape", 1}};
  for (const Json& row : gpu.succeed("survey_counted", request).rows())
    counts[row["short_name"]] = row["values"][name];
  return counts;
}

void check_long_kernels(const Json& rows, const std::map<std::string, double>& instructions) {
  for (const std::string name : {"copy", "arithmetic"}) {
    REQUIRE(rows_of(rows, name).size() == 5);
    for (const Json& row : rows_of(rows, name)) {
      INFO(row.dump());
      const auto value = [&](const char* column) { return row["values"].value(column, -1.0); };
      CHECK_THAT(value("instructions"), WithinRel(instructions.at(name), 0.05));
      CHECK_THAT(value("sm_active"), WithinRel(100, 0.05));
      CHECK(value("tensor_busy") < 0.1);  // the compiler loads constants on that pipe
      CHECK(row["range"].get<std::string>().starts_with("step "));
      if (name == "arithmetic") {
        CHECK(value("dram_read") < copied_bytes / 1000);
        continue;
      }
      CHECK_THAT(value("dram_read"), WithinRel(copied_bytes, 0.05));
      CHECK_THAT(value("dram_write"), WithinRel(copied_bytes, 0.05));
      // An H100's memory moves 3,352 bytes in a nanosecond.
      CHECK_THAT(value("dram_busy"),
                 WithinRel(200 * copied_bytes / value("duration") / 3352, 0.05));
    }
  }
}

void check_isolated_counts(const Json& rows, const std::map<std::string, double>& instructions) {
  int kernels = 0;
  for (const Json& row : rows) {
    if (row["kind"] != "kernel") continue;
    INFO(row.dump());
    ++kernels;
    CHECK(row["values"]["instructions"] == instructions.at(row["short_name"]));
    CHECK(caution_on(row, "instructions").empty());
  }
  CHECK(kernels == 21);
  check_long_kernels(rows, instructions);
}

// Of the program `launches`.
void check_repeats_agree(const Profile& profile) {
  const Json small = rows_of(profile.rows("by=shape&limit=1000"), "small");
  CHECK(small.size() == 97);
  for (const Json& row : small) {
    INFO(row.dump());
    const Json& instructions = row["values"]["instructions"];
    CHECK(instructions["min"] > 0);
    CHECK(instructions["min"] == instructions["max"]);
  }
}

}  // namespace

GPU_TEST("survey: a job with no metrics gives every launch its counters, as the program runs") {
  const auto instructions = instructions_by_kernel(gpu);
  const Profile profile = gpu.succeed("survey", {{"command", {program("surveyed")}}});
  check_output(gpu, profile, "79 blocks\n");
  CHECK(profile.results()["mode"] == "survey");
  CHECK(profile.results()["complete"] == true);
  const Json rows = profile.rows();
  check_long_kernels(rows, instructions);

  // Tracing adds 1,034 instructions to this one's 832, and the counter misses one of its 13.
  const Json alone = rows_of(rows, "marked<64>").at(0);
  CHECK_THAT(alone["values"].value("instructions", -1.0),
             WithinRel(instructions.at("marked<64>"), 0.08));
  CHECK(caution_on(alone, "instructions").empty());
  const Json crowded = rows_of(rows, "marked<2>").at(2);
  CHECK(crowded["values"]["instructions"].is_null());
  CHECK(crowded["reasons"].value("instructions", "").find("isolate") != std::string::npos);
  CHECK(crowded["values"]["duration"] > 0);
  const Json waiting = rows_of(rows, "wait_for_other");
  REQUIRE(waiting.size() == 2);
  CHECK(!caution_on(waiting[0], "instructions").empty());
  CHECK(caution_on(waiting[0], "duration").empty());

  const Json of_graph =
      gpu.succeed("survey_graph", {{"command", {program("surveyed"), "graph"}}}).rows();
  check_long_kernels(of_graph, instructions);
}

GPU_TEST("survey: with isolate, counts equal the range profiler's, in a graph too") {
  const auto instructions = instructions_by_kernel(gpu);
  const Profile profile = gpu.succeed(
      "survey_isolate", {{"command", {program("surveyed"), "graph"}}, {"isolate", true}});
  check_output(gpu, profile, "79 blocks\n");
  check_isolated_counts(profile.rows(), instructions);
}

TEST_CASE("survey: isolated counts stay exact where the GPU's clock is far from the host's") {
  const RecordedMachine machine;
  Server server({.env = machine.env()});
  const Json job = server.run_job(
      {{"command", playing("survey_isolate", GENERATE("early", "late"))}, {"isolate", true}});
  check_isolated_counts(server.results(job).at("rows"), instructions_by_kernel(Gpu::recorded()));
}

TEST_CASE("survey: copies and fills keep their order, and those within the host are left out",
          "[live]") {
  const auto names = [](const std::string& mode) {
    const Json request{{"mode", mode}, {"command", {program("fills")}}};
    std::vector<std::string> all;
    for (const Json& row : Gpu::live().succeed("", request).rows("by=launch")) {
      CHECK(row["start_ns"] < 10e9);
      all.push_back(row["name"]);
    }
    return all;
  };
  std::vector traced = names("trace");
  CHECK(std::erase(traced, "[CUDA memcpy HtoH]") == 1);
  CHECK(names("survey") == traced);
}

// CUPTI's estimate of the host's clock changes several times in each of these runs.
TEST_CASE("survey: a long run loses no launch's samples", "[live]") {
  const Gpu gpu = Gpu::live();
  const bool isolates = GENERATE(false, true);
  auto command = python(gpu, "torch", "steps.py");
  command.back() = isolates ? "150" : "2500";
  command.emplace_back(isolates ? "eager:40" : "eager:4");
  const Profile profile =
      gpu.succeed("", {{"command", command}, {"isolate", isolates}, {"profile_from_start", false}});
  INFO(profile.job.dump());
  CHECK(profile.results("limit=1")["complete"] == true);
}

TEST_CASE("survey: isolated counts stay exact in a long run", "[live]") {
  const Json request{{"command", {program("launches"), "100000"}}, {"isolate", true}};
  check_repeats_agree(Gpu::live().succeed("", request));
}

TEST_CASE("survey: a slow host loses no samples, unless the interval is given", "[live]") {
  Gpu::live();
  const auto server = std::make_shared<Server>(
      ServerSetup{.env = {{"COUNTERBOOK_SAMPLER", source_dir() / "tests/gpu/slow_sampler.py"}}});
  Json request{{"mode", "survey"}, {"command", {program("launches"), "4000"}}, {"timeout_s", 60}};
  const auto run = [&](bool is_complete, const std::string& warning) {
    Profile profile{server, server->run_job(request)};
    INFO(profile.job.dump());
    REQUIRE(profile.job["state"] == "succeeded");
    CHECK(profile.results("limit=1")["complete"] == is_complete);
    CHECK(profile.job["warnings"].dump().find(warning) != std::string::npos);
    return profile;
  };
  request["isolate"] = true;
  check_repeats_agree(run(true, "too slow"));

  request["isolate"] = false;
  request["command"] = {program("loads"), "phases"};
  run(true, "too slow");
  request["interval_ms"] = 0.05;
  run(false, "samples were lost");
}

TEST_CASE("survey: its default metrics can be asked for by their preset's name") {
  const Gpu gpu = Gpu::recorded();
  const Json by_name{{"mode", "survey"}, {"metrics", {"preset:survey"}}};
  CHECK(gpu.succeed("survey", by_name).rows() == gpu.succeed("survey", Json::object()).rows());
}
