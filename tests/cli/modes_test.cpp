#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "tests/cli/recorded_command.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::Matches;
using Catch::Matchers::StartsWith;

namespace {

const std::string active = "sm__cycles_active.avg.pct_of_peak_sustained_elapsed";

}  // namespace

TEST_CASE("Mode source prints each kernel by line, opcode or instruction") {
  const RecordedCommand counterbook;
  const std::string lines = counterbook({"profile", "--mode", "source", "--cwd", source_dir()},
                                        playing("source_filtered"))
                                .out;
  CHECK_THAT(lines, StartsWith("dot\n"));
  // The third value is divergent_branches: the first warp of each of 20 blocks splits there.
  CHECK_THAT(lines_with(lines, "threadIdx.x == 0").at(0),
             Matches(R"(  dot.cu( +\d+){3} +20 +0 +0 +if \(threadIdx.x == 0\) \{)"));
  CHECK_THAT(lines_with(counterbook({"results", "1", "--by", "opcode"}).out, "BRA").at(0),
             Matches(R"(  BRA +\d+ +\d+ +20 +0 +0)"));
  CHECK_THAT(lines_with(counterbook({"results", "1", "--by", "instruction"}).out, "0x0010").at(0),
             Matches(R"( +0x0010  dot.cu +\d+ +160 +5120 +0 +0 +0  \w+ R\d.*)"));
  CHECK(CsvLog(counterbook({"results", "1", "--csv"}).out)
            .where("divergent_branches", "20", "source") == Words{"  if (threadIdx.x == 0) {"});
}

TEST_CASE("Mode sm prints a row for each SM, and for each launch when there are many") {
  const RecordedCommand counterbook;
  const std::string ramp = counterbook({"profile", "--mode", "sm"}, playing("sm_ramp")).out;
  const Json columns = Json::parse(counterbook({"results", "1", "--json"}).out).at("columns");
  REQUIRE(columns.size() == 3);
  for (const Json& column : columns) {
    const bool is_timed = column["name"] != "blocks";
    CHECK(column["status"] == (is_timed ? "approximate" : "exact"));
    CHECK(column["note"].is_string() == is_timed);
  }
  const auto is_row = [](const std::string& line) {
    return Matches(R"( +\d+ +1 +\d+ +[\d.]+  \d+)").match(line);
  };
  CHECK(std::ranges::count_if(lines_with(ramp, ""), is_row) == 132);  // a block on each SM
  CHECK(CsvLog(counterbook({"results", "1", "--csv"}).out).where("blocks", "1", "smid").size() ==
        132);

  const std::string many = counterbook({"profile", "--mode", "sm"}, playing("sm_graphs")).out;
  CHECK(lines_with(many, "marked<").size() == 19);
  CHECK_THAT(many, ContainsSubstring("counterbook results 2 --by sm"));
}

TEST_CASE("sample prints every sample once, as a table, as CSV and as JSON") {
  const RecordedCommand counterbook;
  const auto sample = [&](Words words) {
    words.insert(words.begin(), {"sample", "-m", active, "--interval-ms", "50"});
    const Outcome outcome = counterbook(words, playing("sample_half"));
    CHECK(outcome.status == 0);
    return outcome.out;
  };
  const Words table = lines_with(sample({}), "");
  REQUIRE(table.size() == 2 + 40 + 2);  // 2 s of them
  CHECK_THAT(table[0], Matches(" +start +end  " + active));
  CHECK_THAT(table[41], Matches(R"( +1\.9[45]\d+ +(1\.99|2\.00)\d+ +(49|50)[.\d]*)"));
  const std::string csv = sample({"--csv"});
  CHECK(csv == counterbook({"results", "2", "--csv"}).out);
  CHECK(Json::parse(sample({"--json"}))["results"]["rows"].size() == 40);
}

TEST_CASE("sample prints its samples while the program still runs") {
  const RecordedCommand counterbook;
  const Words play = playing("sample_half");
  Process sampling({counterbook_path(), "sample", "--data-dir", counterbook.data.path(), "-m",
                    active, "--interval-ms", "50", "--csv", "--", "sh", "-c",
                    R"("$0" "$1"; sleep 600)", play[0], play[1]},
                   {.env = counterbook.machine.env()});
  CHECK(eventually([&] { return lines_with(sampling.out(), "").size() == 1 + 40; }));
  CHECK(sampling.running());
  sampling.signal(SIGTERM);
  CHECK(lines_with(sampling.wait().out, "").size() == 1 + 40);
}
