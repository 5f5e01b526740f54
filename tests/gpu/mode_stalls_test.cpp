#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;

GPU_TEST("stalls: each kernel's top line is the one that waits, with its reason") {
  const Profile profile = gpu.succeed(
      "stalls", {{"command", {program("waits")}}, {"mode", "stalls"}, {"cwd", source_dir()}});
  CHECK(profile.results()["complete"] == true);
  const Json same = profile.server->get("/profile/diff?a=1&b=1").json();
  CHECK(same.at("kernels").at(0).at("values").at(0)["verdict"] == "same");
  for (const auto& [kernel, reason] : {std::pair("for_memory", "long_scoreboard"),
                                       {"for_barrier", "barrier"},
                                       {"for_result", "wait"}}) {
    const Json top = row_named(profile.rows(), kernel);
    const Json whole = row_named(profile.rows("by=kernel"), kernel);
    CAPTURE(top, whole);
    CHECK(top["stall"] == reason);
    CHECK(top["source"].get<std::string>().ends_with(std::string("// ") + reason));
    CHECK(whole["values"]["samples"] > 1000);
    CHECK(top["values"]["samples"] > 0.8 * whole["values"]["samples"].get<double>());
  }
}

GPU_TEST("stalls: a reason's name selects the mode, and only the chosen kernels are sampled") {
  const std::string reason = "smsp__pcsamp_warps_issue_stalled_barrier";
  const Json rows = gpu.succeed("stalls_chosen", {{"command", {program("waits")}},
                                                  {"metrics", {reason}},
                                                  {"launch_skip", 1},
                                                  {"launch_count", 1}})
                        .rows("by=kernel");
  REQUIRE(rows.size() == 1);
  CHECK(rows[0]["short_name"] == "for_barrier");
  CHECK(rows[0]["values"][reason] > 1000);
}

GPU_TEST("stalls: a Triton kernel's lines are Python's") {
  const Json rows =
      gpu.succeed("stalls_triton", {{"command", python(gpu, "triton", "triton_add.py")},
                                    {"mode", "stalls"},
                                    {"kernels", "add_vectors"},
                                    {"period_log2", 5},
                                    {"cwd", source_dir()}})
          .rows();
  INFO(rows.dump());
  const auto load = std::ranges::find(rows, Json("long_scoreboard"),
                                      [](const Json& row) { return row["stall"]; });
  REQUIRE(load != rows.end());
  CHECK((*load)["source"].get<std::string>().find("tl.load(left") != std::string::npos);
}
