#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;

namespace {

constexpr double blocks_in_step = 1 + 8 + 2 + 8;
const std::string loads = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";
constexpr double loads_in_step = 8 * 4 * (10 + 12);

Profile ranges_of(const Gpu& gpu, const std::string& recording, const std::string& steps,
                  const std::string& kind, Json options = Json::object()) {
  options["mode"] = "range";
  return gpu.succeed(recording, counting_blocks({program("repeats"), steps, kind}, options));
}

}  // namespace

GPU_TEST("range: each NVTX range is one measurement, inside which kernels can meet") {
  const Profile profile =
      ranges_of(gpu, "range", "12", "meet", {{"launch_skip", 2}, {"launch_count", 9}});
  check_output(gpu, profile, "43 blocks\n");
  const Json rows = profile.rows();
  CHECK(numbers(rows, blocks_run) == Numbers(9, blocks_in_step + 2));
  CHECK(rows[0]["name"] == "step 2");
  CHECK(rows[8]["launches"] == 6);
  const Json steps = profile.rows("by=range");
  REQUIRE(steps.size() == 1);
  CHECK(steps[0]["values"][blocks_run]["overall"] == 9 * (blocks_in_step + 2));
}

GPU_TEST("range: with no NVTX range, each graph launch or else each span") {
  const Json graphs = ranges_of(gpu, "range_graph", "3", "graph").rows();
  CHECK(numbers(graphs, blocks_run) == Numbers(3, blocks_in_step));
  CHECK(graphs[0]["name"].get<std::string>().starts_with("[CUDA graph"));
  CHECK(numbers(ranges_of(gpu, "range_span", "3", "span").rows(), blocks_run) ==
        Numbers{3 * blocks_in_step});
}

GPU_TEST("range: several passes go over a range's repeats") {
  const Json results = ranges_of(gpu, "range_passes", "60", "plain",
                                 {{"metrics", {blocks_run, loads, "lts__t_sector_hit_rate.pct"}}})
                           .results();
  INFO(results.dump());
  CHECK(results["complete"] == true);
  CHECK(results["conditions"]["replay"] == "rotate");
  const Json& values = results["rows"].at(0)["values"];
  CHECK(values[blocks_run]["avg"] == blocks_in_step);
  CHECK(values[loads]["avg"] == loads_in_step);
  CHECK(values["lts__t_sector_hit_rate.pct"]["overall"] > 50);
  CHECK(results["rows"][0]["invocations"] < 30);
}
