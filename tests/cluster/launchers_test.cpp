// Under the real launchers.
#include <fstream>
#include "tests/cluster/ranks.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

struct Launchers : Ranks {
  Outcome succeed(const Words& command) const {
    Outcome outcome = Process(command, launch()).wait(std::chrono::seconds(400));
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome;
  }

  Outcome in_slurm(const Words& command) const {
    const std::string check =
        "PATH=$PATH:/usr/sbin; which slurmctld slurmd srun ip && unshare --net true";
    if (run({"sh", "-c", check}).status != 0) SKIP("This needs Slurm, iproute2 and root.");
    const ScratchDir cluster;
    return succeed(joined({source_dir() / "tests/cluster/in-slurm", cluster.path()}, command));
  }

  static Words mpirun(int count) {
    if (run({"sh", "-c", "command -v mpirun.openmpi"}).status != 0)
      SKIP("Open MPI is not installed.");
    return {"mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "-n",
            std::to_string(count)};
  }
};

}  // namespace

TEST_CASE_METHOD(Launchers, "Under srun, 64 ranks on four hosts meet, and read as one job") {
#ifdef __SANITIZE_ADDRESS__
  SKIP("Under ASan, 64 ranks need more than 24 GiB. The sbatch script's ranks run there.");
#endif
  in_slurm(joined({"srun", "-N4", "-n64"}, profile(64)));
  const Json results = ask({"results", "group:1", "--by", "rank"});
  CHECK(results["complete"] == true);
  REQUIRE(results["rows"].size() == 64);
  for (int rank = 0; rank < 64; ++rank) {
    const Json& row = results["rows"][rank];
    CHECK(row["rank"] == rank);
    CHECK(row["host"] == fmt::format("node{}", rank / 16));
    CHECK(row["invocations"] == 2);
  }
}

TEST_CASE_METHOD(Launchers, "The manual's sbatch script runs") {
  const std::string manual = read_file(source_dir() / "docs/clusters.md");
  const std::size_t start = manual.find("#!/bin/bash");
  REQUIRE(start != manual.npos);
  std::string script = manual.substr(start, manual.find("```", start) - start);
  const std::size_t gpus = script.find("#SBATCH --gpus");  // the test's nodes have none
  script.erase(gpus, script.find('\n', gpus) - gpus);
  std::ofstream(work.path() / "job.sh") << script;
  std::ofstream(work.path() / "app")
      << fmt::format("#!/bin/sh\nexec '{}' '{}'\n", playing("trace")[0], playing("trace")[1]);
  permissions(work.path() / "app", std::filesystem::perms::owner_all);

  const std::string path = counterbook_path().parent_path().string() + ":/usr/bin:/bin";
  in_slurm({"env", "PATH=" + path, "sbatch", "--wait", "--output=log", "job.sh"});
  CHECK_THAT(read_file(work.path() / "log"),
             ContainsSubstring("node0") && ContainsSubstring("node1"));
  CHECK(exists(work.path() / "rank-7.txt"));
  CHECK(ask({"job", "group:1"})["members"].size() == 8);
}

TEST_CASE_METHOD(Launchers, "Under mpirun, nvprof's ranks share a GPU, each with its log") {
  const Words nvprof{counterbook_path(),  "nvprof",     "-m",
                     "branch_efficiency", "--log-file", "log-%q{OMPI_COMM_WORLD_RANK}"};
  succeed(joined(mpirun(4), joined(nvprof, program(4))));
  for (const char* log : {"log-0", "log-3"})
    CHECK_THAT(read_file(work.path() / log), ContainsSubstring("75.00%"));
  CHECK(each_ones(ask({"results", "group:1", "--by", "kernel"})["rows"], "invocations") ==
        Json{4, 4});
}

TEST_CASE_METHOD(Launchers,
                 "A job around mpirun tells its ranks apart, and warns of those that it missed") {
  const Words around{counterbook_path(), "profile", "-m", "branch_efficiency", "--json", "--"};
  const auto job_of = [&](const Words& rank) {
    return Json::parse(succeed(joined(joined(around, mpirun(3)), rank)).out);
  };
  const Json all = job_of(program(3));
  CHECK(all["results"]["complete"] == true);
  CHECK(ask({"results", "1", "--by", "rank"})["rows"].size() == 3);

  const Json some = job_of(
      joined({"sh", "-c", R"([ "$OMPI_COMM_WORLD_RANK" != 1 ] || exec "$@")", "sh"}, program(1)));
  CHECK(some["results"]["complete"] == false);
  CHECK(each_ones(some["results"]["rows"], "rank") == Json{1, 1});
  CHECK_THAT(some["job"]["warnings"].dump(), ContainsSubstring("did not use CUDA: 0, 2."));
}
