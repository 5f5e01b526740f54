#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/gpu.hpp"
#include "tests/support/nvprof_log.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;
namespace fs = std::filesystem;

namespace {

fs::path moved_installation(const ScratchDir& scratch) {
  const Outcome installed =
      run({CMAKE_COMMAND, "--install", build_dir(), "--prefix", scratch.path() / "first"});
  INFO(installed.out << installed.err);
  REQUIRE(installed.status == 0);
  fs::path root = scratch.path() / "moved here";
  fs::rename(scratch.path() / "first", root);
  return root;
}

}  // namespace

TEST_CASE("An installation needs only the C library") {
#ifdef __SANITIZE_ADDRESS__
  SKIP("This build needs the sanitizers' libraries too.");
#endif
  const ScratchDir scratch;
  const fs::path root = moved_installation(scratch);
  for (const char* program : {"bin/counterbook", "lib/counterbook/counterbook-worker",
                              "lib/counterbook/libcounterbook-agent.so"}) {
    for (const std::string& line : lines_with(run({"ldd", root / program}).out, "=>")) {
      CHECK_THAT(line, ContainsSubstring(root) ||
                           Catch::Matchers::Matches(R"(\s*lib(c|m|dl|rt|pthread)\.so.* => /.*)"));
    }
  }
}

TEST_CASE("An installation can be moved, and holds none of NVIDIA's libraries") {
  const ScratchDir scratch;
  const fs::path root = moved_installation(scratch);
  CHECK(fs::exists(root / "share/doc/counterbook/LICENSE"));
  CHECK_THAT(run({"cat", root / "share/doc/counterbook/licences/page.md"}).out,
             ContainsSubstring("preact") && ContainsSubstring("Permission is hereby granted"));

  for (const fs::path& file : fs::recursive_directory_iterator(root / "lib")) {
    const std::string name = file.filename();
    CHECK_FALSE((name.starts_with("libnv") || name.starts_with("libcu")));
  }

  const RecordedMachine machine;
  const Server server({.env = machine.env(), .executable = root / "bin/counterbook"});
  CHECK(server.get("/translate?nvprof=ipc&chip=H100").status == 200);
  const Json job = server.run_job(
      {{"command", playing("nvprof_divergence")}, {"metrics", {"branch_efficiency"}}});
  CHECK(numbers(server.results(job)["rows"], "branch_efficiency") == std::vector<double>{75, 100});
}
