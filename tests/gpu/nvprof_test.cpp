#include <fmt/format.h>

#include <catch2/catch_approx.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>

#include "tests/support/gpu.hpp"
#include "tests/support/nvprof_log.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::Matches;

namespace {

// The kernels of textbook.cu have 64 blocks of 256 threads.
constexpr int blocks = 64;
constexpr int threads = blocks * 256;
constexpr int warps = threads / 32;

Outcome nvprof(const Gpu& gpu, const std::string& recording, Words flags, const Words& command) {
  flags.insert(flags.begin(), "nvprof");
  return gpu.run_command(recording.empty() ? "" : "nvprof_" + recording, flags, command);
}

Outcome exercise(const Gpu& gpu, const std::string& name, const Words& flags) {
  Outcome outcome = nvprof(gpu, name, flags, {program("textbook"), name});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome;
}

Words texts(const std::vector<int>& counts) {
  Words words;
  for (const int count : counts) words.push_back(std::to_string(count));
  return words;
}

}  // namespace

GPU_TEST("nvprof: the divergence exercise prints the book's tables") {
  const std::string log =
      exercise(gpu, "divergence",
               {"--metrics", "branch_efficiency", "--events", "branch,divergent_branch"})
          .err;
  // A warp that is split goes round 4 times and diverges once. Whole warps go round 4 or 2 times.
  const std::string pid = log.substr(0, log.find(' '));
  const std::string device = lines_with(log, "Device \"").at(0);
  CHECK_THAT(
      lines_with(log, "==").at(0),
      Matches(R"(==(\d+)== NVPROF is profiling process \1, command: .*textbook divergence)"));
  CHECK_THAT(device, Matches(R"re(Device "NVIDIA .* \(0\)")re"));
  // clang-format off
  CHECK(log.substr(log.find(pid + " Profiling result")) == fmt::format(R"({0} Profiling result:
{0} Event result:
Invocations                                Event Name         Min         Max         Avg       Total
{1}
    Kernel: split_by_thread(float*, int)
          1                                    branch        2048        2048        2048        2048
          1                          divergent_branch         512         512         512         512
    Kernel: split_by_warp(float*, int)
          1                                    branch        1536        1536        1536        1536
          1                          divergent_branch           0           0           0           0

{0} Metric result:
Invocations                               Metric Name                        Metric Description         Min         Max         Avg
{1}
    Kernel: split_by_thread(float*, int)
          1                         branch_efficiency                         Branch Efficiency      75.00%      75.00%      75.00%
    Kernel: split_by_warp(float*, int)
          1                         branch_efficiency                         Branch Efficiency     100.00%     100.00%     100.00%
)", pid, device));
  // clang-format on
}

GPU_TEST("nvprof: the coalescing exercise, by launch") {
  const CsvLog log(exercise(gpu, "coalescing",
                            {"--csv", "--print-gpu-trace", "-m",
                             "gld_efficiency,gst_efficiency,gld_transactions,branch_efficiency"})
                       .err);
  // A warp's 128 bytes lie in 4 sectors of 32; in 5 from an offset of 11 floats; in 32 at stride 8.
  CHECK(log.by_launch("gld_transactions") == texts({4 * warps, 5 * warps, 4 * warps, 32 * warps}));
  CHECK(log.by_launch("gld_efficiency") ==
        Words{"100.000000", "80.000000", "100.000000", "12.500000"});
  CHECK(log.by_launch("gst_efficiency") == Words(4, "100.000000"));
  const Words ids = log.by_launch("Correlation_ID");
  for (std::size_t i = 1; i < ids.size(); ++i) CHECK(std::stoi(ids[i - 1]) < std::stoi(ids[i]));
}

GPU_TEST("nvprof: the bank conflict exercise") {
  const CsvLog log(exercise(gpu, "banks",
                            {"--csv", "--metrics", "shared_load_transactions_per_request",
                             "--metrics", "shared_store_transactions_per_request"})
                       .err);
  // A column of a 32 by 32 tile is all in one bank, until the rows are padded.
  CHECK(log.averages("shared_load_transactions_per_request") ==
        Words{"1.000000", "32.000000", "1.000000"});
  CHECK(log.averages("shared_store_transactions_per_request") == Words(3, "1.000000"));
  CHECK(log.where("Invocations", "1", "Kernel").back() == "void read_tile<int=1, bool=1>(int*)");
}

GPU_TEST("nvprof: the reduction exercise") {
  const Outcome outcome =
      exercise(gpu, "reduction",
               {"--csv", "-m", "gld_transactions,gld_efficiency,inst_per_warp,gld_throughput"});
  if (gpu.is_live()) CHECK(outcome.out == fmt::format("sum {0}\nsum {0}\n", threads));
  // Each of a block's 255 additions loads two ints. These are the sectors of one load, by step.
  constexpr int scattered = 32 + 32 + 32 + 16 + 8 + 4 + 2 + 1;
  constexpr int packed = 16 + 8 + 4 + 2 + 1 + 1 + 1 + 1;
  const auto efficiency = [](int sectors) {
    return fmt::format("{:.6f}%", 100.0 * 255 * 4 / (32 * sectors));
  };
  const CsvLog log(outcome.err);
  CHECK(log.averages("gld_transactions") == texts({2 * scattered * blocks, 2 * packed * blocks}));
  CHECK(log.averages("gld_efficiency") == Words{efficiency(scattered), efficiency(packed)});
  CHECK(std::stod(log.averages("inst_per_warp").at(0)) >
        1.5 * std::stod(log.averages("inst_per_warp").at(1)));
  CHECK_THAT(log.averages("gld_throughput").at(0), Matches(R"(\d+\.\d{6}GB/s)"));
}

GPU_TEST("nvprof: a roofline script's command") {
  Words flags = {"--csv", "--kernels", "triad"};
  // Loads and stores count sectors. Atomics count L1's accesses, and a warp's lie in one line.
  const std::vector<std::pair<std::string, int>> known = {{"flop_count_dp", 2 * threads},
                                                          {"flop_count_sp", 4 * threads},
                                                          {"flop_count_hp", 0},
                                                          {"gld_transactions", (8 + 4) * warps},
                                                          {"gst_transactions", (8 + 4) * warps},
                                                          {"atomic_transactions", warps},
                                                          {"local_load_transactions", 0},
                                                          {"local_store_transactions", 0},
                                                          {"shared_load_transactions", 0},
                                                          {"shared_store_transactions", 0}};
  for (const auto& [name, count] : known) flags.insert(flags.end(), {"--metrics", name});
  for (const char* place : {"l2", "dram", "system"}) {
    for (const char* way : {"read", "write"}) {
      flags.insert(flags.end(), {"--metrics", fmt::format("{}_{}_transactions", place, way)});
    }
  }
  const std::string text = exercise(gpu, "roofline", flags).err;
  INFO(text);
  const CsvLog log(text);
  for (const auto& [name, count] : known) CHECK(log.averages(name) == texts({count}));
  // Each sector is loaded or stored once, so all pass through L2. Those in DRAM depend on the
  // cache.
  CHECK(std::stoi(log.averages("l2_read_transactions").at(0)) >= 12 * warps);
  CHECK(std::stoi(log.averages("l2_write_transactions").at(0)) >= 12 * warps);
  CHECK_THAT(log.averages("dram_read_transactions").at(0), Matches("\\d+"));
  CHECK_THAT(lines_with(text, "\"system_read_transactions\"").at(0),
             ContainsSubstring("Warning:") && ContainsSubstring("sysmem_read_transactions"));
}

GPU_TEST("nvprof: with no flags but --csv it times the GPU's work and the calls") {
  const Outcome outcome = nvprof(gpu, "timing", {"--csv"}, {program("textbook"), "reduction"});
  INFO(outcome.err);
  CHECK(outcome.status == 0);
  CHECK(lines_with(outcome.err, "==").size() == 3);  // scripts skip that many
  const CsvLog log(outcome.err);
  for (const auto& [name, calls] : std::map<std::string, std::string>{{"[CUDA memcpy HtoD]", "2"},
                                                                      {"[CUDA memcpy DtoH]", "2"},
                                                                      {"[CUDA memset]", "1"},
                                                                      {"reduce_halves(int*)", "1"},
                                                                      {"cudaMemcpy", "4"},
                                                                      {"cudaLaunchKernel", "2"},
                                                                      {"cudaMalloc", "1"}}) {
    CHECK(log.where("Name", name, "Calls") == Words{calls});
  }
  for (const char* type : {"GPU activities", "API calls"}) {
    double total = 0;
    for (const std::string& share : log.where("Type", type, "Time(%)")) total += std::stod(share);
    CHECK(total == Catch::Approx(100).margin(0.001));
  }
}

TEST_CASE("nvprof: --metrics all and --events all complete", "[live]") {
  const Outcome outcome = nvprof(Gpu::live(), "", {"--csv", "-m", "all", "-e", "all"},
                                 {program("textbook"), "roofline"});
  INFO(outcome.err);
  CHECK(outcome.status == 0);
  CHECK(lines_with(outcome.err, "Device-level").size() == 1);
  CHECK(lines_with(outcome.err, "<INVALID>").empty());
  const CsvLog log(outcome.err);
  CHECK(log.where("Invocations", "1", "Avg").size() > 200);
  CHECK(log.averages("flop_count_dp") == texts({2 * threads}));
}

TEST_CASE("nvprof: one invocation is all that is measured, under application replay too",
          "[live]") {
  const Outcome outcome = nvprof(Gpu::live(), "",
                                 {"--csv", "--replay-mode", "application", "--kernels",
                                  "::small:9000", "-m", "gld_transactions,flop_count_sp_fma"},
                                 {program("launches"), "10000"});
  INFO(outcome.err);
  CHECK(lines_with(outcome.out, "seconds").size() == 1);  // of the first run alone
  CHECK(lines_with(outcome.err, "will be replayed").empty());
  CHECK(CsvLog(outcome.err).averages("gld_transactions") ==
        texts({(1 + 8999 % 97) * 256 * 4 / 32}));
}

TEST_CASE("nvprof: --profile-from-start off waits for cudaProfilerStart", "[live]") {
  const Outcome outcome = nvprof(Gpu::live(), "", {"--csv", "--profile-from-start", "off"},
                                 {program("textbook"), "window"});
  CHECK(CsvLog(outcome.err).where("Type", "GPU activities", "Name") ==
        Words{"void marked<int=2>(unsigned int*)"});
}

TEST_CASE("nvprof: each child process gets its own log", "[live]") {
  const ScratchDir folder;
  const Outcome outcome =
      nvprof(Gpu::live(), "", {"--profile-child-processes", "--log-file", folder.path() / "%p.log"},
             {"sh", "-c", R"("$0" banks & "$0" divergence 3; status=$?; wait; exit $status)",
              program("textbook")});
  CHECK(outcome.status == 3);
  std::multiset<std::size_t> tiles;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder.path())) {
    CHECK(read_file(file).starts_with(fmt::format("=={}== NVPROF", file.stem().string())));
    tiles.insert(lines_with(read_file(file), "read_tile").size());
  }
  CHECK(tiles == std::multiset<std::size_t>{0, 3});
}

TEST_CASE("nvprof: --timeout stops a program that never ends, and reports on it", "[live]") {
  const Outcome outcome =
      nvprof(Gpu::live(), "", {"-t", "5", "--print-gpu-summary"}, {program("endings"), "hang"});
  INFO(outcome.err);
  CHECK(outcome.status == 0);
  CHECK(lines_with(outcome.err, "Execution timeout").size() == 1);
  CHECK(lines_with(outcome.err, "void marked<").size() == 3);
}
