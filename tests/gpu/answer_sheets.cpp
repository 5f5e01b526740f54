#include "tests/gpu/answer_sheets.hpp"

#include "tests/gpu/programs/known_answers.hpp"

namespace counterbook::testing {

namespace {

using namespace known_answers;
using Range = KnownAnswer::Range;
using Answers = std::vector<KnownAnswer>;

constexpr double word = 4;  // bytes
constexpr double sector = 32;

Range about(double value, double share) { return {value * (1 - share), value * (1 + share)}; }
Range exactly(double value) { return about(value, 1e-9); }
Range per_warp(double count) { return exactly(count * warps); }
Range per_thread(double count) { return exactly(count * threads); }

// The bytes that a rate stands for.
std::string bytes_at(const std::string& rate) { return rate + " * gpu__time_duration.sum / 1e9"; }

// The sum of the sibling events, whose number stands in place of the #.
std::string siblings(const std::string& pattern, int count) {
  std::string sum = "0";
  for (int i = 0; i < count; ++i) {
    sum += " + " + std::string(pattern).replace(pattern.find('#'), 1, std::to_string(i));
  }
  return sum;
}

Answers arithmetic() {
  return {
      {"single_precision", "flop_count_sp_add", per_thread(3)},
      {"single_precision", "flop_count_sp_mul", per_thread(5)},
      {"single_precision", "flop_count_sp_fma", per_thread(7)},
      {"single_precision", "flop_count_sp", per_thread(3 + 5 + 2 * 7)},
      {"single_precision", "flop_count_sp_special", per_thread(2)},
      {"single_precision", "inst_fp_32", per_thread(3 + 5 + 7 + 2)},
      {"single_precision", siblings("inst_executed_fma_pipe_s#", 4), per_warp(3 + 5 + 7)},
      {"single_precision", "inst_integer", per_thread(1)},  // the comparison
      {"single_precision", "inst_control", per_thread(1)},  // the exit
      {"double_precision", "flop_count_dp_add", per_thread(2)},
      {"double_precision", "flop_count_dp_mul", per_thread(4)},
      {"double_precision", "flop_count_dp_fma", per_thread(6)},
      {"double_precision", "flop_count_dp", per_thread(2 + 4 + 2 * 6)},
      {"double_precision", "inst_fp_64", per_thread(2 + 4 + 6)},
      {"double_precision", siblings("inst_executed_fp64_pipe_s#", 4), per_warp(2 + 4 + 6)},
      {"half_precision", "flop_count_hp", per_thread(8 * 4)},
      {"half_precision", "flop_count_hp_fma", per_thread(8 * 4)},
      {"half_precision", "inst_fp_16", per_thread(8)},
      {"half_precision", siblings("inst_executed_fp16_pipe_s#", 4), per_warp(8)},
      {"convert_and_shuffle", "inst_bit_convert", per_thread(3)},
      {"convert_and_shuffle", "inst_inter_thread_communication", per_thread(5)},
  };
}

Answers lanes() {
  // Beside a body of 1,024 instructions, the compiler adds a few of its own.
  const auto body = [](double times, double length = 1024) {
    return Range{times * length, times * (length + 16)};
  };
  return {
      {"divergent", "branch", per_warp(4)},
      {"divergent", "divergent_branch", per_warp(1)},
      {"divergent", "branch_efficiency", exactly(75)},
      {"idle_lanes", "warp_execution_efficiency", exactly(25)},
      {"idle_lanes", "warps_launched", exactly(blocks)},
      {"idle_lanes", "threads_launched", exactly(8 * blocks)},
      {"predicated", "sm_cta_launched", exactly(blocks)},
      {"predicated", "unique_warps_launched", per_warp(1)},
      {"predicated", "warp_execution_efficiency", exactly(100)},
      {"predicated", "warp_nonpred_execution_efficiency", about(100 * (1 + 3 * 0.5) / 4, 0.01)},
      {"predicated", "inst_per_warp", body(1)},
      {"predicated", "inst_executed", body(warps)},
      {"predicated", "event:inst_executed", body(warps)},
      {"predicated", "inst_issued", body(warps)},
      {"predicated", "issue_slots", body(warps)},
      {"predicated", "inst_issued1", body(warps)},
      {"predicated", "inst_replay_overhead", {0, 0.01}},
      {"predicated", "event:thread_inst_executed", body(threads)},
      {"predicated", "not_predicated_off_thread_inst_executed", body(threads, 640)},
  };
}

Answers global_memory() {
  Answers answers{
      {"broadcast", "gld_transactions_per_request", exactly(1)},
      {"guarded", "inst_executed_global_loads", exactly(blocks)},
      {"guarded", "global_load", per_warp(1)},

      {"strided<1>", "global_load_requests", per_warp(1)},
      {"strided<1>", "global_store_requests", per_warp(1)},
      {"strided<1>", "inst_executed_global_stores", per_warp(1)},
      {"strided<1>", "global_store", per_warp(1)},
      {"strided<1>", "tex_cache_hit_rate", exactly(0)},
      {"strided<1>", "local_memory_overhead", exactly(0)},
      {"strided<1>", "l2_local_global_store_bytes", per_thread(word)},
      // Beside 32 loads and 32 stores, a few instructions fetch the arguments and threadIdx.
      {"within_l2", "inst_compute_ld_st", {64 * threads, 68 * threads}},
      {"within_l2", "ldst_executed", {64 * warps, 66 * warps}},
      {"within_l2", "tex_cache_transactions", {32 * warps, 34 * warps}},
      {"within_l2", bytes_at("tex_cache_throughput"), {32 * word * threads, 34 * word * threads}},
      {"reread", "global_hit_rate", exactly(75)},
      {"reread", "tex_cache_hit_rate", exactly(75)},
      {"reread", "l1_cache_global_hit_rate", exactly(75)},
      {"reread", "l2_global_load_bytes", per_thread(word)},
  };
  for (const std::string access : {"gld", "gst"}) {
    for (const int stride : {1, 8}) {
      const auto kernel = "strided<" + std::to_string(stride) + ">";
      answers.insert(answers.end(),
                     {{kernel, access + "_efficiency", exactly(100.0 / stride)},
                      {kernel, access + "_transactions", per_warp(4 * stride)},
                      {kernel, access + "_transactions_per_request", exactly(4 * stride)},
                      {kernel, bytes_at(access + "_throughput"), per_thread(word * stride)},
                      {kernel, bytes_at(access + "_requested_throughput"), per_thread(word)}});
    }
  }
  return answers;
}

Answers shared_memory() {
  // Waits for other traffic in L1 count as steps too.
  const auto steps = [](double least) { return Range{least * (1 - 1e-9), least * 1.1}; };
  Answers answers{
      {"banks<1>", "inst_executed_shared_loads", per_warp(3)},
      {"banks<1>", "inst_executed_shared_stores", per_warp(2)},
      {"banks<1>", "shared_load", per_warp(3)},
      {"banks<1>", "shared_store", per_warp(2)},

      {"banks<8>", "shared_ld_bank_conflict", steps(3 * 7 * warps)},
      {"banks<8>", "shared_st_bank_conflict", steps(2 * 7 * warps)},
      {"guarded", "inst_executed_shared_loads", exactly(blocks)},
      {"guarded", "shared_load_transactions_per_request", exactly(1)},
      {"generic_pointer", "generic_load", per_warp(2)},
      {"generic_pointer", "generic_store", per_warp(1)},
      {"generic_pointer", "inst_executed_shared_loads", per_warp(2)},
      {"generic_pointer", "shared_load_transactions_per_request", exactly(1)},
      {"shared_atomics", "inst_executed_shared_atomics", per_warp(3 + 1)},
      {"shared_atomics", "shared_atom", per_warp(3)},
      {"shared_atomics", "shared_atom_cas", per_warp(1)},
  };
  for (const int ways : {1, 8}) {
    const auto kernel = "banks<" + std::to_string(ways) + ">";
    answers.push_back({kernel, "shared_efficiency", exactly(100.0 / ways)});
    for (const auto& [access, count] : {std::pair("shared_load", 3), {"shared_store", 2}}) {
      const std::string name = access;

      answers.insert(answers.end(), {{kernel, name + "_transactions", steps(count * ways * warps)},
                                     {kernel, name + "_transactions_per_request", exactly(ways)},
                                     {kernel, bytes_at(name + "_throughput"),
                                      steps(128.0 * count * ways * warps)}});
    }
  }
  return answers;
}

Answers other_memory() {
  Answers answers{
      {"global_atomics", "global_atomic_requests", per_warp(2 + 1)},
      {"global_atomics", "global_reduction_requests", per_warp(4)},
      {"global_atomics", "inst_executed_global_atomics", per_warp(2 + 1)},
      {"global_atomics", "inst_executed_global_reductions", per_warp(4)},
      {"global_atomics", "atom_count", per_warp(2)},
      {"global_atomics", "global_atom_cas", per_warp(1)},
      {"global_atomics", "gred_count", per_warp(4)},
      {"global_atomics", "l2_global_atomic_store_bytes", per_thread(3 * word)},
      {"global_atomics", "l2_global_reduction_bytes", per_thread(4 * word)},
      {"global_atomics", bytes_at("atomic_throughput"), per_thread(7 * word)},
      // The two stores miss in an emptied cache, and the three loads hit what they wrote.
      {"local_array", "local_hit_rate", exactly(100.0 * 3 / (3 + 2))},
      {"local_array", "tex_cache_hit_rate", exactly(100.0 * 3 / (3 + 2))},
      {"local_array", "local_memory_overhead", about(100, 0.02)},
      {"texture_loads", "inst_executed_tex_ops", per_warp(1)},
      {"surface_accesses", "inst_executed_surface_loads", per_warp(1)},
      {"surface_accesses", "inst_executed_surface_stores", per_warp(1)},
      {"surface_accesses", "inst_executed_surface_reductions", per_warp(1)},
      {"surface_accesses", "l2_surface_load_bytes", per_thread(word)},
      {"surface_accesses", "l2_surface_store_bytes", per_thread(word)},
      {"surface_accesses", "l2_surface_reduction_bytes", per_thread(word)},
  };
  for (const auto& [access, count] : {std::pair("local_load", 3), {"local_store", 2}}) {
    const std::string name = access;
    answers.insert(answers.end(),
                   {{"local_array", name, per_warp(count)},
                    {"local_array", name + "_requests", per_warp(count)},
                    {"local_array", "inst_executed_" + name + "s", per_warp(count)},
                    {"local_array", name + "_transactions", per_warp(4 * count)},
                    {"local_array", name + "_transactions_per_request", exactly(4)},
                    {"local_array", bytes_at(name + "_throughput"), per_thread(count * word)}});
  }
  return answers;
}

// Other clients of L2, and what stays in it from an earlier pass, blur these by a few percent.
Answers beyond_l1() {
  Answers answers{
      {"within_l2", "l2_tex_read_hit_rate", {98, 100}},
      {"within_l2", "l2_tex_write_hit_rate", {98, 100}},
      {"within_l2", "l2_tex_hit_rate", {98, 100}},
      {"read_device", "l2_tex_read_hit_rate", {0, 10}},
      {"read_device", "dram_utilization", {9, 10}},
      {"global_atomics", "l2_atomic_transactions", per_warp(2 * 7 * 4)},
      {"global_atomics", bytes_at("l2_atomic_throughput"), per_thread(7 * word)},
  };
  const auto bytes = [](double words, double share) { return about(words * word, share); };
  const auto sectors = [](double words, double share) {
    return about(words * word / sector, share);
  };
  for (const std::string way : {"read", "write"}) {
    const auto device = way + "_device";
    const auto host = way + "_host";
    answers.insert(answers.end(),
                   {{device, "dram_" + way + "_bytes", bytes(stream_words, 0.06)},
                    {device, "dram_" + way + "_transactions", sectors(stream_words, 0.06)},
                    {device, bytes_at("dram_" + way + "_throughput"), bytes(stream_words, 0.06)},

                    {device, "l2_" + way + "_transactions", sectors(stream_words, 0.02)},
                    {device, bytes_at("l2_" + way + "_throughput"), bytes(stream_words, 0.02)},
                    {device, "l2_tex_" + way + "_transactions", sectors(stream_words, 0.02)},
                    {device, bytes_at("l2_tex_" + way + "_throughput"), bytes(stream_words, 0.02)},
                    {device, "l2_l1_" + way + "_transactions", sectors(stream_words, 0.02)},
                    {host, "sysmem_" + way + "_bytes", bytes(host_words, 0.02)},
                    {host, "sysmem_" + way + "_transactions", sectors(host_words, 0.02)},
                    {host, bytes_at("sysmem_" + way + "_throughput"), bytes(host_words, 0.02)}});
  }
  return answers;
}

// PCIe counts headers too.
Answers host_link() {
  const Range bytes{host_words * word, host_words * word * 1.4};
  return {{"read_host", "pcie_total_data_received", bytes},
          {"write_host", "pcie_total_data_transmitted", bytes},
          {"read_host", "sysmem_read_utilization", {4, 10}},
          {"write_host", "sysmem_write_utilization", {4, 10}}};
}

Answers saturation() {
  const Range full{90, 100};
  return {
      {"busy_fma", "ipc", {3.8, 4}},
      {"busy_fma", "issued_ipc", {3.8, 4}},
      {"busy_fma", "issue_slot_utilization", full},
      {"busy_fma", "sm_efficiency", full},
      {"busy_fma", "100 * active_cycles / elapsed_cycles_sm", full},
      {"busy_fma", "flop_sp_efficiency", full},
      {"busy_add", "2 * flop_sp_efficiency", full},
      {"busy_double", "flop_dp_efficiency", full},
      {"busy_half", "flop_hp_efficiency", full},
      {"busy_fma", "single_precision_fu_utilization", exactly(10)},
      {"busy_fma", "double_precision_fu_utilization", exactly(0)},
      {"busy_double", "double_precision_fu_utilization", exactly(10)},
      {"busy_half", "half_precision_fu_utilization", exactly(10)},
      {"busy_special", "special_fu_utilization", exactly(10)},
      {"busy_shared", "shared_utilization", exactly(10)},
      {"busy_shared", "ldst_fu_utilization", exactly(10)},
      {"busy_shared", "tex_utilization", exactly(10)},
      {"busy_shared", "l1_shared_utilization", exactly(10)},
      {"busy_half", "single_precision_fu_utilization", {0, 1}},
      {"busy_texture", "tex_fu_utilization", exactly(10)},
      {"busy_tensor<__half, float>", "tensor_precision_fu_utilization", exactly(10)},
      {"busy_tensor<__half, float>", "tensor_int_fu_utilization", exactly(0)},
      {"busy_tensor<signed char, int>", "tensor_int_fu_utilization", exactly(10)},
      // One block on one SM, which could hold 64 warps. Of its 8, one works.
      {"waiting_at_barrier", "achieved_occupancy", about(8.0 / 64, 0.02)},
      {"waiting_at_barrier", "active_warps / active_cycles", about(8, 0.02)},
      {"waiting_at_barrier", "active_ctas / active_cycles", about(1, 0.02)},
      {"waiting_at_barrier", "(inst_issued0 + inst_issued1) / active_cycles", about(4, 0.02)},
      {"waiting_at_barrier", "eligible_warps_per_cycle", {0.9, 1}},
      {"waiting_at_barrier", "sm_efficiency * launch__sm_count", full},
  };
}

Answers stalls() {
  return {
      {"sleeping", "stall_sleeping", {90, 100}},
      {"read_device", "stall_memory_dependency", {90, 100}},
      {"waiting_at_barrier", "stall_sync", {85, 100}},
      {"busy_fma", "stall_not_selected", {90, 100}},
      // Its warps wait for the queue or for their own fetches, in shares that vary between runs.
      {"busy_texture", "stall_texture", {40, 100}},
      {"busy_special", "stall_pipe_busy", {50, 100}},
      // The reasons leave out no cycle in which a warp did not issue.
      {"busy_special",
       "stall_pipe_busy / 100 * (smsp__warps_active.sum - smsp__warps_issue_stalled_selected.sum) "
       "/ "
       "(smsp__warps_issue_stalled_math_pipe_throttle.sum + "
       "smsp__warps_issue_stalled_mio_throttle.sum)",
       about(1, 0.02)},
  };
}

}  // namespace

const std::vector<AnswerSheet>& answer_sheets() {
  static const std::vector<AnswerSheet> sheets{
      {"answers_arithmetic", arithmetic()},       {"answers_lanes", lanes()},
      {"answers_global_memory", global_memory()}, {"answers_shared_memory", shared_memory()},
      {"answers_other_memory", other_memory()},   {"answers_beyond_l1", beyond_l1(), true},
      {"answers_host_link", host_link(), true},   {"answers_saturation", saturation(), true},
      {"answers_stalls", stalls(), true}};
  return sheets;
}

}  // namespace counterbook::testing
