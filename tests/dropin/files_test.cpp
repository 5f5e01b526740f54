#include <fmt/format.h>
#include <catch2/catch_approx.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <regex>

#include "tests/server/raw_client.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/stored_job.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

using Words = std::vector<std::string>;

// These logs are made up, in the tools' layouts.
const std::string nvprof_text = R"log(the program says all is well
==41== NVPROF is profiling process 41, command: ./app 8
==41== Some kernel(s) will be replayed on device 0 in order to collect all events/metrics.
==41== Profiling application: ./app 8
==41== Profiling result:
==41== Event result:
Invocations                                Event Name         Min         Max         Avg       Total
Device "Tesla K80 (0)"
    Kernel: scale(float const *, int)
          3                            warps_launched          32          64          42         128

==41== Metric result:
Invocations                               Metric Name                        Metric Description         Min         Max         Avg
Device "Tesla K80 (0)"
    Kernel: scale(float const *, int)
          3                         branch_efficiency                         Branch Efficiency      50.00%     100.00%      80.00%
          3                      dram_read_throughput             Device Memory Read Throughput  2.0000GB/s  2.0000GB/s  2.0000GB/s
          3                          dram_utilization                 Device Memory Utilization     Low (1)     Low (1)     Low (1)
          3                                       ipc                              Executed IPC  <OVERFLOW>  <OVERFLOW>  <OVERFLOW>
)log";

const std::string ncu_long = R"log(==PROF== Connected to process 7 (/bin/app)
"ID","Process ID","Process Name","Host Name","Kernel Name","Context","Stream","Block Size","Grid Size","Device","CC","Section Name","Metric Name","Metric Unit","Metric Value"
"0","7","app","127.0.0.1","scale(const float *, int)","1","7","(256, 1, 1)","(64, 2, 1)","0","9.0","GPU Speed Of Light Throughput","Duration","us","12.50"
"0","7","app","127.0.0.1","scale(const float *, int)","1","7","(256, 1, 1)","(64, 2, 1)","0","9.0","Memory Workload Analysis","Memory Throughput","Gbyte/s","1,200.25"
"1","7","app","127.0.0.1","scale(const float *, int)","1","7","(256, 1, 1)","(64, 2, 1)","0","9.0","GPU Speed Of Light Throughput","Duration","msecond","1.50"
"1","7","app","127.0.0.1","scale(const float *, int)","1","7","(256, 1, 1)","(64, 2, 1)","0","9.0","Memory Workload Analysis","Memory Throughput","Mbyte/second","8"
)log";

const std::string ncu_wide =
    R"log("ID","Process ID","Process Name","Host Name","Kernel Name","Context","Stream","Block Size","Grid Size","Device","CC","gpu__time_duration.sum","dram__bytes.sum.per_second"
"","","","","","","","","","","","us","Gbyte/s"
"0","7","app","127.0.0.1","scale(const float *, int)","1","7","(256, 1, 1)","(64, 2, 1)","0","9.0","12.500000","1,200.250000"
"1","7","app","127.0.0.1","scale(const float *, int)","1","7","(256, 1, 1)","(64, 2, 1)","0","9.0","1,500.000000","0.008000"
)log";

// With the decimal commas of a German locale.
const std::string ncu_text = R"([7] app@127.0.0.1
  scale(const float *, int) (64, 2, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 9.0
    Section: GPU Speed Of Light Throughput
    ----------- ----------- ------------
    Metric Name Metric Unit Metric Value
    ----------- ----------- ------------
    Duration             us        12,50
    ----------- ----------- ------------

    OPT   Some advice.

    Section: Memory Workload Analysis
    ----------------- ----------- ------------
    Metric Name       Metric Unit Metric Value
    ----------------- ----------- ------------
    Memory Throughput     Gbyte/s     1.200,25
    ----------------- ----------- ------------

  scale(const float *, int) (64, 2, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 9.0
    Section: Command line profiler metrics
    -------------------------- ----------- ------------
    dram__bytes.sum.per_second     Mbyte/s            8
    gpu__time_duration.sum              ms         1,50
    -------------------------- ----------- ------------
)";

std::string as_utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char c : text) bytes += c == '\n' ? std::string("\r\0\n\0", 4) : std::string{c, '\0'};
  return bytes;
}

