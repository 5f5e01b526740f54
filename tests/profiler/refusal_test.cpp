#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>
#include <sstream>

#include "tests/profiler/recorded_server.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

Json asking(const Json& options) {
  Json request = playback();
  request.update(options);
  return request;
}

}  // namespace

TEST_CASE_METHOD(RecordedServer,
                 "Replay 'none' refuses several passes, and offers groups that it accepts") {
  const std::set<std::string> names{"smsp__inst_executed.sum", "dram__bytes_read.sum",
                                    "smsp__sass_branch_targets.sum"};
  const Json refusal =
      server->post("/profile", asking({{"metrics", names}, {"replay", "none"}})).json();
  REQUIRE(refusal["code"] == "needs_replay");
  CHECK(refusal["suggestions"].size() == 2);

  std::set<std::string> offered;
  for (const Json& group : refusal["suggestions"]) {
    CHECK(server->post("/profile", asking({{"metrics", {group}}, {"replay", "none"}})).status ==
          202);
    std::istringstream items(group.get<std::string>());
    for (std::string name; std::getline(items, name, ',');) offered.insert(name);
  }
  CHECK(offered == names);
}

TEST_CASE_METHOD(RecordedServer, "Device-level metrics beside others need application replay") {
  const Json names{"pcie__read_bytes.sum", "smsp__inst_executed.sum"};
  const Json refusal = server->post("/profile", asking({{"metrics", names}})).json();
  CHECK(refusal["code"] == "needs_two_runs");
  CHECK(refusal["suggestions"] == Json{names[1], names[0]});
  CHECK(server->submit(
            asking({{"metrics", names}, {"replay", "application"}}))["progress"]["runs"] == 2);
}

TEST_CASE_METHOD(RecordedServer,
                 "Kernels are not replayed unasked where they reach all host memory") {
  const Json two_passes =
      asking({{"metrics", {"ipc", "branch_efficiency"}}, {"flush_cache", true}});
  CHECK(server->submit(two_passes)["progress"]["runs"] == 1);

  const std::string file = machine.env().at("COUNTERBOOK_DEVICES");
  Json with_hmm = Json::parse(read_file(file));
  with_hmm["devices"][0]["attributes"]["device__attribute_pageable_memory_access"] = 1;
  std::ofstream(file) << with_hmm;
  restart();
  const Json job = server->run_job(two_passes);
  CHECK(job["progress"]["runs"] == 2);
  CHECK_THAT(job["warnings"].dump(), ContainsSubstring("ordinary host memory"));
  Json asked = two_passes;
  asked["replay"] = "kernel";
  CHECK(server->submit(asked)["progress"]["runs"] == 1);
}

TEST_CASE_METHOD(RecordedServer,
                 "A request that cannot be met is refused with its cause, and makes no job") {
  const std::vector<std::pair<Json, std::string>> cases{
      {{{"command", Json::array()}}, "`command`"},
      {{{"command", {std::string("a\0b", 3)}}}, "NUL"},
      {{{"cwd", "/no/such/folder"}}, "/no/such/folder"},
      {{{"kernels", "(unclosed"}}, "(unclosed"},
      {{{"metrics", Json::array()}, {"mode", "kernel"}}, "`metrics`"},
      {{{"ranges", "("}}, "`ranges` is not a regular expression"},
      {{{"mode", "range"}, {"metrics", {"flop_count_sp"}}}, "The mode nvtx adds"},
      {{{"mode", "range"}, {"replay", "kernel"}}, "replays nothing"},
      {{{"mode", "nvtx"}, {"replay", "rotate"}}, "cannot rotate"},
      {{{"metrics", {"pcie__read_bytes.sum"}}, {"replay", "rotate"}}, "device-level"},
      {{{"mode", "survey"}, {"metrics", {"sm__inst_executed_pipe_alu.sum"}}}, "`isolate`"},
      {{{"mode", "survey"}, {"metrics", {"sm__cycles_active.max"}}}, "from its samples"},
      {{{"metrics", {"branch_eficiency"}}}, "branch_efficiency"},
      {{{"interval_ms", 5}}, "modes sample, survey"},
  };
  for (const auto& [options, cause] : cases) {
    const Reply reply = server->post("/profile", asking(options));
    CHECK(reply.status / 100 == 4);
    CHECK_THAT(reply.body, ContainsSubstring(cause));
  }
  CHECK(server->get("/profile").json()["jobs"].empty());
}
