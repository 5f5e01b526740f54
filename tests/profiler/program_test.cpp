#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>

#include "tests/profiler/recorded_server.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

// For a test that crashes CUPTI on purpose, which a sanitizer would report as a finding.
ServerSetup with_crashes_unreported(ServerSetup setup) {
  for (const char* name : {"ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"}) {
    if (const char* options = std::getenv(name)) {
      setup.env[name] = fmt::format("{}:handle_segv=0", options);
    }
  }
  return setup;
}

}  // namespace

TEST_CASE_METHOD(RecordedServer,
                 "A program gets its arguments, folder and environment as they were given") {
  const Json job = server->run_job(
      {{"command", {"sh", "-c", R"(printf '%s|' "$1" "$WORD" "$PWD")", "sh", "$(id); *"}},
       {"metrics", {"ipc"}},
       {"env", {{"WORD", "a b\n"}}},
       {"cwd", work.path()}});
  CHECK(job["stdout"] == fmt::format("$(id); *|a b\n|{}|", canonical(work.path()).string()));
  CHECK(job["error"]["detail"].get<std::string>().starts_with(
      "Nothing was measured: the program never started CUDA"));
}

TEST_CASE_METHOD(RecordedServer,
                 "A program inherits no socket, no ignored signal and not the token") {
  const auto output_of = [&](const Json& command) -> std::string {
    return server->run_job({{"command", command}, {"metrics", {"ipc"}}})["stdout"];
  };
  // The fourth is the folder that ls is reading.
  CHECK(output_of({"ls", "/proc/self/fd"}) == "0\n1\n2\n3\n");
  CHECK_THAT(output_of({"ls", "-l", "/proc/self/fd"}), !ContainsSubstring("socket"));
  for (const std::string mask : {"SigBlk:", "SigIgn:"}) {
    const std::string line = output_of({"grep", mask, "/proc/self/status"});
    const std::uint64_t kept_by_glibc = 3ULL << 31;
    CHECK((std::stoull(line.substr(mask.size()), nullptr, 16) & ~kept_by_glibc) == 0);
  }
  CHECK_THAT(output_of({"env"}), ContainsSubstring("PATH=") && !ContainsSubstring(server->token()));
}

TEST_CASE_METHOD(RecordedServer, "A program that cannot start is named") {
  const Json error = server->run_job({{"command", {"a.out"}}, {"metrics", {"ipc"}}})["error"];
  CHECK(error["code"] == "program_not_started");
  CHECK_THAT(error.dump(), ContainsSubstring("a.out") && ContainsSubstring("write ./ before"));
}

TEST_CASE_METHOD(RecordedServer,
                 "A program that exits non-zero fails its job, and keeps its values") {
  const Json job = server->run_job(script("\"$@\"; exit 7"));
  CHECK(job["state"] == "failed");
  CHECK(job["exit_code"] == 7);
  CHECK(first_value(job) == 95);
}

TEST_CASE_METHOD(RecordedServer, "A flood of output keeps its two ends, and says so") {
  const Json job = server->run_job(script(R"(echo first; head -c 200000000 /dev/zero | tr '\0' x
echo last; printf 'not \377 text' >&2)"));
  const std::string output = job["stdout"];
  CHECK(job["state"] == "succeeded");
  CHECK((output.starts_with("first\nxxx") && output.ends_with("xxxlast\n")));
  CHECK((output.size() >= 1 << 20 && output.size() < (1 << 20) + 200));
  CHECK_THAT(job["warnings"].dump(), ContainsSubstring("200000011 bytes"));
  CHECK(job["stderr"] == "not \uFFFD text");
}

TEST_CASE_METHOD(RecordedServer, "A stream that is cut off or damaged gives no number") {
  const auto [fault, code] =
      GENERATE(table<std::string, std::string>({{"cut", "nothing_measured"},
                                                {"damage", "stream_damaged"},
                                                {"scramble", "evaluation_failed"}}));
  if (fault == "scramble") server.emplace(with_crashes_unreported(setup()));
  const Json job = server->run_job(playback(fault));
  INFO(job.dump());
  CHECK(job["error"]["code"] == code);
  const Json rows = server->results(job)["rows"];
  REQUIRE(rows.size() == 3);
  for (const Json& row : rows) {
    CHECK(row["values"]["branch_efficiency"].is_null());
    CHECK(row["reasons"].contains("branch_efficiency"));
  }
  CHECK(first_value(server->run_job(playback())) == 95);
}

TEST_CASE("Without a driver a job fails with the cause and the fix, and its program does not run") {
  const Server server;
  const Json problems = server.get("/devices").json()["problems"];
  if (problems.empty() || problems[0]["code"] != "no_driver")
    SKIP("This machine has an NVIDIA driver.");
  const ScratchDir folder;
  const Json job =
      server.run_job({{"command", {"touch", folder.path() / "ran"}}, {"metrics", {"ipc"}}});
  CHECK(job["error"]["code"] == "no_driver");
  CHECK_THAT(job["error"].dump(), ContainsSubstring("--gpus all"));
  CHECK_FALSE(exists(folder.path() / "ran"));
}