struct Files : StoredJobs {
  std::string saved(const std::string& text) const {
    const auto path = folder.path() / std::to_string(std::hash<std::string>()(text));
    std::ofstream(path, std::ios::binary) << text;
    return path;
  }

  std::string imported(const std::string& text) const {
    const Json answer = ask({"import", saved(text)});
    INFO(answer.dump());
    return answer.at("jobs").at(0).at("id");
  }

  Json rows(const std::string& id, const std::string& by) const {
    return ask({"results", id, "--by", by, "--limit", "10000"}).at("rows");
  }

  Json names_in(const std::string& text) const {
    const Json answer = ask({"resolve", "--chip", "H100", "--file", saved(text)});
    if (answer.contains("code")) return answer["code"];
    Json names = Json::array();
    for (const Json& name : answer["names"]) names.push_back(name["input"]);
    return names;
  }

  ScratchDir folder;
};

}  // namespace

TEST_CASE_METHOD(Files, "nvprof's summaries are imported as summaries, with nothing made up") {
  for (const std::string& text : {nvprof_text, as_utf16(nvprof_text)}) {
    const std::string id = imported(text);
    const Json row = rows(id, "kernel").at(0);
    CHECK(row["short_name"] == "scale");
    CHECK(row["invocations"] == 3);
    const Json& values = row["values"];
    CHECK(values["event:warps_launched"]["overall"] == 128);
    CHECK(values["dram_read_throughput"]["overall"] == 2.0 * (1 << 30));
    CHECK(values["dram_utilization"]["overall"] == 1);
    CHECK(values["branch_efficiency"] == Json{{"overall", nullptr},
                                              {"min", 50},
                                              {"max", 100},
                                              {"avg", 80},
                                              {"sum", nullptr},
                                              {"count", 3}});
    CHECK(values["ipc"].is_null());
    CHECK(ask({"results", id})["conditions"]["device_name"] == "Tesla K80");
    CHECK(ask({"results", id, "--by", "launch"})["code"] == "invalid_grouping");
  }
}

TEST_CASE_METHOD(Files, "Each table that the real nvprof prints gives its rows back") {
  const Json sets = Json::parse(
      testing::run({"gzip", "-dc", source_dir() / "tests/dropin/nvprof_tables.json.gz"}).out);
  std::set<std::string> tried;
  for (const Json& set : sets) {
    const bool is_timing = !set["rows"][0].contains("values");
    const std::string column = is_timing ? "duration" : "flop_count_sp";
    for (const Json& view : set["views"]) {
      const std::string flags = view["flags"].dump();
      const bool is_rounded_away =
          flags.find("\"-u\"") != flags.npos && flags.find("\"ns\"") == flags.npos;
      if (is_rounded_away || !tried.insert(column + flags).second) continue;
      CAPTURE(flags, view["table"].get<std::string>());
      const bool has_only_calls =
          is_timing && flags.find("-api-") != flags.npos && flags.find("-gpu-") == flags.npos;
      double total = 0;
      for (const Json& row : set["rows"]) {
        if ((row["kind"] == "runtime") != has_only_calls) continue;
        total += (is_timing ? row[column] : row["values"][column]).get<double>();
      }
      double found = 0;
      for (const Json& row : rows(imported(view["table"]), has_only_calls ? "api" : "kernel")) {
        found += row.at("values").at(column).at("overall").get<double>();
      }
      CHECK(found == Approx(total).epsilon(0.005));
    }
  }
  CHECK(tried.size() > 20);
}

