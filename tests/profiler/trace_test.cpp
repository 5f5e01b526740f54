#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numeric>

#include "profiler/modes/trace/messages.hpp"
#include "profiler/wire/frame.hpp"
#include "tests/player/recording_file.hpp"
#include "tests/profiler/recorded_server.hpp"

using namespace counterbook;
using namespace counterbook::profiler::wire;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

// Launch N has N blocks. The second waits on its stream until the eighth has ended.
Frame buffer_of(const std::vector<std::int64_t>& launches, std::int64_t calls_elsewhere = 0) {
  Activities buffer;
  for (const std::int64_t launch : launches) {
    const std::int64_t start_ns = launch == 2 ? 850 : 100 * launch;
    buffer.activities.push_back({.kind = "kernel",
                                 .name = "kernel",
                                 .start_ns = start_ns,
                                 .end_ns = start_ns + 10,
                                 .correlation = launch - calls_elsewhere,
                                 .grid = {launch, 1, 1}});
  }
  return Frame::of(buffer);
}

}  // namespace

TEST_CASE_METHOD(RecordedServer, "A trace skips and counts across buffers, streams and processes") {
  const auto path = work.path() / "recording";
  // The first process makes launches 1 to 8, and then a second one 9 to 12.
  write_recording(path, {{1, Frame::of(Hello())},
                         {2, Frame::of(Hello())},
                         {2, buffer_of({11, 12}, 8)},
                         {1, buffer_of({8, 4, 6})},
                         {1, buffer_of({3, 5, 7})},
                         {2, buffer_of({9, 10}, 8)},
                         {1, buffer_of({2, 1})},
                         {1, Frame::of(Goodbye())},
                         {2, Frame::of(Goodbye())}});
  const int skip = GENERATE(0, 1, 7, 10);
  for (const std::optional<int> count : {std::optional<int>(), {1}, {3}}) {
    Json request{{"command", {playing("")[0], path}}, {"mode", "trace"}, {"launch_skip", skip}};
    if (count) request["launch_count"] = *count;
    const Json results = server->results(server->run_job(request));
    std::vector<int> launches;
    for (const Json& row : results.at("rows")) launches.push_back(row["grid"][0]);
    std::ranges::sort(launches);

    std::vector<int> wanted(std::min(12 - skip, count.value_or(12)));
    std::iota(wanted.begin(), wanted.end(), skip + 1);
    CAPTURE(request.dump());
    CHECK(launches == wanted);
  }
}

TEST_CASE_METHOD(RecordedServer, "A launch that CUPTI did not time is null, with both causes") {
  const auto path = work.path() / "recording";
  write_recording(path, {{1, Frame::of(Hello())},
                         {1, Frame::of(Activities{{{.kind = "kernel", .name = "untimed"}}})},
                         {1, buffer_of({1})},
                         {1, Frame::of(Goodbye())}});
  const Json results =
      server->results(server->run_job({{"command", {playing("")[0], path}}, {"mode", "trace"}}));
  CHECK(results["complete"] == false);
  const Json row = row_named(results["rows"], "untimed");
  CHECK(row["values"]["duration"].is_null());
  CHECK(row["reasons"].value("duration", "").find("no memory") != std::string::npos);
}

TEST_CASE_METHOD(RecordedServer,
                 "A trace names a whole graph by its kernels, and warns of children") {
  const auto path = work.path() / "recording";
  const Activities graphs{{{.kind = "graph", .name = "_Z1av _Z1bv", .start_ns = 10, .end_ns = 30},
                           {.kind = "graph", .name = "_Z1cv", .start_ns = 40, .end_ns = 50}}};
  write_recording(path, {{1, Frame::of(Hello())},
                         {1, Frame::of(ParentKernel{"_Z6parentv"})},
                         {1, Frame::of(graphs)},
                         {1, Frame::of(Goodbye())}});
  const Json job =
      server->run_job({{"command", {playing("")[0], path}}, {"mode", "trace"}, {"kernels", "^b"}});
  const Json rows = server->results(job).at("rows");
  REQUIRE(rows.size() == 1);
  CHECK(rows[0]["name"] == "[CUDA graph] a(); b()");
  CHECK(rows[0]["values"]["duration"] == 20);

  const Outcome nvprof = run_counterbook({"nvprof", "--print-gpu-trace", playing("")[0], path},
                                         DataDir().path(), {.env = machine.env()});
  CHECK_THAT(nvprof.err, ContainsSubstring("[CUDA graph] c()") &&
                             ContainsSubstring("Warning: Child kernels are missing: parent()"));
}
