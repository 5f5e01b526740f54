// `counterbook ncu` beside Nsight Compute, on the same programs.
#include <re2/re2.h>

#include <sstream>

#include "tests/support/gpu.hpp"

using namespace counterbook;
using namespace counterbook::testing;

namespace {

using Words = std::vector<std::string>;
using Table = std::vector<Words>;

// As they were printed. The product's own reader trims them, which would hide a difference.
Words cells_in(re2::StringPiece line) {
  static const RE2 quoted(R"re("((?:[^"]|"")*)"(?:,|$))re");
  Words cells;
  for (std::string cell; RE2::Consume(&line, quoted, &cell);) cells.push_back(cell);
  REQUIRE(line.empty());
  return cells;
}

Table table_in(const Outcome& outcome) {
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);
  Table table;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('"')) table.push_back(cells_in(line));
  }
  return table;
}

// Ours, and then ncu's.
std::pair<Table, Table> both(Words arguments, const Words& command) {
  Gpu::live();
  if (run({"sh", "-c", "command -v ncu"}).status != 0) SKIP("ncu is not on PATH.");
  arguments.insert(arguments.begin(), {"ncu", "--csv", "--clock-control=none"});
  arguments.insert(arguments.end(), command.begin(), command.end());
  return {table_in(run_counterbook(arguments)), table_in(run(arguments))};
}

bool depends_on_timing(const std::string& name) {
  return RE2::PartialMatch(name, "Frequency|Cycles|Throughput|Duration|Achieved|Process ID|dram__");
}

// Rows of rules, which only ncu has, have no metric's name.
void check_long_tables(const Words& arguments, const Words& command) {
  auto [ours, theirs] = both(arguments, command);
  constexpr std::size_t name = 12;
  std::erase_if(theirs, [](const Words& row) { return row.at(name).empty(); });
  for (Table* table : {&ours, &theirs}) {
    for (Words& row : std::span(*table).subspan(1)) {
      row[1].clear();
      if (depends_on_timing(row[name])) row.at(name + 2).clear();
    }
  }
  CHECK(ours.size() == theirs.size());
  for (std::size_t row = 0; row < std::min(ours.size(), theirs.size()); ++row)
    CHECK(ours[row] == theirs[row]);
}

}  // namespace

TEST_CASE("ncu: the long table equals ncu's, for the default set and for names", "[live]") {
  check_long_tables({"-c", "1"}, {program("dot")});
  check_long_tables({}, {program("launch_kinds"), "settings"});
  check_long_tables({"-c", "2", "--metrics", "smsp__inst_executed,group:memory__dram_table"},
                    {program("annotated")});
}

TEST_CASE("ncu: --nvtx lists the ranges that ncu lists", "[live]") {
  auto [ours, theirs] =
      both({"--nvtx", "--metrics", "launch__grid_size"}, {program("range_kinds")});
  for (Table* table : {&ours, &theirs}) {
    for (Words& row : std::span(*table).subspan(1)) {
      row[1].clear();
      for (std::string& cell : std::span(row).subspan(4, 2))
        RE2::GlobalReplace(&cell, R"re(^\d+|"\d+:|(none:none|ASCII:call)")re", "");
    }
  }
  CHECK(ours == theirs);
}

TEST_CASE("ncu: the wide table has ncu's columns, but for those of its own records", "[live]") {
  for (const Words& chosen : {Words{"--set", "basic"}, {"--metrics", "smsp__inst_executed.sum"}}) {
    Words arguments{"--page", "raw", "-c", "1"};
    arguments.insert(arguments.end(), chosen.begin(), chosen.end());
    const auto [ours, theirs] = both(arguments, {program("dot")});
    REQUIRE(ours.size() == 3);
    for (std::size_t column = 0; column < theirs.at(0).size(); ++column) {
      const std::string& name = theirs[0][column];
      CAPTURE(name);
      const std::size_t place = std::ranges::find(ours[0], name) - ours[0].begin();
      if (place == ours[0].size()) {
        CHECK(RE2::PartialMatch(name, "^(c2clink|derived|device|launch|numa|nvlink|profiler)_"));
        continue;
      }
      CHECK(ours[1][place] == theirs[1][column]);
      const bool is_steady =
          column < 11 || RE2::PartialMatch(name, R"(^(launch|device)_|executed\.sum$)");
      if (is_steady && !depends_on_timing(name)) CHECK(ours[2][place] == theirs[2][column]);
    }
  }
}