TEST_CASE_METHOD(Files, "ncu's three layouts give the same launches, in base units") {
  const std::string from_a_web_page = std::regex_replace(ncu_text, std::regex("  "), " \u00a0");
  const std::string with_a_blank_row =
      std::string(ncu_wide).insert(ncu_wide.find('\n'), "\n,,,,,,,,,,,,");
  for (const std::string& text :
       {ncu_long, ncu_wide, ncu_text, from_a_web_page, with_a_blank_row}) {
    CAPTURE(text);
    const Json launches = rows(imported(text), "launch");
    REQUIRE(launches.size() == 2);
    CHECK(launches[0]["grid"] == Json{64, 2, 1});
    CHECK(numbers(launches, "gpu__time_duration.sum") == std::vector{12.5e3, 1.5e6});
    CHECK(numbers(launches, "dram__bytes.sum.per_second") == std::vector{1200.25e9, 8e6});
  }
}

TEST_CASE_METHOD(Files, "A number is read by the one locale that explains the whole file") {
  const auto log = [](const std::vector<std::string>& cells) {
    std::string text =
        "took  3,5\nID,Process ID,Kernel Name,Metric Name,Metric Unit,Metric Value\n";
    for (int id = 0; const std::string& cell : cells) {
      text += std::to_string(id++) + ",7,k,dram__bytes.sum,byte,\"" + cell + "\" \n";
    }
    return text;
  };
  const std::vector<std::pair<std::vector<std::string>, std::vector<double>>> cases{
      {{"1,024", "12"}, {1024, 12}},
      {{"1.024", "12"}, {1024, 12}},
      {{"738,805,970.15", "1,024"}, {738805970.15, 1024}},
      {{"1.024", "12,50"}, {1024, 12.5}},
      {{"1\u202f024,50", "2\u00a0048"}, {1024.5, 2048}},
      {{"1 024,50", "2 048"}, {1024.5, 2048}},
      {{"1'024.50", "3 (1; 2)"}, {1024.5, 3}}};
  for (const auto& [cells, expected] : cases) {
    CAPTURE(cells);
    CHECK(numbers(rows(imported(log(cells)), "launch"), "dram__bytes.sum") == expected);
  }
  CHECK_THAT(run({"import", saved(log({"12.50", "12,50"}))}).err,
             ContainsSubstring("Line 4: \"12,50\""));
  CHECK_THAT(run({"import", saved(log({"12,50", "about 3"}))}).err,
             ContainsSubstring("Line 4: \"about 3\""));
}

TEST_CASE_METHOD(Files, "A run of 2016 is set beside today's, across names and spellings") {
  const std::string today = add({"smsp__sass_average_branch_targets_threads_uniform.pct"},
                                {{"scale(float const*, int)", {100}}});
  const Json value = ask({"diff", saved(nvprof_text), today})["kernels"].at(0)["values"].at(0);
  CHECK(value["column"] == "branch_efficiency");
  CHECK(value["a"] == 80);
  CHECK(value["b"] == 100);
  CHECK(ask({"jobs"})["jobs"].size() == 1);
}

TEST_CASE_METHOD(Files, "A damaged or foreign file is refused with the cause, and stores nothing") {
  const auto error = [&](const std::string& text) { return run({"import", saved(text)}).err; };
  CHECK_THAT(error(ncu_long.substr(0, ncu_long.size() - 30)), ContainsSubstring("Line 6"));
  CHECK_THAT(error(std::string(nvprof_text).replace(nvprof_text.find("50.00%"), 6, "fifty%")),
             ContainsSubstring("Line 16: \"fifty%\""));
  CHECK_THAT(error(std::string(ncu_wide).insert(ncu_wide.find('\n'), "\n,,,,,,,,,,,time,rate")),
             ContainsSubstring("Line 3: Two rows"));
  CHECK_THAT(error("Device,Kernel,Invocations,Metric Name,Metric Description,Min,Max,Avg\n"
                   "K80 (0),k,1,ipc,\"Executed\nIPC\",1,1,1\n"),
             ContainsSubstring("Line 2: The row is cut short"));
  CHECK_THAT(error("Process ID,Kernel Name,Metric Value,a_b,c_d,e_f\n,,,,,x\n1,k,3,4,5\n"),
             ContainsSubstring("Line 3: The row is cut short"));
  CHECK_THAT(error("a shopping list\n"), ContainsSubstring("holds no results"));
  CHECK_THAT(error(std::string("NVR\0\1", 5)), ContainsSubstring("ncu -i FILE"));
  CHECK(ask({"jobs"})["jobs"].empty());
}

