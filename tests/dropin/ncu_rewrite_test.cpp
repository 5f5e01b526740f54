#include <fmt/ranges.h>
#include <re2/re2.h>

#include <catch2/matchers/catch_matchers_string.hpp>

#include "dropin/ncu/arguments.hpp"
#include "tests/support/process.hpp"
#include "tests/translator/shared.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

dropin::RewrittenCommand rewritten(std::string_view line, const std::string& chip = "GH100") {
  return dropin::rewrite_command(shared_translator(), line, chip);
}

std::string warnings_of(const dropin::RewrittenCommand& command) {
  return fmt::to_string(fmt::join(command.warnings, "\n"));
}

}  // namespace

TEST_CASE("an ncu line gets the names that work on the chip, and their passes") {
  for (const std::string tool : {"ncu", "/opt/nvidia/nv-nsight-cu-cli"}) {
    const auto command = rewritten(
        tool + " --metrics achieved_occupancy,dram__bytes_read.sum -o out ./app", "GB202");
    CHECK(command.ncu_command ==
          "ncu --metrics sm__warps_active.avg.pct_of_peak_sustained_active,dram__bytes_op_read.sum "
          "-o out ./app");
    CHECK(command.counterbook_command ==
          "counterbook ncu --metrics achieved_occupancy,dram__bytes_op_read.sum ./app");
    CHECK(command.passes == 1);
    CHECK_THAT(warnings_of(command), ContainsSubstring("GB202 calls dram__bytes_read.sum") &&
                                         ContainsSubstring("leaves out -o") &&
                                         ContainsSubstring("locks the clocks"));
  }
}

TEST_CASE("ncu's flags are kept where they work, however they are written") {
  const auto command = rewritten(
      "srun ncu --section SpeedOfLight -c10 --launch-s=2 --profile-from-start off --csv "
      "--cache-control none --clock-control=none --replay-mode application python a.py -c 3 > o");
  CHECK(command.counterbook_command.empty());  // --launch-s starts two flags
  CHECK(rewritten("srun ncu --section SpeedOfLight -c10 --launch-skip=2 --profile-from off --csv "
                  "--cache-control none --clock-control=none python a.py -c 3 > o")
            .counterbook_command ==
        "srun counterbook ncu --section SpeedOfLight -c10 --launch-skip=2 --profile-from off --csv "
        "--cache-control none --clock-control=none python a.py -c 3 > o");
  CHECK(rewritten("ncu --nvtx-exclude a/ ./app").counterbook_command == "counterbook ncu ./app");
}

TEST_CASE("a name that no chip has is left out of both commands, with a warning") {
  const auto command = rewritten("ncu --metrics l1tex__hit_rate.pct,gpu__time_duration.sum ./app");
  CHECK(command.ncu_command == "ncu --metrics gpu__time_duration.sum ./app");
  CHECK_THAT(command.warnings.at(0), ContainsSubstring("Try l1tex__t_sector_hit_rate.pct"));
}

TEST_CASE("each flag of an installed ncu is known") {
  if (run({"sh", "-c", "command -v ncu"}).status != 0) SKIP("ncu is not on PATH.");
  const std::string help = run({"ncu", "--help"}).out;
  re2::StringPiece rest(help);
  const RE2 entry(R"((?m)^  (?:-\w \[ )?(--[\w-]+))");
  int count = 0;
  for (std::string name; RE2::FindAndConsume(&rest, entry, &name); ++count) {
    CAPTURE(name);
    CHECK(dropin::find_flag(ncu::ncu_flags(), name) != nullptr);
  }
  CHECK(count > 70);
}

TEST_CASE("a new command that would be refused is warned of, unless only a shell can tell") {
  CHECK_THAT(warnings_of(rewritten("ncu --devices 0,1 ./app")), ContainsSubstring("be refused"));
  CHECK_THAT(warnings_of(rewritten("ncu --devices $N ./app")), !ContainsSubstring("be refused"));
  CHECK_THAT(warnings_of(rewritten("nvprof --print-gpu-trace --print-summary ./app")),
             ContainsSubstring("be refused"));
}
