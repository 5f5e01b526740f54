#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <csignal>

#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;

TEST_CASE("replay leaves what a program computes and prints as it was", "[live]") {
  const auto [kind, output] = GENERATE(table<std::string, std::string>({
      {"printing", "host 0\nkernel 0\nhost 1\nkernel 1\nhost 2\nkernel 2\n"},
      {"memories", "7 blocks\n"},
      {"deep_stack", "5 blocks\n"},
      {"copier", "0 lost\n"},
      {"host_writer", "0 lost\n"},
  }));
  CAPTURE(kind);
  const Profile profile = Gpu::live().succeed(
      "", counting_blocks({program("side_effects"), kind},
                          {{"metrics", {blocks_run, in_another_pass, "sm__throughput"}}}));
  CHECK(profile.results()["conditions"]["passes"] > 2);
  require_blocks_fit_grids(profile.rows());
  CHECK(profile.job["stdout"] == output);
}

TEST_CASE("replay leaves a kernel's children as they were", "[live]") {
  const Profile profile = Gpu::live().succeed(
      "",
      counting_blocks({program("child_kernels")}, {{"metrics", {blocks_run, "sm__throughput"}}}));
  CHECK(profile.job["stdout"] == "123 blocks\n");
}

GPU_TEST("a cold read is as large whatever else is asked for") {
  const std::string bytes = "dram__bytes_read.sum";
  const auto row_with = [&](const std::string& recording, const Json& metrics) {
    const Json request{
        {"command", {program("reads"), "evicted"}}, {"metrics", metrics}, {"launch_skip", 1}};
    return gpu.succeed(recording, request).rows().at(0);
  };
  const Json alone = row_with("evicted_alone", {bytes});
  const Json replayed = row_with("evicted_replayed", {bytes, "flop_count_sp", "sm__throughput"});
  CHECK(alone["values"][bytes].get<double>() == Catch::Approx(8 << 20).epsilon(0.02));
  CHECK(replayed["values"][bytes].get<double>() == Catch::Approx(8 << 20).epsilon(0.02));
  CHECK(caution_on(alone, bytes).empty());
  CHECK(caution_on(replayed, bytes).find("caches") != std::string::npos);
  CHECK(caution_on(replayed, "flop_count_sp").empty());
}

// One launch call waits for the kernel, and the other does not.
TEST_CASE("a kernel that hangs because it runs alone is named", "[live]") {
  Gpu::live();
  const std::string metric = GENERATE(blocks_run, "dram__bytes_read.sum");
  const DataDir folder;
  Process command(
      {counterbook_path(), "profile", "-m", metric, "--", program("side_effects"), "waiting"},
      {.env = {{"COUNTERBOOK_DATA_DIR", folder.path()}}});
  const auto is_named = [&] {
    return command.err().find("wait_for_other(unsigned int*) has not ended") != std::string::npos;
  };
  CHECK(eventually(is_named, std::chrono::seconds(9)));
  CHECK(command.running());
  CHECK(command.err().find("mode survey") != std::string::npos);
  command.signal(SIGTERM);
  command.wait();
}
