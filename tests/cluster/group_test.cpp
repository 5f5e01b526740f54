#include <SQLiteCpp/SQLiteCpp.h>
#include <catch2/catch_approx.hpp>

#include "profiler/kernel_names.hpp"
#include "profiler/wire/messages.hpp"
#include "tests/cluster/ranks.hpp"
#include "tests/player/recording_file.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

TEST_CASE_METHOD(Ranks, "A group's rows carry rank and host, in pages, sorted, and exported") {
  run_ranks(3, profile(3));
  const Json rows = ask({"results", "group:1"})["rows"];
  CHECK(each_ones(rows, "rank") == Json{0, 0, 1, 1, 2, 2});
  CHECK(each_ones(rows, "index") == Json{0, 1, 2, 3, 4, 5});
  CHECK(rows[5]["host"] == host_name());
  CHECK(numbers(rows, "branch_efficiency") == std::vector<double>{75, 100, 75, 100, 75, 100});

  const Json first = ask({"results", "group:1", "--limit", "3"});
  CHECK(ask({"results", "group:1", "--after", first["next"]})["rows"] ==
        Json(rows.begin() + 3, rows.end()));
  CHECK(each_ones(ask({"results", "group:1", "--sort", "branch_efficiency"})["rows"], "index") ==
        Json{1, 3, 5, 0, 2, 4});
  CHECK(ask({"diff", "group:1", "1"})["kernels"][0]["launches_a"] == 3);

  const Json by_rank = ask({"results", "group:1", "--by", "rank"})["rows"];
  tell({"export", "group:1", "-o", "file"});
  CHECK(tell({"remove", "group:1"}).status == 0);
  CHECK(ask({"jobs"})["jobs"].empty());
  const std::string copy = ask({"import", "file"})["jobs"][0]["id"];
  CHECK(ask({"results", copy, "--by", "rank"})["rows"] == by_rank);
}

TEST_CASE_METHOD(Ranks, "A launch of the same name is another group, and a missing rank is named") {
  run_ranks(2, profile(2));
  const Outcome alone = run(profile(1), as_rank(0, 2));
  CHECK_THAT(alone.out, ContainsSubstring("counterbook results group:3"));
  CHECK(ask({"results", "group:1"})["complete"] == true);
  CHECK(ask({"results", "group:3"})["complete"] == false);
  CHECK(ask({"job", "group:3"})["warnings"] ==
        Json::array({"Rank 1: no job in this data folder."}));
  CHECK(ask({"job", "group:2"})["code"] == "unknown_job");
}

TEST_CASE_METHOD(Ranks, "A rank that failed, or has other values, is not hidden in its group") {
  run(profile(1), as_rank(0, 3));
  run({counterbook_path(), "profile", "-m", "branch_efficiency", "--", "false"}, as_rank(1, 3));
  run(joined({counterbook_path(), "profile", "--mode", "trace", "--"}, playing("trace")),
      as_rank(2, 3));
  const Json group = ask({"job", "group:1"});
  CHECK(group["state"] == "failed");
  CHECK(group["error"]["detail"] == "Rank 1: The program exited with status 1.");
  CHECK_THAT(group["warnings"].dump(), ContainsSubstring("Rank 2: left out"));
  CHECK(each_ones(ask({"results", "group:1"})["rows"], "rank") == Json{0, 0});
}

TEST_CASE_METHOD(Ranks, "A rank's GPU is that of its place on the host, unless one is named") {
  const std::string file = machine.env().at("COUNTERBOOK_DEVICES");
  Json two = Json::parse(read_file(file));
  Json second = two["devices"][0];
  second.update({{"index", 1}, {"uuid", second["uuid"].get<std::string>() + "b"}});
  two["devices"].push_back(second);
  std::ofstream(file) << two;
  run(profile(1), as_rank(3, 4));
  run(profile(1, {"--device", "0"}), as_rank(1, 4));
  run(joined({counterbook_path(), "nvprof", "-m", "branch_efficiency"}, program(1)), as_rank(1, 4));
  for (const auto& [id, device] : {std::pair("1", 1), {"2", 0}, {"3", 1}}) {
    CHECK(ask({"results", id})["conditions"]["device"] == device);
  }
}

