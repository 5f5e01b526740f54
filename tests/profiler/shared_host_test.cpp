// What one user's job must not do to everyone else on the machine.
#include <SQLiteCpp/SQLiteCpp.h>
#include <pwd.h>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <thread>

#include "base/process/process_table.hpp"
#include "tests/profiler/recorded_server.hpp"
#include "tests/support/stored_job.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

using Words = std::vector<std::string>;

const std::string for_ever = "echo $$ > program; sleep 600";

struct SharedHost : RecordedServer {
  // In a process group of its own, as a shell starts it.
  Process start(Words words, const std::string& text) const {
    words.insert(words.begin(), {"perl", "-e", "setpgrp; exec @ARGV", counterbook_path(), "profile",
                                 "--data-dir", data.path()});
    words.insert(words.end(), {"--", "sh", "-c", text});
    return Process(words, {.env = machine.env(), .cwd = work.path()});
  }

  Process count(const std::string& text, Words flags = {}) const {
    flags.insert(flags.end(), {"-m", "ipc"});
    return start(flags, text);
  }

  // By seconds, as a slow disk would.
  void slow_down(const std::string& change) const {
    SQLite::Database(data.path() / "jobs.db", SQLite::OPEN_READWRITE, 10'000)
        .exec("CREATE TRIGGER slow BEFORE " + change + R"( BEGIN
          SELECT (WITH steps(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM steps LIMIT 15000000)
                  SELECT count(*) FROM steps);
        END)");
  }

  void await_jobs(std::size_t count) const {
    REQUIRE(eventually([&] { return server->get("/profile").json()["jobs"].size() == count; }));
  }
};

// A shell waits for the stop too.
void press_control_z(const Process& command) {
  kill(-command.pid(), SIGTSTP);
  REQUIRE(eventually([&] { return status_of(command.pid()).value().state == 'T'; }));
}

}  // namespace

TEST_CASE_METHOD(SharedHost, "The time limit and cancel free the GPU of a job under Ctrl-Z") {
  for (const bool has_limit : {true, false}) {
    std::filesystem::remove(work.path() / "program");
    const Process stopped = count(for_ever, has_limit ? Words{"--timeout-s", "2"} : Words());
    REQUIRE(is_alive("program"));
    press_control_z(stopped);
    if (!has_limit) CHECK(server->post("/profile/3/cancel").json()["state"] == "cancelled");
    CHECK(server->run_job(playback())["state"] == "succeeded");
    CHECK_FALSE(is_alive("program"));
  }
}

