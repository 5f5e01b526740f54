#include <fmt/format.h>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "results/kernel_names.hpp"
#include "tests/support/nvprof_log.hpp"
#include "tests/support/stored_job.hpp"

using namespace counterbook;
using namespace counterbook::testing;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::Matches;

namespace {

const std::string duration = "gpu__time_duration.sum";

struct TunedJob : StoredJobs {
  Json keys_of(Words flags, const std::string& key) const {
    flags.insert(flags.begin(), {"results", id});
    Json found = Json::array();
    const Json answer = ask(flags);
    for (const Json& row : answer.at("rows")) found.push_back(row.at(key));
    return found;
  }

  std::string id = add({duration}, {{"tuned(float*)", {974e3}, 1},
                                    {"tuned(float*)", {226e3}, 2},
                                    {"lost()", {results::no_value}},
                                    {"void a::big<2>()", {2e6}},
                                    {"tuned(float*)", {212e3}, 4},
                                    {"tuned(float*)", {210e3}, 4}});
};

}  // namespace

TEST_CASE_METHOD(TunedJob, "By shape, a kernel's configurations stay apart") {
  CHECK(keys_of({"--by", "shape"}, "invocations") == Json{1, 1, 1, 1, 2});
  CHECK_THAT(lines_with(run({"results", id, "--by", "shape"}).out, "4x1x1").at(0),
             Matches(" +2 +4x1x1 +422 us  tuned"));
}

TEST_CASE_METHOD(TunedJob, "Any grouping is sorted and cut, with missing values last") {
  CHECK(keys_of({"--sort", duration}, "index") == Json{3, 0, 1, 4, 5, 2});
  CHECK(keys_of({"--sort", duration, "--top", "2"}, "index") == Json{3, 0});
  CHECK(keys_of({"--top", "2"}, "index") == Json{0, 1});
  CHECK(keys_of({"--by", "kernel", "--sort", duration}, "short_name") ==
        Json{"big<2>", "tuned", "lost"});
  CHECK(
      lines_with(run({"results", id, "--sort", duration, "--top", "1", "--csv"}).out, "").size() ==
      2);
  CHECK_THAT(run({"results", id, "--sort", "time"}).err, ContainsSubstring("It has " + duration));
}

TEST_CASE_METHOD(TunedJob, "Sorted pages follow each other, and end at the top") {
  for (const std::string by : {"launch", "shape"}) {
    Words flags{"results", id, "--by", by, "--sort", duration, "--top", "4"};
    const Json whole = ask(flags)["rows"];
    flags.insert(flags.end(), {"--limit", "3"});
    Json first = ask(flags);
    flags.insert(flags.end(), {"--after", first.at("next")});
    const Json second = ask(flags);
    CHECK(second["next"].is_null());
    first["rows"].push_back(second["rows"].at(0));
    CHECK(first["rows"] == whole);
  }
}

TEST_CASE_METHOD(StoredJobs, "A wide table fits the terminal, with a row for each kernel") {
  Words inputs;
  for (int i = 0; i < 8; ++i)
    inputs.push_back(fmt::format("l1tex__t_sectors_pipe_lsu_op_{}.sum", i));
  std::vector<StoredLaunch> launches;
  launches.reserve(30);
  for (int i = 0; i < 30; ++i) {
    launches.push_back({fmt::format("void at::native::k{}<float>(int, float const*)", i),
                        std::vector<double>(8, 1000 + i)});
  }
  const std::string table =
      run({"results", add(inputs, launches), "--by", "kernel"}, {.env = {{"COLUMNS", "80"}}}).out;
  for (const std::string& line : lines_with(table, "")) CHECK(line.size() <= 80);
  const Words rows = lines_with(table, "k7<float>");
  REQUIRE(rows.size() == 2);
  CHECK(std::ranges::count(rows[0] + rows[1], '7') == 8 + 2);
}

TEST_CASE("A short name is what people call the kernel") {
  using results::short_name;
  CHECK(short_name("saxpy(int, float, float const*, float*)") == "saxpy");
  CHECK(short_name("void (anonymous namespace)::sum<float, 256>(float (*)(int))") ==
        "sum<float, 256>");
  CHECK(short_name("nvjet_tst_128x256_64x4_2x1_v_bz_coopA_TNN") ==
        "nvjet_tst_128x256_64x4_2x1_v_bz_coopA_TNN");
  CHECK(short_name("void at::native::vectorized_elementwise_kernel<4, at::native::AUnaryFunctor<"
                   "float, float, float, at::native::binary_internal::MulFunctor<float> >, "
                   "std::array<char*, 2ul> >(int, at::native::AUnaryFunctor<float>)") ==
        "vectorized_elementwise_kernel<MulFunctor>");
}

TEST_CASE("Ranges that differ only in a running number are gathered") {
  for (const auto& [range, gathered] : std::map<std::string, std::string>{
           {"aten::mm, seq = 12, op_id = 99", "aten::mm"},
           {"MmBackward0, stashed seq = 4, op_id = 7, sizes = [[8, 8]]", "MmBackward0"},
           {"epoch 3 step_12", "epoch N step_N"},
           {"step_1_2_3", "step_N_N_N"},
           {"ProfilerStep#41", "ProfilerStep#N"},
           {"conv_2d fc1", "conv_2d fc1"}}) {
    CHECK(counterbook::results::without_running_numbers(range) == gathered);
  }
}