TEST_CASE_METHOD(Ranks, "A job that comes between two ranks waits until both have ended") {
  Process first(profile(2), as_rank(0, 2));
  REQUIRE(eventually([&] { return !is_empty(work.path()); }));
  Process other(profile(1), launch());
  REQUIRE(eventually([&] { return other.err().find("Waiting for the GPU") != std::string::npos; }));
  const Words slow{counterbook_path(),        "profile", "-m", "ipc", "--", "sh", "-c",
                   "touch came-last; sleep 3"};
  run(slow, as_rank(1, 2));
  CHECK(first.wait().status == 0);
  CHECK(other.wait().status == 0);
  CHECK(ask({"job", "2"})["started_at"] >= ask({"job", "3"})["finished_at"]);
}

TEST_CASE_METHOD(Ranks, "A rank is replayed only on request") {
  const Words two_passes{"-m", "dram__bytes_read.sum"};
  run(profile(1, two_passes), as_rank(0, 2));
  CHECK(ask({"results", "1"})["conditions"]["replay"] == "rotate");
  run(profile(1, joined(two_passes, {"--replay", "kernel"})), as_rank(0, 2));
  CHECK(ask({"results", "2"})["conditions"]["replay"] == "kernel");
}

TEST_CASE_METHOD(Ranks, "A rank of nvprof or ncu keeps to one pass, unless it is asked to replay") {
  const auto said_by = [&](const Words& words) {
    const Words command = joined(joined({counterbook_path()}, words), {"true"});
    const Outcome outcome = run(command, as_rank(0, 2));
    return outcome.out + outcome.err;
  };
  const std::string names = "dram__bytes_read.sum,smsp__sass_inst_executed.sum";
  CHECK_THAT(said_by({"ncu", "--metrics", names}), ContainsSubstring("2 passes"));
  said_by({"ncu", "--metrics", names, "--replay-mode", "kernel"});
  CHECK(ask({"job", "1"})["replay"] == "kernel");
  CHECK_THAT(said_by({"nvprof", "--metrics", "dram_read_bytes,branch_efficiency"}),
             ContainsSubstring("a rank's default"));
  CHECK(ask({"job", "2"})["replay"] == "none");
}

TEST_CASE_METHOD(Ranks,
                 "A kernel that talks to other ranks is measured only by its library's name") {
  namespace wire = profiler::wire;
  CHECK(profiler::KernelPattern("").spares("ncclDevKernel_AllReduce_Sum_f32"));
  CHECK(profiler::KernelPattern("Sum").spares("void nvshmemi_barrier<2>(int)"));
  CHECK_FALSE(profiler::KernelPattern("^nccl").spares("ncclDevKernel_AllReduce_Sum_f32"));
  CHECK_FALSE(profiler::KernelPattern("").spares("sum(float*)"));

  write_recording(work.path() / "said",
                  {{1, wire::Frame::of(wire::Hello{1})},
                   {1, wire::Frame::of(wire::Kernel{.symbol = "ncclDevKernel_SendRecv"})}});
  CHECK_THAT(tell({"profile", "-m", "ipc", "--", playing("")[0], "said"}).err,
             ContainsSubstring("talk to other ranks are left out"));
}

TEST_CASE_METHOD(Ranks, "Another host's job is failed only after minutes of silence") {
  run(profile(1), launch());
  SQLite::Database database((data.path() / "jobs.db").string(), SQLite::OPEN_READWRITE);
  database.exec("UPDATE jobs SET state = 'running', finished_at = NULL, host = 'elsewhere'");
  CHECK(ask({"job", "1"})["state"] == "running");
  database.exec("UPDATE jobs SET seen_at = seen_at - 6 * 60 * 1000");
  CHECK(ask({"job", "1"})["error"]["code"] == "interrupted");
}

