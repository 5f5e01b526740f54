#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;

namespace {

Json by_range(const std::vector<std::string>& command) {
  return counting_blocks(command, {{"mode", "nvtx"}});
}

}  // namespace

GPU_TEST("a range holds the kernels of a thread that it started, and no other thread's") {
  Json request = by_range({program("range_threads")});
  request["metrics"] = {blocks_run, "launch__thread_count", "launch__block_size"};
  const Json rows = gpu.succeed("range_threads", request).rows();
  REQUIRE(rows.size() == 2);
  CHECK(row_named(rows, "step")["values"] ==
        Json{{blocks_run, 3 + 5}, {"launch__thread_count", 8 * 64}, {"launch__block_size", 64}});
  CHECK(row_named(rows, "call")["values"][blocks_run] == 5);
}

GPU_TEST("a range around backward() holds its kernels, whatever else goes on") {
  const Json rows = gpu.succeed("backward", by_range(python(gpu, "torch", "backward.py"))).rows();
  const Json plain = row_named(rows, "plain");
  // Three matrix products, two sums for the biases, and tanh.
  CHECK(plain["launches"] >= 6);
  for (const std::string name : {"annotated", "beside"}) {
    CAPTURE(name);
    CHECK(row_named(rows, name)["launches"] == plain["launches"]);
    CHECK(row_named(rows, name)["values"] == plain["values"]);
  }
}

GPU_TEST("the ranges of Python's package nvtx are seen") {
  python(gpu, "cupy", "");
  const Json rows =
      gpu.succeed("python_ranges", by_range(python(gpu, "nvtx", "python_ranges.py"))).rows();
  CHECK(row_named(rows, "from python")["launches"] == 1);
}
