#include "translator/names/ncu_names.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>
#include <regex>

#include "tests/support/process.hpp"
#include "tests/translator/shared.hpp"
#include "translator/name_list.hpp"

using namespace counterbook;
using namespace counterbook::translator;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

const std::string of_peak = ".avg.pct_of_peak_sustained_elapsed";

Resolution resolved(const std::string& name, const std::string& chip = "GH100") {
  return shared_translator().resolve(chip, {name}).at(0);
}

}  // namespace

TEST_CASE("a label that ncu prints is its metric, unless it has two") {
  CHECK(resolved("Compute (SM) Throughput", "GV100").metrics == Names{"sm__throughput" + of_peak});
  CHECK(resolved("SOL L2").fixed == "lts__throughput" + of_peak);
  CHECK(resolved("Theoretical Occupancy").status == Resolved::rewritten);
  const Resolution ambiguous = resolved("Memory Throughput");
  CHECK(ambiguous.modes.empty());
  CHECK(holds(ambiguous.suggestions, "dram__bytes.sum.per_second"));
  CHECK(holds(ambiguous.suggestions, "gpu__compute_memory_throughput" + of_peak));
}

TEST_CASE("sections and sets are the values that ncu prints, and say what they leave out") {
  CHECK(resolved("SpeedOfLight").metrics.size() == 10);
  CHECK(resolved("section:speedoflight").metrics == resolved("SpeedOfLight").metrics);
  CHECK_THAT(resolved("LaunchStats").reason, ContainsSubstring("Preferred Cluster Size"));
  CHECK(holds(resolved("SpeedOfLight_RooflineChart").suggestions, "preset:roofline"));
  for (const auto& chip : fully_listed_chips()) {
    CAPTURE(chip);
    CHECK(holds(resolved("set:full", chip).metrics, "smsp__inst_executed.sum"));
  }
  CHECK(resolved("set:ful").status == Resolved::unknown);
}

TEST_CASE("a regular expression matches any part of a full name, as in ncu") {
  CHECK(resolved("regex:^sm__inst_executed_pipe_(alu|xu).sum$").metrics ==
        Names{"sm__inst_executed_pipe_alu.sum", "sm__inst_executed_pipe_xu.sum"});
  CHECK(holds(resolved("regex:dram__bytes_read.sum").metrics, "dram__bytes_read.sum.per_second"));
  CHECK_THAT(resolved("regex:.*").reason, ContainsSubstring("more than 5000"));
  CHECK_THAT(resolved("regex:(").reason, ContainsSubstring("no regular expression"));
  CHECK(resolved("regex:nothing_like_it").status == Resolved::not_on_chip);
}

TEST_CASE("pmsampling: selects sampling, and only the modes that sample take it") {
  const std::string name = "pmsampling:dram__bytes_read.sum";
  CHECK(resolved(name).modes == std::vector{mode("sample"), mode("survey")});
  CHECK(shared_translator().default_mode("GH100", {name}) == mode("sample"));
  CHECK_THAT(
      error_of([&] { shared_translator().columns("GH100", {name}, {}, mode("kernel")); }).what(),
      ContainsSubstring("The modes that can: sample"));
}

TEST_CASE("a DCGM field is collected in DCGM's unit, where the chip has the hardware") {
  const auto columns =
      shared_translator().columns("GH100", {"DCGM_FI_PROF_SM_ACTIVE"}, {}, mode("sample"));
  CHECK(columns.at(0).expression == "sm__cycles_active" + of_peak + " / 100");
  const Resolution nvlink = resolved("DCGM_FI_PROF_NVLINK_TX_BYTES", "AD102");
  CHECK(nvlink.status == Resolved::not_on_chip);
  CHECK_THAT(nvlink.reason, ContainsSubstring("hardware that AD102 lacks"));
}

TEST_CASE("a suggestion follows meaning before spelling") {
  CHECK(resolved("l1tex__hit_rate.pct", "GA102").suggestions.at(0) ==
        "l1tex__t_sector_hit_rate.pct");
  CHECK(resolved("sm__inst_executed_pipe_fp32.sum").suggestions.at(0) ==
        "sm__inst_executed_pipe_fma.sum");
}

TEST_CASE("the sections agree with those of an installed ncu") {
  if (run({"sh", "-c", "command -v ncu"}).status != 0) SKIP("ncu is not on PATH.");
  const ScratchDir home;
  const Launch launch{.env = {{"HOME", home.path()}}};
  run({"ncu", "--list-sections"}, launch);  // which copies its section files there
  int checked = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(home.path())) {
    if (file.path().extension() != ".section") continue;
    const std::string text = read_file(file);
    std::smatch match;
    REQUIRE(std::regex_search(text, match, std::regex("Identifier: \"(\\w+)\"")));
    const NcuSection* section = find_section(match[1].str());
    CAPTURE(file.path());
    REQUIRE(section != nullptr);
    for (const NcuSection::Item& item : section->items) {
      // An older ncu lacks some labels. One that it has must stand for the same metric.
      const std::size_t label = text.find("Label: \"" + item.labels.front() + '"');
      if (label == text.npos) continue;
      CAPTURE(item.labels.front());
      const std::string base = item.metrics.front().substr(0, item.metrics.front().find('.'));
      CHECK(text.substr(label, 400).find('"' + base) != text.npos);
      ++checked;
    }
  }
  CHECK(checked > 80);
}

TEST_CASE("group: stands for the names of ncu's list that the chip has") {
  const auto table = resolved("group:memory__dram_table");
  CHECK(table.metrics.size() == 8);
  CHECK(holds(table.metrics, "dram__bytes_write.sum.per_second"));
  CHECK(resolved("group:smsp__pcsamp_warp_stall_reasons").modes == std::vector{mode("stalls")});
  CHECK_THAT(resolved("group:memory").reason, ContainsSubstring("memory__chart"));
}

TEST_CASE("too many regular expressions are refused before any is tried") {
  Names names;
  for (int i = 0; i < 17; ++i) names.push_back("regex:dram__bytes|z" + std::to_string(i));
  CHECK_THROWS_WITH(split_list(names), ContainsSubstring("at most 16"));
  names.pop_back();
  CHECK(split_list(names) == names);
}
