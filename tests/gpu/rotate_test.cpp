#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

const std::string multiply_adds = "smsp__sass_thread_inst_executed_op_ffma_pred_on.sum";
const std::string loads = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";
const std::string hit_rate = "lts__t_sector_hit_rate.pct";  // which takes two passes alone

void check_rotation(const Gpu& gpu, const std::string& recording, const std::string& kind) {
  const Profile profile = gpu.succeed(
      recording, counting_blocks({program("repeats"), "100", kind},
                                 {{"replay", "rotate"},
                                  {"metrics", {blocks_run, multiply_adds, loads, hit_rate}},
                                  {"expressions", {{"each", multiply_adds + " / " + loads}}}}));
  check_output(gpu, profile, "307 blocks\n");
  const Json results = profile.results();
  INFO(results.dump());
  CHECK(results["by"] == "shape");
  CHECK(results["conditions"]["replay"] == "rotate");
  CHECK(results["conditions"]["flush_cache"] == false);

  // Launches of 10 and of 12 trips last as long, and a load has to meet its own multiply-adds.
  const Json varied = row_named(results["rows"], "varied");
  CHECK(varied["values"][multiply_adds]["min"] == 8 * 128 * 10);
  CHECK(varied["values"][multiply_adds]["max"] == 8 * 128 * 12);
  CHECK(varied["values"]["each"]["min"] == 32);
  CHECK(varied["values"]["each"]["max"] == 32);
  CHECK(varied["values"][hit_rate]["count"] == varied["invocations"]);

  for (const int blocks : {1, 2}) {
    const Json marked = row_named(results["rows"], fmt::format("marked<{}>", blocks));
    CHECK(marked["values"][blocks_run]["min"] == blocks);
    CHECK(marked["values"][blocks_run]["max"] == blocks);
    CHECK(marked["invocations"] >= results["conditions"]["passes"]);
    CHECK(marked["invocations"] < 50);
  }
  CHECK_THAT(row_named(results["rows"], "marked<7>")["reasons"].value(hit_rate, ""),
             ContainsSubstring("repeats too seldom"));
}

}  // namespace

GPU_TEST("rotate: only launches that did the same work share their passes") {
  check_rotation(gpu, "rotate", "plain");
}

GPU_TEST("rotate: the kernels of a graph") { check_rotation(gpu, "rotate_graph", "graph"); }

GPU_TEST("launches_per_shape and ranges choose launches, for counters and in a trace") {
  for (const std::string mode : {"kernel", "trace"}) {
    Json request{{"command", {program("repeats"), "20"}},
                 {"mode", mode},
                 {"ranges", "step 1[2-9]"},
                 {"launches_per_shape", 3}};
    if (mode == "kernel") request["metrics"] = {blocks_run};
    std::map<std::string, std::vector<std::string>> ranges;
    for (const Json& row : gpu.succeed("chosen_" + mode, request).rows()) {
      if (row.value("kind", "kernel") == "kernel")
        ranges[row["short_name"]].push_back(row["range"]);
    }
    CAPTURE(mode);
    CHECK(ranges == decltype(ranges){{"marked<1>", {"step 12", "step 13", "step 14"}},
                                     {"marked<2>", {"step 12", "step 13", "step 14"}},
                                     {"varied", {"step 12", "step 12", "step 13"}}});
  }
}
