#include <fmt/ranges.h>
#include <re2/re2.h>
#include <fstream>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/formats/csv.hpp"
#include "dropin/ncu/job.hpp"
#include "dropin/ncu/range_stack.hpp"
#include "dropin/ncu/units.hpp"
#include "profiler/kernel_names.hpp"
#include "profiler/modes/kernel/keys.hpp"
#include "profiler/workspace.hpp"
#include "tests/cli/recorded_command.hpp"
#include "tests/support/stored_job.hpp"
#include "tests/translator/shared.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

struct Ncu : RecordedCommand {
  Outcome ncu(Words words, const Words& command = playing("nvprof_divergence")) const {
    words.insert(words.begin(), "ncu");
    return (*this)(words, command, {.env = {{"LC_ALL", "C"}}});
  }
};

bool selects(const Words& flags, const std::string& symbol) {
  return profiler::KernelPattern(ncu::request_for(ncu::Arguments(flags))).matches(symbol);
}

std::filesystem::path sample_report() {
  const std::string found =
      run({"sh", "-c",
           R"sh(find -L "$(dirname "$(realpath "$(command -v ncu)")")"/.. -maxdepth 5 -name addConstDouble3.ncu-rep)sh"})
          .out;
  if (found.empty()) SKIP("ncu is not on PATH, or has no samples.");
  return found.substr(0, found.find('\n'));
}

}  // namespace

TEST_CASE_METHOD(Ncu, "counterbook ncu prints the long CSV, with caches flushed") {
  const Outcome outcome = ncu({"--metrics", "branch_efficiency,launch__grid_size", "--csv"});
  CHECK(outcome.status == 0);
  const Words lines = lines_with(outcome.out, "");
  REQUIRE(lines.size() == 7);
  CHECK(lines[0].starts_with("==PROF== Connected to process "));
  CHECK(lines[1].starts_with("==PROF== Disconnected from process "));
  CHECK(lines[2].ends_with(
      R"("Device","CC","Section Name","Metric Name","Metric Unit","Metric Value")"));
  CHECK(lines[3].ends_with(
      R"("0","9.0","Command line profiler metrics","branch_efficiency","%","75")"));
  CHECK(lines[5].starts_with(R"("1",)"));
  CHECK(Json::parse((*this)({"results", "1", "--json"}).out)["conditions"]["flush_cache"] == true);
}

TEST_CASE_METHOD(Ncu, "The flag --nvtx adds the columns that ncu has for the same program") {
  const Words flags{"--nvtx", "--csv", "--quiet", "--metrics", "launch__grid_size"};
  const Words lines = lines_with(ncu(flags, playing("range_kinds")).out, "");
  REQUIRE(lines.size() == 5);
  const auto ranges_in = [&](std::size_t line) {
    const Words cells = csv_cells(lines[line], ',');
    return Words{cells.at(4), cells.at(5)};
  };
  const std::string rest = R"(:none:none:none:none:none:none")";
  CHECK(ranges_in(0)[0].starts_with("thread Domain:Push/Pop_Range:"));
  CHECK(ranges_in(1) == Words{"", ""});
  CHECK(ranges_in(2) == Words{"", "\"0:<default domain>:epoch" + rest});
  CHECK(ranges_in(4) == Words{"802  \"<default domain>:step" + rest, ""});
  CHECK(lines_with(ncu({"--csv", "--metrics", "launch__grid_size"}, playing("range_kinds")).out,
                   "Domain")
            .empty());
}

TEST_CASE_METHOD(Ncu, "The raw page names the GPU and counts the passes") {
  const std::string page = ncu({"--metrics", "branch_efficiency", "--page", "raw"}).out;
  CHECK(
      lines_with(page, "device__attribute_display_name").at(0).ends_with(" NVIDIA H100 80GB HBM3"));
  CHECK(RE2::FullMatch(lines_with(page, "profiler__replayer_passes").at(0), R"(.* pass +1)"));
}

