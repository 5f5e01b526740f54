#include <fmt/ranges.h>

#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.hpp"
#include "dropin/nvprof/flags.hpp"
#include "dropin/nvprof/rewrite/typed_line.hpp"
#include "dropin/rewritten_command.hpp"
#include "dropin/shell_line.hpp"
#include "tests/support/process.hpp"
#include "tests/translator/shared.hpp"

using namespace counterbook;
using namespace counterbook::dropin;
using namespace counterbook::nvprof;
using namespace counterbook::translator;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

namespace {

RewrittenCommand rewritten(std::string_view line) {
  return rewrite_command(shared_translator(), line, "GH100");
}

std::string notes_of(const RewrittenCommand& command) {
  return fmt::to_string(fmt::join(command.notes, "\n"));
}

// The words that a real shell hands to the tool that the line runs.
Names words_from_shell(const std::string& line) {
  const auto outcome =
      run({"sh", "-c", "ncu() { printf '%s\\n' \"$@\"; }; counterbook() { ncu \"$@\"; }\n" + line});
  REQUIRE(outcome.status == 0);
  return strings(pieces(outcome.out, "\n"));
}

}  // namespace

TEST_CASE("a rewritten command keeps the program and its arguments") {
  const auto command = rewritten("$ nvprof --metrics branch_efficiency ./a.out 256 -m 33554432");
  CHECK(command.counterbook_command ==
        "counterbook nvprof --metrics branch_efficiency ./a.out 256 -m 33554432");
  CHECK(command.ncu_command ==
        "ncu --metrics smsp__sass_average_branch_targets_threads_uniform.pct "
        "--print-summary per-kernel ./a.out 256 -m 33554432");
  CHECK(command.flags.size() == 1);
}

TEST_CASE("an ncu command says where ncu shows 0 for nvprof's 100%") {
  CHECK_THAT(notes_of(rewritten("nvprof -m ipc,branch_efficiency ./app")),
             ContainsSubstring("branch_efficiency nothing to count, ncu shows 0") &&
                 ContainsSubstring("nvprof printed 100%"));
  CHECK_THAT(notes_of(rewritten("nvprof -m ipc,shared_efficiency ./app")),
             !ContainsSubstring("ncu shows 0"));
}

TEST_CASE("stray and typeset dashes are pointed out and understood") {
  const auto command = rewritten("nvprof \u2013metrics --branch_efficiency ./app");
  CHECK(command.counterbook_command == "counterbook nvprof --metrics branch_efficiency ./app");
  CHECK_THAT(notes_of(command), ContainsSubstring("stray"));
  CHECK(command.translations.at(0).status == Status::exact);
}

TEST_CASE("a launcher, quoting, variables and redirections are kept") {
  const auto command =
      rewritten(R"(srun -n1 nvprof --kernels "my_kernel" --metrics $LIST ./app in.dat >> out)");
  CHECK(command.counterbook_command ==
        R"(srun -n1 counterbook nvprof --kernels "my_kernel" --metrics $LIST ./app in.dat >> out)");
  CHECK_THAT(command.ncu_command,
             StartsWith("srun -n1 ncu ") && EndsWith(" ./app in.dat >> out") &&
                 ContainsSubstring(R"(--kernel-name regex:"my_kernel")") &&
                 ContainsSubstring("$(counterbook translate --names --chip GH100 $LIST)"));
  CHECK_THAT(notes_of(command), ContainsSubstring("$LIST was not expanded"));
  CHECK_THAT(rewritten(R"(nvprof --metrics ipc\)").ncu_command,
             ContainsSubstring("--metrics sm__inst_executed.sum,"));
  CHECK_THAT(rewritten("nvprof --log-file=#$RUN.log ./app").counterbook_command,
             EndsWith(R"(--log-file \#$RUN.log ./app)"));
}

