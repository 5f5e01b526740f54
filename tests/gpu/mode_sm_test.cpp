#include <catch2/catch_approx.hpp>
#include <sstream>

#include "tests/gpu/marked_kernels.hpp"
#include "tests/gpu/witness.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Approx;

namespace {

Json by_sm(const std::vector<std::string>& command, const Json& options = Json::object()) {
  Json request{{"command", command}, {"mode", "sm"}};
  request.update(options);
  return request;
}

// What each block of `placed` said of itself.
Json reports_of(const Gpu& gpu, const std::string& name, const Profile& profile) {
  INFO(profile.job.dump());
  return witness(gpu, name, [&] { return Json::parse(profile.job["stdout"].get<std::string>()); });
}

// The blocks are numbered on through the launches.
void check_places(const Json& rows, const Json& reports, int blocks_per_launch) {
  std::map<int, int> ours;
  for (const Json& row : rows) {
    std::istringstream blocks(row["block_ids"].get<std::string>());
    for (int block = 0; blocks >> block;) {
      ours[row["index"].get<int>() * blocks_per_launch + block] = row["smid"];
    }
  }
  std::map<int, int> theirs;
  for (int block = 0; block < std::ssize(reports); ++block) theirs[block] = reports[block]["smid"];
  CHECK(ours == theirs);
}

Numbers blocks_by_launch(const Profile& profile) {
  const Json rows = profile.rows("by=launch&limit=10000");
  for (const Json& row : rows) CHECK(row["values"]["blocks"] == grid_size(row));
  for (const double cycles : numbers(rows, "cycles")) CHECK((cycles > 0 && cycles < 1e8));
  return numbers(rows, "blocks");
}

}  // namespace

GPU_TEST("sm: work that grows with the SM's id shows as a ramp") {
  const Profile profile = gpu.succeed("sm_ramp", by_sm({program("placed"), "ramp"}));
  const Json reports = reports_of(gpu, "sm_ramp", profile);
  const Json rows = profile.rows();
  const int sms = static_cast<int>(reports.size());
  REQUIRE(std::ssize(rows) == sms);
  check_places(rows, reports, sms);
  CHECK(rows[0]["short_name"] == "ramp");

  const Numbers cycles = numbers(rows, "cycles");
  for (int smid = 0; smid < sms; ++smid) {
    CHECK(rows[smid]["smid"] == smid);
    CHECK(cycles[smid] == Approx(cycles.back() * (smid + 1) / sms).epsilon(0.03));
  }
  for (const Json& report : reports) {
    CHECK(cycles.at(report["smid"]) == Approx(report["cycles"].get<double>()).epsilon(0.03));
  }
  // The last of 1 to N over their mean.
  CHECK(numbers(profile.rows("by=launch"), "imbalance")[0] ==
        Approx(2.0 * sms / (sms + 1)).epsilon(0.01));
}

GPU_TEST("sm: two kernels that never end show their SMs") {
  const Profile profile = gpu.run(
      "sm_forever", by_sm({program("placed"), "forever"}, {{"timeout_s", gpu.is_live() ? 4 : 60}}));
  const Json results = profile.results();
  check_places(results["rows"], reports_of(gpu, "sm_forever", profile), 4);
  CHECK(results["complete"] == false);
  for (const Json& row : results["rows"]) {
    CHECK(row["values"]["cycles"].is_null());
    CHECK(row["reasons"]["cycles"] == "the kernel had not ended when the job did");
  }
}

GPU_TEST("sm: two kernels that wait for each other run side by side") {
  const Profile profile = gpu.succeed("sm_meeting", by_sm({program("placed"), "meeting"}));
  check_places(profile.rows(), reports_of(gpu, "sm_meeting", profile), 4);
  CHECK(profile.results()["complete"] == true);
}

GPU_TEST("sm: the kernels of graphs") {
  Numbers blocks = blocks_by_launch(gpu.succeed("sm_graphs", by_sm({program("graphs")})));
  std::ranges::sort(blocks);  // a graph's branches have no order
  CHECK(blocks == Numbers{1, 2, 3, 4, 11, 11, 11, 12, 12, 12, 13, 13, 13, 14, 14, 14, 15, 15, 16});
}

GPU_TEST("sm: launches that are not selected add nothing") {
  const Json options{{"kernels", "small"}, {"launch_skip", 2}, {"launch_count", 3}};
  CHECK(blocks_by_launch(gpu.succeed("sm_filtered", by_sm({program("launches"), "50"}, options))) ==
        Numbers{3, 4, 5});
}

GPU_TEST("sm: threads and contexts and other kinds of launch") {
  const Profile profile = gpu.succeed(
      "sm_kinds",
      by_sm({"sh", "-c",
             "$0 & for kind in contexts reset cooperative resources; do $1 $kind & done; wait",
             program("host_threads"), program("launch_kinds")}));
  CHECK(blocks_by_launch(profile).size() == 40 + 5 + 2 + 3 + 3);
}

TEST_CASE("sm: a kernel's fault is the program's failure", "[live]") {
  const Profile profile = Gpu::live().run("", by_sm({program("endings"), "fault"}));
  CHECK(profile.job["error"]["code"] == "program_failed");
}

TEST_CASE("sm: a PyTorch training step", "[live]") {
  const Gpu gpu = Gpu::live();
  const Profile profile = gpu.succeed("", by_sm(python(gpu, "torch", "training.py")));
  CHECK(blocks_by_launch(profile).size() > 10);
}