TEST_CASE_METHOD(Ncu,
                 "A name that the chip calls otherwise is collected under the name asked for") {
  const ncu::Values values =
      ncu::values_for(ncu::Arguments(Words{"--metrics", "dram__bytes_read.sum,sm__cycles_active"}),
                      shared_translator(), {.chip = "GB202"});
  REQUIRE(values.renamed.size() == 1);
  CHECK(values.renamed[0].label == "dram__bytes_read.sum");
  CHECK(values.renamed[0].text == "dram__bytes_op_read.sum");
  CHECK(values.warnings == Words{"GB202 calls dram__bytes_read.sum dram__bytes_op_read.sum."});
  CHECK(values.metrics == Words{"sm__cycles_active.avg", "sm__cycles_active.max",
                                "sm__cycles_active.min", "sm__cycles_active.sum"});
}

TEST_CASE("ncu's --nvtx-include selects by one range's name, and refuses a stack") {
  const auto selects_range = [](const std::string& filter, const std::string& name) {
    const ncu::Arguments arguments(Words{"--nvtx-include", filter, "--nvtx-include", "other"});
    return profiler::KernelPattern(ncu::request_for(arguments)).matches_range(name);
  };
  CHECK(selects_range("a.b/", "a.b"));
  CHECK(selects_range("a.b/", "other"));
  CHECK_FALSE(selects_range("a.b/", "axb"));
  CHECK_FALSE(selects_range("Domain@step/", "step 1"));
  CHECK(selects_range("regex:step.*/", "step 1"));
  CHECK_THROWS_AS(selects_range("outer/inner", ""), Error);
}

TEST_CASE_METHOD(Ncu, "ncu's flags work, warn or are refused, also through a link") {
  const ScratchDir folder;
  create_symlink(counterbook_path(), folder.path() / "ncu");
  CHECK_THAT(run({folder.path() / "ncu", "--version"}).out,
             ContainsSubstring("Nsight Compute's arguments"));

  const Outcome exported =
      ncu({"--section", "LaunchStats", "-o", "out", "--log-file", folder.path() / "log"});
  CHECK(exported.out.empty());
  CHECK_THAT(exported.err,
             ContainsSubstring("No .ncu-rep is written") && ContainsSubstring("job 1."));
  CHECK_THAT(read_file(folder.path() / "log"),
             ContainsSubstring("    Section: Launch Statistics\n"));
  CHECK_THAT(ncu({"-i", "out.ncu-rep"}).err, ContainsSubstring("reads no .ncu-rep"));
  CHECK_THAT(ncu({"--replay-mode", "range"}).err,
             ContainsSubstring("--replay-mode range is not supported"));
  CHECK_THAT(ncu({"--metrics", "l1tex__hit_rate.pct"}).err,
             ContainsSubstring("l1tex__t_sector_hit_rate"));
  CHECK_THAT(ncu({"-c", "many"}).err, ContainsSubstring("whole number"));

  const Outcome failed = ncu({}, {"sh", "-c", "exit 3"});
  CHECK(failed.status == 3);
  CHECK(failed.out ==
        "==ERROR== The application returned an error code (3).\n==WARNING== No kernels were "
        "profiled.\n");
}

TEST_CASE("ncu's kernel filter keeps its meaning") {
  CHECK(selects({"-k", "add"}, "_Z3addPf"));
  CHECK(selects({"-k", "add"}, "void lib::add<4>(int)"));
  CHECK_FALSE(selects({"-k", "add"}, "vector_add(float*)"));
  CHECK_FALSE(selects({"-k", "regex:add"}, "void apply<lib::add<4> >(int)"));
  CHECK(selects({"-k", "regex:^gemm.*nn$"}, "void lib::gemm_nn<8>(float*)"));
  CHECK(selects({"--kernel-id", "::regex:gemm:2"}, "sgemm(float*)"));
  CHECK(selects({"--kernel-name-base", "demangled", "-k", "regex:float"}, "_Z3addPf"));
  CHECK(selects({"--kernel-name-base", "mangled", "-k", "_Z3addPf"}, "_Z3addPf"));
}

