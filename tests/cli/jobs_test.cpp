#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/cli/recorded_command.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::Matches;

namespace {

// Two launches: 75% of the first one's 2,048 branches are uniform, and all of the second's 1,536.
const Words divergence = playing("nvprof_divergence");

}  // namespace

TEST_CASE(
    "profile prints a table, JSON or CSV, and keeps the program's output out of the last two") {
  const RecordedCommand counterbook;
  Words talking = {"sh", "-c", R"(echo hello; "$@")", "sh"};
  talking.insert(talking.end(), divergence.begin(), divergence.end());

  const std::string table = counterbook({"profile", "-m", "branch_efficiency,branch"}, talking).out;
  CHECK(table.starts_with("hello\n"));
  CHECK_THAT(lines_with(table, "split_by_thread").at(0),
             Matches(" +0 +64x1x1 +256x1x1 +75 +2048  split.*"));

  const Outcome json = counterbook({"profile", "-m", "branch_efficiency", "--json"}, talking);
  CHECK(json.err == "hello\n");
  CHECK(Json::parse(json.out)["job"]["stdout"] == "hello\n");
  CHECK(numbers(Json::parse(json.out)["results"]["rows"], "branch_efficiency") ==
        std::vector<double>{75, 100});

  const std::string file = counterbook.data.path() / "report.csv";
  CHECK(counterbook({"profile", "-m", "branch", "--csv", "--by", "kernel", "-o", file}, talking)
            .out == "hello\n");
  CHECK(CsvLog(read_file(file)).where("invocations", "1", "branch (sum)") == Words{"2048", "1536"});
}

TEST_CASE("A grouping that the mode lacks is refused before the program runs") {
  const Outcome outcome =
      RecordedCommand()({"profile", "--mode", "trace", "--by", "line"}, {"echo", "ran"});
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, ContainsSubstring("no results by line"));
}

TEST_CASE("Jobs can be listed, read again, removed and pruned") {
  const RecordedCommand counterbook;
  CHECK(counterbook({"profile", "-m", "branch"}, divergence).status == 0);
  CHECK(counterbook({"profile", "-m", "branch"},
                    {"sh", "-c", "printf 'a\\033[2Jb\\302\\233c'; exit 3"})
            .status == 1);
  CHECK(counterbook({"profile", "--mode", "trace"}, {"true"}).status == 1);

  const Words listed = lines_with(counterbook({"jobs"}).out, "");
  REQUIRE(listed.size() == 4);
  CHECK_THAT(listed[3], Matches(" *1  succeeded .* kernel +2  .*play_recording.*"));
  CHECK_THAT(counterbook({"jobs", "--limit", "1"}).out, ContainsSubstring("--after"));
  CHECK_THAT(counterbook({"job", "2"}).out,
             ContainsSubstring("exited with status 3") && ContainsSubstring("a [2Jb  c"));
  CHECK_THAT(counterbook({"results", "1", "--by", "kernel"}).out, ContainsSubstring("1536"));
  {
    const Server server({.data_dir = counterbook.data.path()});
    CHECK(counterbook({"results", "1", "--json"}).out ==
          server.get("/profile/1/results").body + '\n');
    CHECK(counterbook({"results", "1", "--csv"}).out ==
          server.get("/profile/1/results?format=csv").body);
  }

  CHECK(counterbook({"remove", "1"}).status == 0);
  CHECK(counterbook({"results", "1"}).status == 1);
  CHECK(counterbook({"prune"}).status == 2);
  CHECK(counterbook({"prune", "--older-than-days", "0.5"}).out == "Removed 0 jobs.\n");
  CHECK(counterbook({"prune", "--older-than-days", "0"}).out == "Removed 2 jobs.\n");
  CHECK(counterbook({"jobs"}).out == "There are no jobs.\n");
}

TEST_CASE("cancel stops a job that a server runs") {
  const RecordedCommand counterbook;
  const Server server({.data_dir = counterbook.data.path(), .env = counterbook.machine.env()});
  const Json job = server.submit({{"command", {"sleep", "600"}}, {"mode", "trace"}});
  CHECK(counterbook({"cancel", job["id"]}).status == 0);
  CHECK(server.await(job)["state"] == "cancelled");
}

TEST_CASE("A program's failure is seen under a caller that ignores SIGCHLD") {
  const RecordedCommand counterbook;
  Words command{"env",
                "--ignore-signal=CHLD",
                counterbook_path(),
                "profile",
                "--data-dir",
                counterbook.data.path(),
                "-m",
                "branch_efficiency",
                "--json",
                "--",
                "sh",
                "-c",
                R"("$@"; exit 3)",
                "sh"};
  command.insert(command.end(), divergence.begin(), divergence.end());
  CHECK(Json::parse(run(command, {.env = counterbook.machine.env()}).out)["job"]["exit_code"] == 3);
}

TEST_CASE("A slip in the flags is a problem document, and one in the view names the kept job") {
  const RecordedCommand counterbook;
  CHECK(Json::parse(counterbook({"plan", "--json", "--bogus"}).out)["code"] == "wrong_usage");
  CHECK_THAT(counterbook({"profile", "-m", "branch_efficiency", "--sort", "x"}, divergence).err,
             ContainsSubstring("counterbook results 1"));
}
