#include <fmt/format.h>
#include <catch2/catch_approx.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>

#include "profiler/modes/kernel/hidden_inputs.hpp"
#include "results/cautions.hpp"
#include "results/columns/summariser.hpp"
#include "tests/catalog/shared_catalog.hpp"

using namespace counterbook;
using namespace counterbook::profiler;
using namespace counterbook::results;
using namespace counterbook::testing;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

using Launches = std::vector<std::vector<double>>;

const std::string duration = "gpu__time_duration.sum";
const std::string bytes = "dram__bytes.sum";
const std::string rate = "dram__bytes.sum.per_second";

// Each launch has a value for each of the inputs.
Cell summary_of(const std::string& expression, const Names& inputs, const Launches& launches) {
  const JobColumns job{.columns = {{.expression = expression}}, .inputs = inputs, .is_final = true};
  Summariser summariser(job);
  for (const auto& values : launches) summariser.add(0, {.inputs = values});
  return summariser.cells_of(0).at(0);
}

double exact_overall(const std::string& expression, const Names& inputs, const Launches& launches) {
  const Cell cell = summary_of(expression, inputs, launches);
  CAPTURE(expression, cell.value.reason);
  REQUIRE(cell.value.number);
  CHECK(cell.cautions.empty());
  return *cell.value.number;
}

Names hidden_inputs_for(const Names& metrics) {
  const int passes = shared_catalog().passes("GH100", metrics);
  JobPlan plan{.device = {.chip = "GH100"},
               .inputs = metrics,
               .collections = {{.metrics = metrics, .passes = passes}}};
  add_hidden_inputs(plan, shared_catalog(), catalog::List::range);
  CHECK(plan.collections[0].metrics == plan.inputs);
  CHECK(shared_catalog().passes("GH100", plan.inputs) == passes);
  return {plan.inputs.begin() + std::ssize(metrics), plan.inputs.end()};
}

bool applies(Caution caution, const std::string& expression) {
  return cautions_that_apply({.expression = expression}).contains(caution);
}

}  // namespace

TEST_CASE("A rate over several launches is their total over their total time") {
  // 1 ms at 2,000 GB/s, and 99 times 10 us at 100 GB/s.
  Launches launches(99, {100e9, 1e4, 1e6});
  launches.push_back({2000e9, 1e6, 2e9});
  const Approx right((2e9 + 99e6) / 1.99e-3);

  const Cell cell = summary_of(rate, {rate, duration, bytes}, launches);
  CHECK(cell.value.number.value() == right);
  CHECK(cell.summary->avg == Approx(119e9));
  CHECK_FALSE(cell.summary->sum);
  CHECK(exact_overall("1e9 * " + bytes + " / " + duration, {rate, duration, bytes}, launches) ==
        right);
  // The count and its rate tell the time too.
  CHECK(exact_overall(rate, {rate, "other__count.sum", bytes}, launches) == right);
}

TEST_CASE("Counts add up, however they are written") {
  const Names inputs{rate, duration, bytes, "launch__grid_size", "launch__block_size"};
  const Launches launches{{3e9, 10, 30, 2, 32}, {1e9, 5, 5, 3, 64}};
  for (const auto& [expression, total] :
       std::map<std::string, double>{{bytes, 35},
                                     {fmt::format("{} * {} / 1e9", rate, duration), 35},
                                     {fmt::format("max(0, {} - 2 * {})", bytes, duration), 10},
                                     {"launch__grid_size * launch__block_size", 2 * 32 + 3 * 64}}) {
    CHECK(exact_overall(expression, inputs, launches) == total);
    CHECK(summary_of(expression, inputs, launches).summary->sum == total);
  }
}

TEST_CASE("A ratio is weighted by what it divides by") {
  const std::string hits = "lts__t_sector_hit_rate.pct";
  CHECK(exact_overall(hits, {hits, "lts__t_sectors.sum"}, {{100, 10}, {0, 0}, {20, 90}}) == 28);

  // 320 bytes in 10 sectors, and 160 in 40.
  const std::string used = "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct";
  CHECK(exact_overall(used, {used, "smsp__sass_data_bytes_mem_global_op_ld.sum"},
                      {{100, 320}, {0, 0}, {12.5, 160}}) == Approx(100.0 * 480 / (50 * 32)));

  // The level of 25%, which is not the mean of the levels 10 and 0.
  const std::string busy = "sm__inst_executed.avg.pct_of_peak_sustained_active";
  CHECK(exact_overall("level(" + busy + ")", {busy, "sm__cycles_active.avg"}, {{100, 1}, {0, 3}}) ==
        3);

  // The mean SM took 100 cycles, then 300.
  CHECK(exact_overall("imbalance", {"cycles", "imbalance"}, {{200, 2}, {300, 1}}) == 1.25);
}

TEST_CASE(
    "A launch that divides by zero still counts in the totals, and one not measured does not") {
  const Cell cell =
      summary_of(bytes + " / sm__ops.sum", {bytes, "sm__ops.sum"},
                 {{10, 5}, {30, 0}, {not_collected, not_collected}, {1000, no_value}});
  CHECK(cell.value.number == 8);
  CHECK(cell.summary->count == 1);
}

TEST_CASE("A number over the duration is taken as each launch's work") {
  CHECK(exact_overall("1200 / " + duration, {duration}, {{1}, {5}}) == 2400.0 / 6);
}

