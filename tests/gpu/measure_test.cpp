#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::WithinRel;

TEST_CASE("measure: blocks of a running PyTorch, an older graph, several passes and other threads",
          "[live]") {
  const DataDir folder;
  const std::string path = counterbook_path().parent_path().string() + ':' + std::getenv("PATH");
  const Outcome outcome = run(python(Gpu::live(), "torch", "blocks.py"),
                              {.env = {{"PYTHONPATH", source_dir() / "python"},
                                       {"PATH", path},
                                       {"COUNTERBOOK_DATA_DIR", folder.path()}}});
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);
  const Json found = Json::parse(outcome.out);
  REQUIRE(found["reads"].size() == 28);
  for (const double bytes : found["reads"]) CHECK_THAT(bytes, WithinRel(1 << 30, 0.05));
  // One addition for each element, which the compiler may make a multiply-add.
  CHECK((found["flops"] == 1 << 28 || found["flops"] == 1 << 29));
  CHECK(found["computed"] == Json{7, 14});
  REQUIRE(found["counted"].size() == 2);
  for (const Json& thread : found["counted"]) {
    CHECK(thread[0] > 0);
    CHECK(thread[0] == thread[1]);  // on the GPU, and on the host
  }
  CHECK(found["refusal"] == "cupti_in_use");
}