TEST_CASE_METHOD(Ranks, "On NFS without locks, the jobs database is locked by a folder") {
  const Words in_private{"unshare", "--map-root-user", "--mount", "sh", "-ec"};
  if (run(joined(in_private, {"mount -t tmpfs none /etc"})).status != 0)
    SKIP("Nothing can be mounted here.");
  const std::string script = R"(mount -t tmpfs none /etc
    echo "server:/home $COUNTERBOOK_DATA_DIR nfs rw,nolock 0 0" > /etc/mtab
    mkdir "$COUNTERBOOK_DATA_DIR/jobs.db.lock"
    timeout 2 "$1" jobs || echo waited
    rmdir "$COUNTERBOOK_DATA_DIR/jobs.db.lock"
    exec "$@")";
  const Outcome outcome = run(joined(joined(in_private, {script, "sh"}), profile(1)), launch());
  CHECK_THAT(outcome.out, ContainsSubstring("waited") && ContainsSubstring("75"));
}

TEST_CASE_METHOD(Ranks, "A job around a launcher replays its ranks only on request") {
  const Words rank = joined({"--", "env", "RANK=1", "LOCAL_RANK=1", "WORLD_SIZE=2"}, program(1));
  const Words two_passes{"profile", "-m", "branch_efficiency,dram__bytes_read.sum"};
  CHECK(tell(joined(two_passes, rank)).status == 1);
  CHECK(ask({"job", "1"})["error"]["code"] == "replay_among_ranks");
  CHECK(ask({"job", "1"})["progress"]["rows"] == 0);
  tell(joined(joined(two_passes, {"--replay", "kernel"}), rank));
  CHECK(ask({"job", "2"})["progress"]["rows"] == 2);
}

TEST_CASE_METHOD(Ranks, "Ranks that share a GPU are all timed, and one has cautioned samples") {
  Words meeting = program(2);
  meeting.resize(meeting.size() - playing("").size());
  run_ranks(2, joined(joined({counterbook_path(), "profile", "--"}, meeting), playing("survey")));
  const Json results = ask({"results", "group:1", "--by", "launch"});
  CHECK(results["complete"] == false);
  int sampled = 0;
  int only_timed = 0;
  for (const Json& row : results["rows"]) {
    if (row["short_name"] != "copy") continue;
    INFO(row.dump());
    CHECK(row["values"]["duration"] > 0);
    CHECK(!row["cautions"].contains("duration"));
    const bool has_counters = !row["values"]["dram_read"].is_null();
    ++(has_counters ? sampled : only_timed);
    CHECK_THAT(row[has_counters ? "cautions" : "reasons"].value("dram_read", ""),
               ContainsSubstring("rank"));
  }
  CHECK(sampled == 5);
  CHECK(only_timed == 5);
}

TEST_CASE_METHOD(Ranks, "Ranks' surveys are on the hosts' clock, whatever their GPUs' clocks say") {
  run(joined({counterbook_path(), "profile", "--"}, playing("survey", "early")), as_rank(0, 2));
  run(joined({counterbook_path(), "profile", "--"}, playing("survey", "late")), as_rank(1, 2));
  const Json rows = ask({"results", "group:1", "--by", "launch"})["rows"];
  std::array<std::vector<std::int64_t>, 2> starts;
  for (const Json& row : rows) starts.at(row["rank"]).push_back(row["start_ns"]);
  CHECK(starts[0].size() > 20);
  CHECK(starts[0] == starts[1]);
}

TEST_CASE_METHOD(Ranks, "Each rank's waits between launches count in the group's findings") {
  // A launch every 5 microseconds.
  const Words traced =
      joined({counterbook_path(), "profile", "--mode", "trace", "--"}, playing("trace", "200"));
  run_ranks(2, traced);
  const auto gap_ms = [&](const std::string& id) {
    return ask({"explain", id})["findings"]["program"]
        .at(0)
        .at("evidence")
        .at("gap_ms")
        .get<double>();
  };
  CHECK(gap_ms("group:1") == Catch::Approx(2 * gap_ms("1")));
}