TEST_CASE_METHOD(Files, "Names are read out of each kind of file, and out of no other") {
  CHECK(names_in(nvprof_text) == Json{"event:warps_launched", "branch_efficiency",
                                      "dram_read_throughput", "dram_utilization", "ipc"});
  CHECK(names_in(ncu_text) == Json{"gpu__time_duration.sum", "dram__bytes.sum.per_second"});
  CHECK(names_in("# DCGM FIELD, type, help\nDCGM_FI_PROF_SM_ACTIVE, gauge, all SMs.\n"
                 "# DCGM_FI_PROF_DRAM_ACTIVE, gauge, off\n") == Json{"DCGM_FI_PROF_SM_ACTIVE"});
  CHECK(names_in(R"(Identifier: "Mine" DisplayName: "My own"
                    MetricDefinitions { MetricDefinitions {
                      Name: "derived__half" Expression: "dram__bytes.sum / 2" } }
                    Header { Metrics { Label: "Half" Name: "derived__half" }
                             Metrics { Label: "Time" Name: "gpu__time_duration.sum" } })") ==
        Json{"gpu__time_duration.sum", "dram__bytes.sum"});
  CHECK(names_in("\xEF\xBB\xBFipc gld_eficiency\r\nCompute (SM) Throughput, all\r\n") ==
        Json{"ipc", "gld_eficiency", "Compute (SM) Throughput", "all"});
  CHECK(names_in("==1== Some kernels will be replayed to collect all metrics.\n") ==
        "unknown_format");
  CHECK(names_in("") == "invalid_parameter");
}

TEST_CASE_METHOD(Files, "Every command that takes names takes a file, and its route the text") {
  const std::string file = saved("ipc\ndram__bytes_read.sum\n");
  const Json metrics{"sm__inst_executed.sum", "sm__cycles_active.sum", "dram__bytes_read.sum"};
  CHECK(ask({"plan", "--chip", "H100", "--file", file})["metrics"] == metrics);
  CHECK(run({"translate", "--chip", "H100", "--file", file, "--names"}).out ==
        "sm__inst_executed.sum,sm__cycles_active.sum,dram__bytes_read.sum\n");
  CHECK(ask({"compare", "H100", "RTX 5090", "--file", file})["fixed"] ==
        "ipc,dram__bytes_op_read.sum");
  CHECK(run({"compare", "H100", "RTX 5090", "--file", file, "--strict"}).status == 1);
  CHECK(run({"resolve", "--chip", "H100", "--file", file, "--strict"}).status == 0);

  const Profile profile = Gpu::recorded().succeed("divergent", {{"text", "branch_efficiency\n"}});
  CHECK(profile.job["request"]["metrics"] == Json{"branch_efficiency"});
}

