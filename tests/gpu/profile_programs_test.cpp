#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;

namespace {

std::size_t distinct(const Json& rows, const std::string& key) {
  std::set<Json> values;
  for (const Json& row : rows) values.insert(row.at(key));
  return values.size();
}

}  // namespace

GPU_TEST("a PyTorch training step") {
  const Json rows =
      gpu.succeed("pytorch", counting_blocks(python(gpu, "torch", "training.py"))).rows();
  require_blocks_fit_grids(rows);
  const auto launches_of = [&](const std::string& part) {
    return std::ranges::count_if(rows, [&](const Json& row) {
      return row["name"].get<std::string>().find(part) != std::string::npos;
    });
  };
  CHECK(launches_of("nll_loss_forward") == 1);
  CHECK(launches_of("nll_loss_backward") == 1);
}

GPU_TEST("a Triton kernel") {
  const Profile profile =
      gpu.succeed("triton", counting_blocks(python(gpu, "triton", "triton_add.py"),
                                            {{"metrics", {blocks_run, "flop_count_sp"}}}));
  REQUIRE(profile.rows().size() == 1);
  CHECK(profile.rows()[0]["name"] == "add_vectors");
  CHECK(profile.rows()[0]["values"] == Json{{blocks_run, 96}, {"flop_count_sp", 96 * 1024}});
  check_output(gpu, profile, "196608\n");
}

GPU_TEST("a cuBLAS matrix product") {
  if (gpu.is_live() && !std::filesystem::exists(program("gemm")))
    SKIP("The toolkit has no cuBLAS.");
  const Json rows = gpu.succeed("gemm", counting_blocks({program("gemm")})).rows();
  require_blocks_fit_grids(rows);
  REQUIRE(rows.size() >= 3);
  CHECK(rows[1]["name"].get<std::string>().find("gemm") != std::string::npos);
  CHECK(marks_of({rows.front(), rows.back()}) == Numbers{1, 2});
}

GPU_TEST("a cooperative launch") {
  const Json rows =
      gpu.succeed("cooperative", counting_blocks({program("launch_kinds"), "cooperative"})).rows();
  CHECK(numbers(rows, blocks_run) == Numbers{1, 7, 2});
  CHECK(rows[1]["name"] == "meet(unsigned int*)");
}

GPU_TEST("a cluster launch") {
  const std::vector<std::string> command{program("launch_kinds"), "cluster"};
  if (gpu.is_live() && run(command).status != 0) SKIP("This GPU has no clusters.");
  const Json rows =
      gpu.succeed("cluster",
                  counting_blocks(command, {{"metrics", {blocks_run, "launch__cluster_size"}}}))
          .rows();
  CHECK(marks_of(rows) == Numbers{1, 6, 2});
  CHECK(numbers(rows, "launch__cluster_size") == Numbers{0, 2, 0});
}

GPU_TEST("host threads on their own default streams") {
  const Profile profile = gpu.succeed("host_threads", counting_blocks({program("host_threads")}));
  const Numbers marks = marks_of(profile.rows());
  for (const double mark : {1, 2, 3, 4}) CHECK(std::ranges::count(marks, mark) == 10);
  CHECK(distinct(profile.rows(), "stream") == 4);
  check_output(gpu, profile, "100 blocks\n");
}

GPU_TEST("a shell script that starts CUDA processes together and in turn") {
  const Profile profile =
      gpu.succeed("processes", counting_blocks({"sh", "-c", "$0 & $1 plain & wait; $1 reset &",
                                                program("host_threads"), program("launch_kinds")}));
  CHECK(marks_of(profile.rows()).size() == 40 + 2 + 2);
  CHECK(distinct(profile.rows(), "pid") == 3);
}

GPU_TEST("a program that resets the device") {
  CHECK(
      marks_of(gpu.succeed("reset", counting_blocks({program("launch_kinds"), "reset"})).rows()) ==
      Numbers{1, 2});
}

GPU_TEST("a program with two contexts") {
  const Json rows =
      gpu.succeed("contexts", counting_blocks({program("launch_kinds"), "contexts"})).rows();
  CHECK(marks_of(rows) == Numbers{1, 3, 4, 5, 2});
  CHECK(distinct(rows, "context") == 2);
  CHECK(rows[1]["context"] == rows[3]["context"]);
}