TEST_CASE("lists with spaces, repeats and continued lines are read, metrics apart from events") {
  const auto command = rewritten(
      "nvprof -m ipc, gld_efficiency,,ipc \\ \r\n -e warps_launched,inst_executed --csv \\\n"
      "  --log-file o.csv ./app\r\n");
  CHECK(command.counterbook_command ==
        "counterbook nvprof -m ipc,gld_efficiency -e warps_launched,inst_executed --csv "
        "--log-file o.csv ./app");
  REQUIRE(command.translations.size() == 4);
  CHECK(command.translations[1].kind == LegacyKind::metric);
  CHECK(command.translations[3].kind == LegacyKind::event);
}

TEST_CASE("a command that only names nvprof is left alone") {
  for (const std::string before : {"module load nvprof; ", "TOOL=/usr/bin/nvprof time "}) {
    CHECK(rewritten(before + "nvprof -s ./app").counterbook_command ==
          before + "counterbook nvprof -s ./app");
  }
}

TEST_CASE("a Perfworks name among nvprof's reaches ncu") {
  CHECK_THAT(rewritten("nvprof -m gld_transactions,DRAM__BYTES,nonsense ./app").ncu_command,
             StartsWith("ncu --metrics l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum,"
                        "dram__bytes.sum --"));
}

TEST_CASE("all is every name that one run can give") {
  const auto command =
      rewritten("nvprof --print-gpu-trace -u us --metrics all --demangling off --csv ./app");
  CHECK(command.flags.size() == 5);
  CHECK(command.translations.size() > 150);
  CHECK_THAT(command.ncu_command, !ContainsSubstring("pcie__") &&
                                      ContainsSubstring("--print-kernel-base mangled") &&
                                      ContainsSubstring("--print-summary none"));
}

TEST_CASE("a line with no names is a timing request") {
  for (const auto* line : {"nvprof ./app", "nvprof -s ./app"}) {
    const auto command = rewritten(line);
    CHECK(command.ncu_command ==
          "ncu --metrics gpu__time_duration.sum --print-summary per-kernel ./app");
    CHECK_THAT(notes_of(command), ContainsSubstring("timing request"));
  }
}

TEST_CASE("each of nvprof's 71 flags is accounted for") {
  CHECK(nvprof_flags().size() == 71);
  for (const auto& flag : nvprof_flags()) {
    const auto value = !flag.takes_value ? "" : flag.choices.empty() ? "5" : flag.choices.back();
    const auto command = rewritten(fmt::format("nvprof {} {} ./app", flag.name, value));
    CAPTURE(flag.name);
    REQUIRE(command.flags.size() == 1);
    CHECK(command.flags[0].status != FlagStatus::unknown);
    CHECK_FALSE(command.flags[0].note.empty());
    CHECK_THAT(command.ncu_command, EndsWith(" ./app"));
  }
}

TEST_CASE("ncu does not get --quiet, which it refuses without a report file") {
  CHECK_THAT(rewritten("nvprof --quiet -m ipc ./app").ncu_command, !ContainsSubstring("--quiet"));
}

TEST_CASE("a line with no program keeps its kernel filter") {
  CHECK_THAT(rewritten("nvprof --kernels add -m ipc").ncu_command, ContainsSubstring("regex:add"));
}

TEST_CASE("a flag that cannot be honoured says what to do") {
  const auto flags =
      rewritten("nvprof --aggregate-mode off --metrcs=ipc --replay-mode often ./app").flags;
  REQUIRE(flags.size() == 3);
  CHECK(flags[0].status == FlagStatus::refused);
  CHECK_THAT(flags[0].note, ContainsSubstring("No public API") && ContainsSubstring(".min") &&
                                ContainsSubstring("--mode sm"));
  CHECK(flags[1].status == FlagStatus::unknown);
  CHECK_THAT(flags[1].note, ContainsSubstring("Try --metrics"));
  CHECK_THAT(flags[2].note, ContainsSubstring("disabled or kernel or application"));
}

