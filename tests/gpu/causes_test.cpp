#include "tests/support/gpu.hpp"

using namespace counterbook;
using namespace counterbook::testing;

GPU_TEST("explain: a planted cause comes first, and mending it gains what was said") {
  const Profile profile =
      gpu.succeed("causes", {{"command", {program("causes")}}, {"mode", "explain"}});
  const Json kernels = profile.server->get(path_of(profile.job) + "/findings").json().at("kernels");
  for (const std::string rule :
       {"uncoalesced_access", "bank_conflicts", "local_memory", "divergence", "fp64_use",
        "atomic_contention", "barrier_wait", "small_grid", "tail_effect", "low_occupancy"}) {
    const Json planted = row_named(kernels, rule + "<0>");
    const Json mended = row_named(kernels, rule + "<1>");
    CAPTURE(planted, mended);
    for (const Json& finding : mended.at("findings")) CHECK(finding.at("rule") != rule);

    const Json first = planted.at("findings").empty() ? Json::object() : planted["findings"][0];
    CHECK(first.value("rule", "") == rule);
    const double gained = 1 - mended.value("duration", 0.0) / planted.value("duration", 0.0);
    CHECK(gained > 0.1);
    if (const Json said = first.value("gain", Json()); said.is_number()) {
      CHECK(gained >= said.get<double>() / 2);
      CHECK(gained <= said.get<double>() * 2);
    }
  }
}

GPU_TEST("explain: a loop's kernels are rotated, and timed over all their launches") {
  const Profile profile =
      gpu.succeed("explain_loop", {{"command", {program("repeats"), "300"}}, {"mode", "explain"}});
  CHECK(profile.job["progress"]["runs"] == 2);
  CHECK(profile.results()["conditions"]["replay"] == "rotate");
  const Json kernels = profile.server->get(path_of(profile.job) + "/findings").json().at("kernels");
  const Json varied = row_named(kernels, "varied");
  CHECK(varied["launches"] == 600);
  CHECK(varied["range"] == "step N");
  CHECK(varied["bound"] == "latency");
  CHECK(row_named(profile.rows("by=kernel"), "varied")["invocations"] < 200);
}

GPU_TEST("explain: with once, a shape's time is its launches' count times the one measured") {
  const Profile profile =
      gpu.succeed("explain_once",
                  {{"command", {program("repeats"), "30"}}, {"mode", "explain"}, {"once", true}});
  CHECK(profile.job["progress"]["runs"] == 1);
  const Json kernels = profile.server->get(path_of(profile.job) + "/findings").json().at("kernels");
  const Json measured = row_named(profile.rows("by=kernel"), "marked<2>");
  CHECK(measured["invocations"] == 1);
  CHECK(row_named(kernels, "marked<2>")["duration"] ==
        30 * measured["values"]["duration"]["overall"].get<double>());
}