TEST_CASE("Where the stored values allow no right total, there is none, with the reason") {
  const auto reason = [](const std::string& expression, const Names& inputs,
                         const Launches& launches) {
    const Cell cell = summary_of(expression, inputs, launches);
    CHECK_FALSE(cell.value.number);
    CHECK_FALSE(cell.summary.value().sum);
    return cell.value.reason;
  };
  const std::string block = "launch__block_size";
  CHECK_THAT(reason(rate, {rate}, {{1}, {2}}), ContainsSubstring("weighted by " + duration));
  CHECK_THAT(reason(rate, {rate, duration}, {{1, 1}, {2, no_value}}), ContainsSubstring(duration));
  CHECK_THAT(reason("x__new.ratio", {"x__new.ratio"}, {{1}, {2}}), ContainsSubstring("not known"));
  CHECK_THAT(reason(block, {block}, {{32}, {64}}), ContainsSubstring("differs"));
  CHECK_THAT(reason(bytes + " + 1", {bytes}, {{1}, {2}}), ContainsSubstring("neither"));

  // Launches that agree need no weight.
  CHECK(exact_overall(rate, {rate}, {{7}, {7}}) == 7);
  CHECK(exact_overall(block, {block}, {{32}, {32}}) == 32);
  CHECK(exact_overall(bytes + " + 1", {bytes}, {{1}}) == 2);
}

TEST_CASE("An overall value that is only near says so") {
  const auto check = [](const Names& inputs, double overall, const char* words) {
    const Cell cell = summary_of(inputs[0], inputs, {{80, 1}, {40, 3}});
    CHECK(cell.value.number == overall);
    REQUIRE(cell.cautions.size() == 1);
    CHECK_THAT(std::string(cell.cautions[0]), ContainsSubstring(words));
  };
  check({"sm__cycles_active.avg.pct_of_peak_sustained_elapsed", duration}, 50, "another clock");
  check({"sm__throughput.avg.pct_of_peak_sustained_elapsed", "sm__cycles_elapsed.avg"}, 50,
        "upper bound");
  check({"sm__cycles_active.max", duration}, 120, "highest instance");
}

TEST_CASE("A job collects the weights that it lacks, in no more passes") {
  CHECK(hidden_inputs_for({bytes}).empty());
  CHECK(hidden_inputs_for({rate, duration}).empty());
  CHECK(hidden_inputs_for({rate, "lts__t_sectors.sum.per_second"}) == Names{duration});
  CHECK(hidden_inputs_for({"lts__t_sector_hit_rate.pct"}) == Names{"lts__t_sectors.sum"});
  CHECK(hidden_inputs_for({"sm__inst_executed.avg.per_cycle_active"}) ==
        Names{"sm__cycles_active.avg"});
  CHECK(hidden_inputs_for({"pcie__read_bytes.sum.per_second"}) == Names{"pcie__read_bytes.sum"});
  CHECK(hidden_inputs_for({"gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"}).size() == 1);
}

TEST_CASE("On every chip, a ratio's denominator is made of the ratio's own raw counters") {
  catalog::Catalog& catalog = shared_catalog();
  for (const std::string& chip : catalog.chip_names()) {
    const auto raw_counters = [&](const std::string& name) {
      std::set<std::string> ids;
      for (const auto& counter : catalog.raw_counters(chip, name)) ids.insert(counter.id);
      return ids;
    };
    Names ratios;
    Names unweighted;
    for (const std::string_view base : catalog.base_names(chip)) {
      const std::string ratio = std::string(base) + ".ratio";
      // The names with a prefix, as "LTS.TriageCompute.", have no rule.
      if (base.find('.') != base.npos || !catalog.can_collect(chip, ratio, List::range)) continue;
      ratios.push_back(ratio);
      const auto weights = rule_for(ratio).weights;
      const std::string denominator =
          weights.empty() ? "" : translator::Expression::parse(weights[0].expression).metrics()[0];
      if (!catalog.can_collect(chip, denominator, List::range)) {
        unweighted.push_back(ratio);
        continue;
      }
      CAPTURE(chip, ratio, denominator);
      CHECK(std::ranges::includes(raw_counters(ratio), raw_counters(denominator)));
    }
    CAPTURE(chip, ratios.size(), unweighted);
    CHECK(unweighted.size() * 10 <= ratios.size());
  }
}

TEST_CASE("A caution goes to the columns that it can affect") {
  const std::string instructions = "smsp__inst_executed.sum";
  const std::string active = "sm__cycles_active.avg.pct_of_peak_sustained_elapsed";
  for (const std::string& moved :
       Names{duration, bytes, active, instructions + ".per_second",
             instructions + " / sm__cycles_active.sum", "l1tex__t_sector_hit_rate.pct",
             "l1tex__t_sectors_lookup_miss.sum", "smsp__warps_issue_stalled_branch_resolving.sum",
             "smsp__average_warp_latency_per_inst_executed.ratio"}) {
    CAPTURE(moved);
    CHECK(applies(Caution::cold_caches, moved));
  }
  for (const std::string& fixed :
       Names{instructions, "launch__grid_size", "l1tex__t_requests.sum",
             "smsp__sass_average_branch_targets_threads_uniform.pct",
             "smsp__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained"}) {
    CAPTURE(fixed);
    CHECK_FALSE(applies(Caution::cold_caches, fixed));
  }

  CHECK(applies(Caution::green_context, active));
  CHECK(applies(Caution::green_context, "sm__inst_executed.avg"));
  CHECK_FALSE(applies(Caution::green_context, instructions + " / " + duration));
  for (const Caution caution : {Caution::child_kernels, Caution::whole_graph}) {
    CHECK(applies(caution, instructions));
    CHECK_FALSE(applies(caution, "launch__grid_size / device__attribute_multiprocessor_count"));
  }
}