TEST_CASE_METHOD(Files, "An exported job is imported whole, without its environment") {
  const std::map<std::string, Json> requests{
      {"divergent", {{"metrics", {"branch_efficiency", "flop_count_sp"}}}},
      {"source_filtered", {{"mode", "source"}}},
      {"trace", {{"mode", "trace"}}}};
  for (auto [recording, request] : requests) {
    CAPTURE(recording);
    request["env"] = {{"KEY", "a secret"}};
    const Profile profile = Gpu::recorded().succeed(recording, request);
    const Server& server = *profile.server;
    const std::string file = server.get(path_of(profile.job) + "/export").body;
    CHECK_THAT(file, !ContainsSubstring("a secret"));
    CHECK_THAT(server.get(path_of(profile.job) + "/export?env=true").body,
               ContainsSubstring("a secret"));

    Json job =
        server.send("POST", "/profile/import", server.signed_in(), file).json().at("jobs").at(0);
    for (const auto& by :
         profiler::mode_named(job["request"]["mode"].get<std::string>()).groupings) {
      const std::string query = "limit=10000&by=" + std::string(by.name);
      CHECK(server.results(job, query) == profile.results(query));
    }
    job["id"] = profile.job["id"];
    job["request"]["env"] = request["env"];
    CHECK(job == profile.job);

    CHECK_THAT(run({"import", saved(file.substr(0, file.rfind('{')))}).err,
               ContainsSubstring("cut short"));
    CHECK_THAT(run({"import", saved("{\"counterbook_job\":2}")}).err, ContainsSubstring("Upgrade"));
    const std::string bent =
        std::string(file).replace(file.find("\"request\":{") + 11, 0, "\"device\":\"x\",");
    CHECK_THAT(run({"import", saved(bent)}).err, ContainsSubstring("wrong type"));
  }
  CHECK(ask({"jobs"})["jobs"].empty());
}

TEST_CASE("Only an import may have a large body, and only with the token") {
  const Server server;
  const std::string log = std::string(3 << 20, '\n') + ncu_long;
  CHECK(server.send("POST", "/profile/import", server.signed_in(), log).status == 200);
  const auto status_for = [&](const std::string& token) {
    const RawClient client(server.port());
    client.send(
        "POST /profile/import HTTP/1.1\r\nHost: localhost\r\nContent-Length: 268435457\r\n"
        "Authorization: Bearer " +
        token + "\r\n\r\n");
    return client.read_to_end().substr(9, 3);
  };
  CHECK(status_for("wrong") == "401");
  CHECK(status_for(server.token()) == "413");

  const Server for_anyone({.flags = {"--no-profile"}});
  const RawClient client(for_anyone.port());
  client.send(
      "POST /profile/import HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n");
  CHECK(client.read_to_end().substr(9, 3) == "413");
}

TEST_CASE_METHOD(Files, "Runs with one process id, and rows with one name, are all imported") {
  const auto run_of = [](const std::string& time) {
    const std::string row = fmt::format("GPU activities,50,{0},1,{0},{0},{0},k()\n", time);
    return "==7== Profiling application: ./a\n==7== Profiling result:\n"
           "Type,Time(%),Time,Calls,Avg,Min,Max,Name\n,%,ms,,ms,ms,ms,\n" +
           row + row;
  };
  REQUIRE(ask({"import", saved(run_of("6") + run_of("9"))}).at("jobs").size() == 2);
  for (const auto& [id, total] : {std::pair("1", 12e6), {"2", 18e6}}) {
    double sum = 0;
    for (const Json& row : rows(id, "kernel"))
      sum += row["values"]["duration"]["sum"].get<double>();
    CHECK(sum == total);
  }
}

TEST_CASE_METHOD(Files, "The examples are marked as such, and a report keeps users' text as text") {
  const Json jobs = ask({"examples"})["jobs"];
  REQUIRE(jobs.size() == 3);
  for (const Json& job : jobs) {
    CHECK(job["warnings"][0] == "This is an example, recorded on an H100.");
    CHECK_THAT(run({"export", job["id"], "--format", "html"}).out, ContainsSubstring("<td>"));
  }
  CHECK_THAT(run({"export", "2", "--format", "html"}).out, ContainsSubstring("line is dot.cu:27"));
  CHECK(run({"export", "99", "-o", folder.path() / "none"}).status == 1);
  CHECK_FALSE(std::filesystem::exists(folder.path() / "none"));
  run({"import", saved("\"ID\",\"Process ID\",\"Kernel Name\",\"Metric Name\",\"Metric "
                       "Unit\",\"Metric Value\"\n"
                       "\"0\",\"1\",\"k<script>\",\"gpu__time_duration.sum\",\"us\",\"5\"\n")});
  CHECK_THAT(run({"export", "4", "--format", "html"}).out,
             ContainsSubstring("k&lt;script>") && !ContainsSubstring("<script"));
}
