#include "tests/support/gpu.hpp"

using namespace counterbook;
using namespace counterbook::testing;

namespace {

Json findings_in(const Profile& profile) {
  return profile.server->get(path_of(profile.job) + "/findings").json();
}

// Each is a list of findings, and the time that its kernel or its program took.
void check_twins(const std::string& rule, const Json& planted, double planted_time,
                 const Json& mended, double mended_time) {
  CAPTURE(rule, planted, mended);
  for (const Json& finding : mended) CHECK(finding.at("rule") != rule);
  const Json first = planted.empty() ? Json::object() : planted[0];
  CHECK(first.value("rule", "") == rule);
  const double gained = 1 - mended_time / planted_time;
  CHECK(gained > 0.1);
  if (const Json said = first.value("gain", Json()); said.is_number()) {
    CHECK(gained >= said.get<double>() / 2);
    CHECK(gained <= said.get<double>() * 2);
  }
}

void check_twins(const std::string& rule, const Json& planted, const Json& mended) {
  check_twins(rule, planted.at("findings"), planted.value("duration", 0.0), mended.at("findings"),
              mended.value("duration", 0.0));
}

}  // namespace

GPU_TEST("explain: a planted cause comes first, and mending it gains what was said") {
  const Profile profile =
      gpu.succeed("causes", {{"command", {program("causes")}}, {"mode", "explain"}});
  const Json kernels = findings_in(profile).at("kernels");
  for (const std::string rule :
       {"uncoalesced_access", "bank_conflicts", "local_memory", "divergence", "fp64_use",
        "atomic_contention", "barrier_wait", "small_grid", "tail_effect", "low_occupancy"}) {
    check_twins(rule, row_named(kernels, rule + "<0>"), row_named(kernels, rule + "<1>"));
  }
  // Each grouping has the values that it measured, and no others.
  CHECK(row_named(profile.rows("by=line&sort=barrier"), "barrier_wait<0>")["values"]["barrier"] >
        0);
  for (const std::string by : {"line", "time", "launch"}) {
    for (const Json& row : profile.rows("by=" + by)) CHECK(row["reasons"].empty());
  }
}

TEST_CASE("explain: an FP32 product gains on the tensor cores, and a stream is at its roof",
          "[live]") {
  const Json request{{"command", {program("known_answers")}},
                     {"mode", "explain"},
                     {"kernels", "product<float>|tensor_product|read_device"}};
  const Json kernels = findings_in(Gpu::live().succeed("", request)).at("kernels");
  check_twins("no_tensor_cores", row_named(kernels, "matrix_product<float>"),
              row_named(kernels, "tensor_product"));
  CHECK(row_named(kernels, "read_device")["findings"].at(0)["rule"] == "at_roof");
}

TEST_CASE("explain: time that is lost outside the kernels is found, and can be gained", "[live]") {
  const Gpu gpu = Gpu::live();
  for (const std::string rule : {"launch_bound", "transfer_bound"}) {
    const auto command = [&](const char* twin) {
      return std::vector{program("wasted_time"), rule, std::string(twin)};
    };
    const auto found = [&](const char* twin) {
      return findings_in(gpu.succeed("", {{"command", command(twin)}, {"mode", "explain"}}))
          .at("program");
    };
    check_twins(rule, found("0"), std::stod(run(command("0")).out), found("1"),
                std::stod(run(command("1")).out));
  }
}

GPU_TEST("explain: a loop's kernels are rotated, and timed over all their launches") {
  const Profile profile =
      gpu.succeed("explain_loop", {{"command", {program("repeats"), "300"}}, {"mode", "explain"}});
  CHECK(profile.job["progress"]["runs"] == 2);
  CHECK(profile.results()["conditions"]["replay"] == "rotate");
  const Json kernels = findings_in(profile).at("kernels");
  const Json varied = row_named(kernels, "varied");
  CHECK(varied["launches"] == 600);
  CHECK(varied["range"] == "step N");
  CHECK(varied["bound"] == "latency");
  for (const Json& finding : varied["findings"]) CHECK(finding["rule"] != "no_tensor_cores");
  CHECK(profile.rows("by=launch&limit=1").at(0)["start_ns"] == 0);
  CHECK(row_named(profile.rows("by=kernel"), "varied")["invocations"] < 200);
}

GPU_TEST("explain: with once, a shape's time is its launches' count times the one measured") {
  const Profile profile =
      gpu.succeed("explain_once",
                  {{"command", {program("repeats"), "30"}}, {"mode", "explain"}, {"once", true}});
  CHECK(profile.job["progress"]["runs"] == 1);
  const Json kernels = findings_in(profile).at("kernels");
  const Json measured = row_named(profile.rows("by=kernel"), "marked<2>");
  CHECK(measured["invocations"] == 1);
  CHECK(row_named(kernels, "marked<2>")["duration"] ==
        30 * measured["values"]["duration"]["overall"].get<double>());
}