TEST_CASE("a shell gives the rewritten commands the user's text unchanged") {
  const auto command = rewritten(
      R"(nvprof --kernels '::add<1, 2>|it'\''s $x; (y):3' -m ipc '--log-file=a b' ./app "c  d")");
  CHECK(words_from_shell(command.counterbook_command) ==
        Names{"nvprof", "--kernels", "::add<1, 2>|it's $x; (y):3", "-m", "ipc", "--log-file", "a b",
              "./app", "c  d"});
  const auto words = words_from_shell(command.ncu_command);
  CHECK(holds(words, R"(::regex:add<(\([a-z ]+\))?1, (\([a-z ]+\))?2>|it's $x; (y):3)"));
  CHECK(holds(words, "a b"));
  CHECK(words.back() == "c  d");
}

TEST_CASE("a bracket between backticks does not close the substitution around them") {
  CHECK(read_shell_line("echo $(a `b )` c) d").size() == 3);
}

TEST_CASE("a line that cannot be read is refused with the cause") {
  CHECK_THAT(error_of([] { rewritten("nvprof -m 'ipc ./app"); }).what(),
             ContainsSubstring("position 11"));
  CHECK_THAT(error_of([] { rewritten("nsight ./app"); }).what(),
             ContainsSubstring("does not run nvprof"));
  CHECK(error_of([] { rewritten(std::string(max_command_bytes + 1, 'x')); }).code() ==
        "command_too_long");
}

TEST_CASE("a line from a PDF or a terminal is the same as the clean one") {
  const auto clean = rewritten(R"(nvprof --kernels "gemm" --metrics branch_efficiency ./app 8)");
  for (
      const std::string line :
      {"nvprof\u00A0--kernels \u201Cgemm\u201D --metrics branch_ef\uFB01ciency ./app 8",
       "user@host:~/ch3$ nvprof --kernels \"gemm\" --metrics branch_efficiency\n   ./app 8",
       "(base) [me@login1 ch3]$ nsys nvprof --kernels \"gemm\"\r\n--metrics branch_efficiency "
       "./app 8",
       R"(C:\ch3> "C:\CUDA\bin\nvprof.exe" --kernels "gemm" --metrics branch_efficiency ./app 8)"}) {
    CAPTURE(line);
    CHECK(rewritten(line).counterbook_command == clean.counterbook_command);
    CHECK(rewritten(line).ncu_command == clean.ncu_command);
  }
  CHECK_THAT(rewritten("nvprof ./app '\u201Cquoted\u201D'").counterbook_command,
             EndsWith(" ./app '\u201Cquoted\u201D'"));
  CHECK(rewritten("T=$(nvprof ./app 2>&1); echo $T").counterbook_command ==
        "T=$(counterbook nvprof ./app 2>&1); echo $T");
}

TEST_CASE("a line with an unknown flag gets no command, whose program would be a guess") {
  for (const auto* line : {"nvprof --log-file-verbose run.log ./app", "nvprof --metric ipc ./app",
                           "ncu --metrix ipc ./app"}) {
    const auto command = rewritten(line);
    CHECK(command.counterbook_command.empty());
    CHECK(command.ncu_command.empty());
    CHECK_THAT(command.warnings.back(), ContainsSubstring("has no flag"));
  }
}

TEST_CASE("what a new command leaves out is a warning") {
  CHECK_THAT(rewritten("nvprof --metrics ipc,branch_eficiency ./app").warnings.at(0),
             ContainsSubstring("leaves out branch_eficiency"));
  const auto analysis = rewritten(R"(nvprof --kernels "::gemm:2" --analysis-metrics ./app)");
  CHECK_THAT(analysis.ncu_command, ContainsSubstring(R"(--kernel-id "::regex:gemm:2")"));
  CHECK_THAT(analysis.warnings.at(0), ContainsSubstring("leaves out --analysis-metrics"));
  CHECK(rewritten("nvprof --metrics ipc ./app").warnings.empty());
}
