// Real programs compute the same in every mode as without a profiler.
#include <regex>

#include "tests/gpu/marked_kernels.hpp"

using namespace counterbook;
using namespace counterbook::testing;

namespace {

const std::string instructions = "smsp__inst_executed.sum";
const std::string tensor_instructions = "sm__inst_executed_pipe_tensor.sum";

// These poll barriers in a loop, so they execute another number of instructions each time.
bool polls(const Json& row) {
  static const std::regex names("nvjet|sm90|cudnn");
  return std::regex_search(row["name"].get<std::string>(), names);
}

void check_counts(const Json& rows, const std::vector<std::map<std::string, double>>& expected) {
  REQUIRE(rows.size() == expected.size());
  for (std::size_t launch = 0; launch < rows.size(); ++launch) {
    const Json& row = rows[launch];
    CAPTURE(launch, row["name"]);
    for (const auto& [metric, count] : expected[launch]) {
      if (!row["values"].contains(metric) || (metric == instructions && polls(row))) continue;
      CHECK(row["values"][metric] == count);
    }
  }
}

// A program, with what it prints and what ncu counts, which are found once for all the sections.
class RealProgram {
 public:
  explicit RealProgram(std::vector<std::string> command)
      : command_(std::move(command)), bare_(run(command_)) {}

  Profile check_output(Json request) const {
    INFO(bare_.err);
    REQUIRE(bare_.status == 0);
    request.update({{"command", command_}, {"timeout_s", 120}});
    if (request["mode"] != "sample") request["profile_from_start"] = false;
    Profile profile = Gpu::live().run("", request);
    CHECK(profile.job["stdout"] == bare_.out);
    CHECK(profile.job["exit_code"] == 0);
    return profile;
  }

  Json rows_of(const Json& request) const {
    const Profile profile = check_output(request);
    INFO(profile.job.dump());
    REQUIRE(profile.job["state"] == "succeeded");
    return profile.rows(request["mode"] == "source" ? "by=launch" : "limit=10000");
  }

  const std::vector<std::map<std::string, double>>& launches() {
    std::vector<std::string> for_ncu{"--profile-from-start=off"};
    for_ncu.insert(for_ncu.end(), command_.begin(), command_.end());
    if (by_ncu_.empty())
      by_ncu_ = ncu_values({instructions, tensor_instructions, blocks_run}, for_ncu);
    return by_ncu_;
  }

  void check_total(const std::string& mode, const std::string& count) {
    double total = 0;
    for (const auto& launch : launches()) total += launch.at(count);
    CHECK(rows_of({{"mode", mode}, {"metrics", {count}}}).at(0)["values"][count] == total);
  }

  void check_kernels(const Json& request) {
    const auto is_kernel = [](const Json& row) { return row.value("kind", "kernel") == "kernel"; };
    CHECK(std::ranges::count_if(rows_of(request), is_kernel) == std::ssize(launches()));
  }

 private:
  std::vector<std::string> command_;
  Outcome bare_;
  std::vector<std::map<std::string, double>> by_ncu_;
};

void check_in_every_mode(RealProgram& real) {
  SECTION("kernel") {
    check_counts(real.rows_of({{"mode", "kernel"}, {"metrics", {instructions}}}), real.launches());
  }
  SECTION("replay") {
    const Json metrics{instructions, tensor_instructions, blocks_run, "flop_count_sp"};
    check_counts(real.rows_of({{"mode", "kernel"}, {"metrics", metrics}}), real.launches());
  }
  SECTION("nvtx") { real.check_total("nvtx", blocks_run); }
  SECTION("trace") { real.check_kernels({{"mode", "trace"}}); }
  SECTION("source") {
    const Json rows = real.rows_of({{"mode", "source"}, {"metrics", {"inst_executed"}}});
    CHECK(numbers(rows, "inst_executed").size() == real.launches().size());
  }
  SECTION("sm") { CHECK(!real.rows_of({{"mode", "sm"}}).empty()); }
  SECTION("sample") {
    CHECK(
        !real.rows_of(
                 {{"mode", "sample"}, {"metrics", {"dram__bytes_read.sum"}}, {"interval_ms", 100}})
             .empty());
  }
  SECTION("survey") { real.check_kernels({{"mode", "survey"}}); }
  SECTION("isolate") { real.check_kernels({{"mode", "survey"}, {"isolate", true}}); }
  // Not blocks: a range also has those of the kernels with which the driver copies.
  SECTION("range") { real.check_total("range", tensor_instructions); }
  // These programs repeat too little for values.
  SECTION("rotate") {
    real.check_output(
        {{"mode", "kernel"}, {"metrics", {instructions, "flop_count_sp"}}, {"replay", "rotate"}});
  }
  SECTION("stalls") { CHECK(!real.rows_of({{"mode", "stalls"}, {"period_log2", 9}}).empty()); }
}

}  // namespace

TEST_CASE("a transformer, eager, as a graph and compiled, a training step and Triton", "[live]") {
  static RealProgram real(python(Gpu::live(), "triton", "transformer.py"));
  check_in_every_mode(real);
}

TEST_CASE("JAX and CuPy", "[live]") {
  python(Gpu::live(), "cupy", "");
  static RealProgram real(python(Gpu::live(), "jax", "jax_and_cupy.py"));
  check_in_every_mode(real);
}