TEST_CASE("Each unit is spelt as an installed ncu spells it") {
  const Words lines = lines_with(
      run({"ncu", "-i", sample_report(), "--page", "raw", "--csv", "--print-units", "base"}).out,
      "");
  const Words names = csv_cells(lines.at(0), ',');
  const Words units = csv_cells(lines.at(1), ',');
  int count = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto metric = shared_catalog().find("GA104", names[i]);
    if (!metric || names[i].find("Triage") != std::string::npos) continue;
    CAPTURE(names[i], metric->unit);
    CHECK(ncu::printed_unit({.unit = std::string(metric->unit), .expression = names[i]}).name ==
          units[i]);
    ++count;
  }
  CHECK(count > 400);
}

TEST_CASE_METHOD(StoredJobs,
                 "The tables are those that an installed ncu prints for the same values") {
  const std::string report = sample_report();
  const Words flags = GENERATE(Words{}, Words{"--csv", "--print-units", "auto"},
                               Words{"--csv", "--print-units", "base"}, Words{"--print-fp"},
                               Words{"--print-kernel-base", "function"},
                               Words{"--page", "raw", "--csv", "--print-units", "base"},
                               Words{"--page", "raw", "--csv", "--print-units", "auto"},
                               Words{"--page", "raw"}, Words{"--print-summary", "per-kernel"});
  CAPTURE(flags);
  const auto of_ncu = [&](Words words) {
    words.insert(words.begin(), {"env", "LC_ALL=C", "ncu", "-i", report});
    return testing::run(words).out;
  };
  const ScratchDir folder;
  std::ofstream(folder.path() / "raw.csv")
      << of_ncu({"--page", "raw", "--csv", "--print-units", "auto"});
  REQUIRE(run({"import", folder.path() / "raw.csv"}).status == 0);

  const ncu::Arguments arguments(flags);
  ncu::Layout layout = ncu::layout_for(arguments);
  layout.locale = std::locale::classic();
  const ncu::Values values = ncu::values_for(ncu::Arguments(Words{"--section", "SpeedOfLight"}),
                                             shared_translator(), {.chip = "GA104"});
  layout.sections = values.sections;
  profiler::Workspace workspace(data.path());
  results::JobResults results = workspace.profiler().results("1");
  std::erase_if(results.heading.columns, [&](const auto& column) {
    return std::ranges::count(values.metrics, column.name) == 0;
  });
  Words same = flags;
  same.emplace_back(layout.is_raw ? "--metrics" : "--section");
  same.push_back(layout.is_raw ? fmt::to_string(fmt::join(values.metrics, ",")) : "SpeedOfLight");
  std::string ours;
  ncu::write_report(results, workspace.profiler().job("1").processes, "8.6", layout,
                    [&](std::string_view text) { ours += text; });

  // Without ncu's rules. A rate's last digits were lost in the file.
  const auto tables_in = [](std::string text) {
    RE2::GlobalReplace(
        &text,
        R"re((?m)^(    (INF|OPT) |          \S|  Note:|  metric|  If agg|  mean can|".*"(INF|OPT)").*\n|^\s*\n)re",
        "");
    RE2::GlobalReplace(&text, R"re("(\d{5})\d{5}(\.\d\d)?")re", R"("\1")");
    RE2::GlobalReplace(&text, R"((?m)^\[\d+\] .*@)", "");
    return text;
  };
  CHECK(tables_in(ours) == tables_in(of_ncu(same)));
}

TEST_CASE("The ranges around a launch are laid out as ncu's --nvtx lays them out") {
  const ncu::RangeStack stack(results::Keys().set(
      results::keys::range_stack, "0\t\tepoch\n11\t\tstep\n11\tlibrary\tcall\n11\t\ta: b\n"));
  const std::string rest = R"(:none:none:none:none:none:none" )";
  CHECK(stack.csv_cells() == Words{"11  \"<default domain>:step" + rest +
                                       " \"<default domain>:a: b" + rest + " \"library:call" + rest,
                                   " \"0:<default domain>:epoch" + rest});
  CHECK(stack.text() == R"(
    NVTX Start/End Ranges:
      <default domain>
        <0,epoch>

    NVTX Push/Pop Stack for Thread 11:
      <default domain>
        <0,step>
        <1,a: b>
      library
        <0,call>
)");
  CHECK(ncu::RangeStack({}).csv_cells() == Words{"", ""});
}
