#include <fmt/format.h>

#include <random>
#include <set>

#include "tests/translator/shared.hpp"
#include "translator/name_list.hpp"

using namespace counterbook;
using namespace counterbook::translator;
using namespace counterbook::testing;

namespace {

Resolution resolved(const std::string& chip, const std::string& name) {
  return shared_translator().resolve(chip, {name}).at(0);
}

struct Case {
  std::string chip;
  std::string input;
  std::string metric;  // among those collected or the first three suggestions; empty for any
};

void check_all(Resolved status, const std::vector<Case>& cases) {
  for (const auto& [chip, input, metric] : cases) {
    auto answer = resolved(chip, input);
    CAPTURE(chip, input, answer.reason, answer.metrics, answer.suggestions);
    CHECK(name_of(answer.status) == name_of(status));
    CHECK((status == Resolved::ok || !answer.reason.empty()));
    for (const auto& suggestion : answer.suggestions) {
      CHECK_FALSE(resolved(chip, suggestion).modes.empty());
    }
    answer.suggestions.resize(3);
    CHECK((metric.empty() || holds(answer.metrics, metric) || holds(answer.suggestions, metric)));
  }
}

const std::string of_peak = ".avg.pct_of_peak_sustained_elapsed";
const std::string divergent = "smsp__sass_branch_targets_threads_divergent.sum";
const std::string occupancy = "sm__warps_active.avg.pct_of_peak_sustained_active";

}  // namespace

TEST_CASE("a full name is taken as it is, dots and capitals in its base included") {
  const std::string name = "CTC.TriageCompute.ctc__rx_bytes.avg";
  check_all(Resolved::ok, {{"GH100", name, name}, {"GH100", "preset:stalls", ""}});
}

TEST_CASE("case, a missing suffix and other tools' spellings are understood") {
  check_all(
      Resolved::rewritten,
      {{"TU104", "branch_efficiency", "smsp__sass_average_branch_targets_threads_uniform.pct"},
       {"GA100", "flops_dp", "smsp__sass_thread_inst_executed_op_dfma_pred_on.sum"},
       {"GH100", "gpu__time_duration", "gpu__time_duration.sum"},
       {"GH100", "DRAM__BYTES.SUM", "dram__bytes.sum"},
       {"GH100", "ctc.triagecompute.ctc__rx_bytes.avg", "CTC.TriageCompute.ctc__rx_bytes.avg"},
       {"GH100", "sm__throughput.avg", "sm__throughput" + of_peak},
       {"GH100", "breakdown:sm__throughput", "sm__issue_active" + of_peak},
       {"GA100", "cuda:::gr__cycles_idle.per_cycle_active:stat=avg:device=0",
        "gr__cycles_idle.avg.per_cycle_active"},
       {"GA100", "cuda:::dram__bytes_read.sum:device=0", "dram__bytes_read.sum"},
       {"GA100", "cuda:::event:inst_executed:device=0", "sm__inst_executed.sum"},
       {"GA100", "cuda:::metric:inst_executed:device=0", "smsp__inst_executed.sum"},
       {"AD104", "SMSP_SASS_THREAD_INST_EXECUTED_OP_FADD_PRED_ON_SUM:GPU0",
        "smsp__sass_thread_inst_executed_op_fadd_pred_on.sum"},
       {"GA100", "CUDA.Tesla_V100-SXM2-16GB.domain_d.warps_launched", "smsp__warps_launched.sum"},
       {"GA100", "kineto__tensor_core_insts", "sm__inst_executed_pipe_tensor.sum"}});
}

TEST_CASE("a guess is only a suggestion") {
  check_all(Resolved::unknown,
            {{"GA102", "device__attribute_smsp__branch_targets_threads_divergent", divergent},
             {"GA102", "l1tex__hit_rate.pct", "l1tex__t_sector_hit_rate.pct"},
             {"GA102", "sm__occupancy.avg.pct_of_peak_sustained_active", occupancy},
             {"GH100", "occupancy", "achieved_occupancy"},
             {"GH100", "Global Memory Load Efficiency", "gld_efficiency"},
             {"GH100", "dram__bytes_raed.sum", "dram__bytes_read.sum"},
             {"GH100", "dram__bytes.total", "dram__bytes.sum"},
             {"GH100", "lts__t_sector_hit_rate.sum", "lts__t_sector_hit_rate.ratio"},
             {"GH100", "sm__warps_active.avg.pct_of_peak_active", occupancy},
             {"GH100", "preset:rooflien", "preset:roofline"}});
}