GPU_TEST("a forked worker that leaves by _exit keeps its values and its trace") {
  const std::vector<std::string> command{program("forks"), "worker"};
  CHECK(marks_of(gpu.succeed("worker", counting_blocks(command)).rows()) == Numbers(50, 2));
  const Json traced = gpu.succeed("worker_trace", {{"command", command}, {"mode", "trace"}}).rows();
  CHECK(std::ranges::count_if(traced, [](const Json& row) { return row["kind"] == "kernel"; }) ==
        50);
}

TEST_CASE("a forked daemon does not keep the job running", "[live]") {
  const Profile profile =
      Gpu::live().succeed("", counting_blocks({program("forks"), "daemon"}, {{"timeout_s", 20}}));
  CHECK(marks_of(profile.rows()) == Numbers{2});
}

GPU_TEST("a kernel that launches others says that they are included") {
  const Json rows = gpu.succeed("children", counting_blocks({program("child_kernels")})).rows();
  REQUIRE(rows.size() == 3);
  CHECK(marks_of(Json::array({rows[0]})) == Numbers{3});
  CHECK(caution_on(rows[0], blocks_run).empty());
  CHECK(rows[1]["values"][blocks_run] > 100);
  for (const Json& parent : {rows[1], rows[2]}) {
    CHECK(caution_on(parent, blocks_run).find("from the device") != std::string::npos);
  }
}

GPU_TEST("a green context's waves are over its own SMs, and its averages are cautioned") {
  const Json metrics{"sm_efficiency", "launch__waves_per_multiprocessor", "launch__sm_count",
                     blocks_run};
  const Json rows = gpu.succeed("green", counting_blocks({program("launch_kinds"), "green"},
                                                         {{"metrics", metrics}}))
                        .rows();
  require_blocks_fit_grids(rows);
  CHECK(rows[1]["values"]["launch__sm_count"] == 16);
  CHECK(rows[1]["values"]["launch__waves_per_multiprocessor"] == 1);
  CHECK(caution_on(rows[1], "sm_efficiency").find("green context") != std::string::npos);
  CHECK(caution_on(rows[0], "sm_efficiency").empty());
}

TEST_CASE("100000 launches leave the memory of the agent and the server flat", "[live]") {
  const std::string loads = "smsp__sass_inst_executed_op_global_ld.sum";
  const auto run_with = [&](int count) {
    return Gpu::live().succeed("", {{"command", {program("launches"), std::to_string(count)}},
                                    {"metrics", {loads}},
                                    {"kernels", "small"},
                                    {"timeout_s", 300}});
  };
  const auto peak_kib = [](const Profile& profile) {
    const std::string status =
        read_file(fmt::format("/proc/{}/status", profile.server->process().pid()));
    return std::stol(status.substr(status.find("VmHWM:") + 6));
  };
  const Profile few = run_with(1000);
  const Profile many = run_with(100'000);

  // Each of a block's 8 warps loads once.
  double expected = 0;
  for (int index = 0; index < 100'000; ++index) expected += (1 + index % 97) * 8;
  const Json summary = many.rows("by=kernel")[0]["values"][loads];
  CHECK(summary["count"] == 100'000);
  CHECK(summary["sum"] == expected);

  const Json agent = Json::parse(many.job["stdout"].get<std::string>());
  CHECK(agent["late_kib"].get<long>() - agent["early_kib"].get<long>() < 16 * 1024);
  CHECK(peak_kib(many) - peak_kib(few) < 16 * 1024);
}

TEST_CASE("the kernels with which the driver fills and copies are not taken for the program's",
          "[live]") {
  const std::string replay = GENERATE("none", "kernel", "application");
  Json request = counting_blocks({program("fills")}, {{"replay", replay}});
  if (replay != "none") request["metrics"].push_back("flop_count_sp");
  const Profile profile = Gpu::live().succeed("", request);
  CHECK(marks_of(profile.rows()) == Numbers{1, 2, 3, 4, 5, 6, 7, 8, 9});
  CHECK(profile.job["stdout"] == "45 blocks\n");
}
