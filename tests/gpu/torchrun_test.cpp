#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;

namespace {

Json products_under_torchrun(int ranks, const std::vector<std::string>& options,
                             const char* by = "rank") {
  const DataDir folder;
  std::vector<std::string> command{"python3",
                                   "-m",
                                   "torch.distributed.run",
                                   "--master-addr=127.0.0.1",
                                   fmt::format("--nproc-per-node={}", ranks),
                                   "--no-python",
                                   counterbook_path(),
                                   "profile",
                                   "--data-dir",
                                   folder.path(),
                                   "-o",
                                   folder.path() / "%q{RANK}.txt"};
  command.insert(command.end(), options.begin(), options.end());
  command.emplace_back("--");
  std::ranges::copy(python(Gpu::live(), "torch", "all_reduce.py"), std::back_inserter(command));
  const Outcome outcome = Process(command).wait(std::chrono::seconds(100));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(outcome.out == (ranks == 1 ? "1 512\n" : "3 512\n3 512\n"));
  const char* job = ranks > 1 ? "group:1" : "1";
  return Json::parse(run_counterbook({"results", job, "--json", "--by", by}, folder.path()).out)
      .at("rows");
}

}  // namespace

TEST_CASE("torchrun: ranks that share a GPU take turns, and read as one job", "[live]") {
  const Json ranks = products_under_torchrun(2, {"-m", blocks_run, "--kernels", "gemm"});
  INFO(ranks.dump());
  REQUIRE(ranks.size() == 2);
  // cuBLAS may make a product with several kernels.
  CHECK(ranks[0]["invocations"].get<int>() % 6 == 0);
  CHECK(ranks[1]["invocations"] == 2 * ranks[0]["invocations"].get<int>());
  CHECK(ranks[1]["values"][blocks_run]["overall"] ==
        2 * ranks[0]["values"][blocks_run]["overall"].get<double>());
}

TEST_CASE("torchrun: a survey times every rank that shares a GPU", "[live]") {
  std::array<int, 2> timed{};
  for (const Json& row : products_under_torchrun(2, {"--kernels", "gemm"}, "launch")) {
    if (row["kind"] == "kernel" && row["values"]["duration"] > 0) ++timed.at(row["rank"]);
  }
  CHECK(timed[0] >= 6);
  CHECK(timed[1] == 2 * timed[0]);
}

TEST_CASE("torchrun: a rank under NCCL is surveyed", "[live]") {
  const Json ranks = products_under_torchrun(1, {"--kernels", "gemm"});
  INFO(ranks.dump());
  CHECK(ranks.at(0)["values"]["instructions"]["overall"] > 6 * 512 * 512 * 512 / 32);
}