TEST_CASE_METHOD(SharedHost, "A command under Ctrl-Z does not keep the jobs' database locked") {
  server.reset();
  slow_down("INSERT ON jobs");
  SQLite::Database database(data.path() / "jobs.db", SQLite::OPEN_READWRITE);
  const auto is_locked = [&] { return database.tryExec("BEGIN EXCLUSIVE; COMMIT") != SQLite::OK; };
  const Process command = count("echo > ran");
  for (int looks = 0; looks < 20; looks = is_locked() ? looks + 1 : 0) {
    REQUIRE_FALSE(exists(work.path() / "ran"));
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  SECTION("it stops once the lock is free") {
    press_control_z(command);
    CHECK(eventually([&] { return !is_locked(); }));
  }
  SECTION("it goes on if it is continued before") {
    kill(-command.pid(), SIGTSTP);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  kill(-command.pid(), SIGCONT);
  line_in("ran");
}

TEST_CASE_METHOD(SharedHost, "A waiting job under Ctrl-Z is passed over, and goes on afterwards") {
  const Json first = server->submit(script(for_ever));
  Process waiting = count("echo > ran");
  REQUIRE(
      eventually([&] { return waiting.err().find("Waiting for the GPU") != std::string::npos; }));
  press_control_z(waiting);
  server->post(path_of(first) + "/cancel");
  CHECK(server->run_job(playback())["state"] == "succeeded");
  CHECK_FALSE(exists(work.path() / "ran"));
  kill(-waiting.pid(), SIGCONT);
  line_in("ran");
}

TEST_CASE_METHOD(SharedHost, "Whoever waits is told who holds the GPU, and a trace does not wait") {
  server->submit(script("echo $PPID > worker; sleep 600"));
  const std::string holder = fmt::format("a job of {} (process {}), since 2",
                                         getpwuid(getuid())->pw_name, std::stoi(line_in("worker")));
  const DataDir of_another;
  const Launch launch{.env = machine.env()};
  CHECK_THAT(run_counterbook({"devices"}, of_another.path(), launch).out,
             ContainsSubstring(holder));
  const Process nvprof({"env", "COUNTERBOOK_DATA_DIR=" + of_another.path().string(),
                        counterbook_path(), "nvprof", "-m", "ipc", "true"},
                       launch);
  CHECK(eventually([&] { return nvprof.err().find(holder) != std::string::npos; }));

  const Outcome trace = run_counterbook({"nvprof", playing("trace")[0], playing("trace")[1]},
                                        of_another.path(), launch);
  CHECK(trace.status == 0);
  CHECK_THAT(trace.err, ContainsSubstring("The GPU was shared with " + holder));
}

TEST_CASE_METHOD(SharedHost, "A program whose reader has gone gets SIGPIPE") {
  const Outcome outcome =
      run({"sh", "-c", R"("$0" profile --data-dir "$1" -m ipc -- yes | head -1)",
           counterbook_path(), data.path()},
          {.env = machine.env()});
  CHECK(outcome.out == "y\n");
  CHECK(server->get("/profile/1").json()["signal"] == SIGPIPE);
}

TEST_CASE_METHOD(SharedHost, "Nothing is left of a job whose worker is killed") {
  Process command =
      count("echo $PPID > worker; setsid sh -c 'echo $$ > program; sleep 600' & wait");
  REQUIRE(is_alive("program"));
  kill(std::stoi(line_in("worker")), SIGKILL);
  CHECK(command.wait().status == 1);
  CHECK_FALSE(is_alive("program"));
}

TEST_CASE_METHOD(SharedHost,
                 "A job from a shell keeps its folder, and its report's name is filled in") {
  start({"--mode", "trace", "-o", "100%-%q{COUNTERBOOK_DEVICES_NOT_SET}"}, "echo > ran").wait();
  CHECK_FALSE(exists(work.path() / "ran"));
  Process command = start({"--mode", "trace", "-o", "100%-%p"}, "true");
  command.wait();
  CHECK(exists(work.path() / fmt::format("100%-{}", command.pid())));
  CHECK(server->get("/profile/1").json()["request"]["cwd"] == canonical(work.path()).string());
}

TEST_CASE_METHOD(StoredJobs, "A database with a write-ahead log loses that, and no job") {
  const std::string id = add({"duration"}, {{"kernel", {5}}});
  const std::string file = data.path() / "jobs.db";
  SQLite::Database(file, SQLite::OPEN_READWRITE).exec("PRAGMA journal_mode = WAL");
  CHECK(ask({"results", id})["rows"][0]["values"]["duration"] == 5);
  CHECK(SQLite::Database(file).execAndGet("PRAGMA journal_mode").getString() == "delete");
}

TEST_CASE_METHOD(StoredJobs, "On a full disk, results are read and pruning makes room") {
  const ScratchDir disk;
  const Words in_private{"unshare", "--map-root-user", "--mount", "sh", "-ec"};
  const std::string mount = "mount -t tmpfs -o size=48m none " + disk.path().string();
  Words command = in_private;
  command.push_back(mount);
  if (testing::run(command).status != 0) SKIP("A small file system cannot be mounted here.");

  const std::vector<StoredLaunch> launches(30000, {"kernel", std::vector<double>(40, 1)});
  for (int count = 0; count < 2; ++count) add(Words(40, "duration"), launches);
  command.back() = mount + R"(; cd "$1"; cp "$2/jobs.db" .; export COUNTERBOOK_DATA_DIR="$1"
    "$0" profile --mode trace -- true > /dev/null 2>&1 || true
    cat /dev/zero > filler 2> /dev/null || true
    "$0" results 1 --csv | wc -l
    "$0" prune --older-than-days 0
    du -k jobs.db | cut -f1)";
  command.insert(command.end(), {counterbook_path(), disk.path(), data.path()});
  const Outcome outcome = testing::run(command);
  INFO(outcome.err);
  REQUIRE(outcome.out.starts_with("30001\nRemoved 3 jobs.\n"));
  CHECK(std::stoi(outcome.out.substr(outcome.out.find(".\n") + 2)) < 100);
}

TEST_CASE_METHOD(SharedHost, "A job that is slow to start is not told that it waits for itself") {
  slow_down("UPDATE ON jobs WHEN old.state = 'queued'");
  const Process slow = count("echo > ran");
  REQUIRE(eventually([&] { return exists(work.path() / "ran"); }));
  CHECK_THAT(slow.err(), !ContainsSubstring("Waiting for the GPU"));
}