TEST_CASE("a name from another chip gets this chip's replacement") {
  check_all(
      Resolved::not_on_chip,
      {{"GB203", "dram__bytes_read.sum", "dram__bytes_op_read.sum"},
       {"GH100", "dram__sectors_op_write.avg", "dram__sectors_write.avg"},
       {"GB100", "sm__pipe_tensor_op_hmma_cycles_active" + of_peak,
        "sm__pipe_tensor_subpipe_hmma_cycles_active" + of_peak},
       {"GH100", "smsp__inst_executed_pipe_fp16.sum", "smsp__inst_executed_pipe_fma_type_fp16.sum"},
       {"GH100", "lts__t_bytes_equiv_l1sectormiss_pipe_lsu_mem_global_op_ld.sum",
        "l2_global_load_bytes"},
       {"AD102", "nvlink_total_data_received", "pcie_total_data_received"},
       {"GH100", "nc_gld_efficiency", "gld_efficiency"}});
  if (catalog::cupti_version() >= 130100) return;  // which collects these two
  check_all(Resolved::not_on_chip, {{"GB202", "lts__t_sectors_aperture_sysmem_op_read.sum",
                                     "syslts__t_sectors_aperture_sysmem_op_read.sum"}});
  check_all(Resolved::not_collectable, {{"GB203", "lts__t_requests_srcnode_gpc_realtime.avg", ""}});
}

TEST_CASE("a name from outside Perfworks is explained") {
  check_all(Resolved::not_a_counter,
            {{"GA102", "smsp__branch_targets_threads_divergent", divergent},
             {"GA102", "smsp__branch_targets_threads_divergent.sum", divergent},
             {"GH100", "launch__registers_per_thread", ""},
             {"GH100", "sass__inst_executed_per_opcode", ""},
             {"GH100", "smsp__pcsamp_warps_issue_stalled_barrier",
              "smsp__warps_issue_stalled_barrier.sum"},
             {"GH100", "DCGM_FI_PROF_PIPE_FP64_ACTIVE", "sm__pipe_fp64_cycles_active" + of_peak}});
  CHECK(resolved("GH100", "sass__inst_executed_per_opcode").modes == std::vector{mode("source")});
  CHECK(resolved("GH100", "launch__registers_per_thread").modes.front() == mode("kernel"));
}

TEST_CASE("one slip of the fingers in a Perfworks name finds that name") {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): failures must repeat
  const auto bases = shared_catalog().base_names("GH100");
  for (int tried = 0; tried < 15;) {
    const auto metric = shared_catalog().find("GH100", bases[random() % bases.size()]).value();
    if (!metric.can_collect(List::range)) continue;
    const std::string base(metric.base);
    auto typo = base;
    typo.insert(1 + random() % (typo.size() - 1), "q");
    const auto suffix = std::string(default_suffix(metric.type));
    check_all(Resolved::unknown, {{"GH100", typo + suffix, base + suffix}});
    ++tried;
  }
}

TEST_CASE("two chips' renamed metrics and changed translations are found") {
  const auto changes = shared_translator().compare("AD102", "GB202");
  const auto renamed = std::ranges::find(changes.renamed, "dram__bytes_read", &Rename::from);
  REQUIRE(renamed != changes.renamed.end());
  CHECK(renamed->to == "dram__bytes_op_read");
  std::set<std::string> targets;
  for (const auto& [from, to] : changes.renamed) {
    CHECK((!shared_catalog().find("GB202", from) && !shared_catalog().find("AD102", to)));
    CHECK(targets.insert(to).second);
  }
  const auto stall =
      std::ranges::find(changes.nvprof, "stall_constant_memory_dependency", &LegacyChange::nvprof);
  REQUIRE(stall != changes.nvprof.end());
  CHECK(stall->to_status == Status::unavailable);
  CHECK(shared_translator().compare("AD102", "AD104").nvprof.empty());
}

TEST_CASE("a list drops spaces, empty items and repeats, and keeps its order") {
  CHECK(split_list({" b , a,,b", "", "c\r\n a"}) == Names{"b", "a", "c"});
  CHECK(read_list("\xEF\xBB\xBF# mine\r\nb, \"a\";c # why\r\n\r\n\td e \\\n") ==
        Names{"b", "a", "c", "d", "e"});
}

TEST_CASE("a list past a limit is refused") {
  Names names;
  for (int i = 0; i < 5000; ++i) names.push_back(fmt::format("name{}", i));
  CHECK(split_list(names).size() == 5000);
  names.emplace_back("one_more");
  CHECK(error_of([&] { split_list(names); }).code() == "too_many_names");
  CHECK(error_of([] { split_list({std::string(513, 'x')}); }).code() == "name_too_long");
}
