#include "translator/formulas/presets.hpp"

#include <catch2/catch_approx.hpp>
#include <map>
#include <regex>

#include "tests/translator/shared.hpp"

using namespace counterbook;
using namespace counterbook::translator;
using namespace counterbook::testing;
using Catch::Approx;

namespace {

Names columns_of(const std::string& preset, const std::string& chip) {
  Names names;
  for (const auto& column : find_preset("preset:" + preset)->columns({shared_catalog(), chip})) {
    names.push_back(column.name);
  }
  return names;
}

// A column's value where the metrics that are not given read 0.
double value_of(const std::string& preset, const std::string& chip, const std::string& label,
                std::map<std::string, double> metrics) {
  const auto columns = find_preset("preset:" + preset)->columns({shared_catalog(), chip});
  const auto column = std::ranges::find(columns, label, &Column::name);
  REQUIRE(column != columns.end());
  const auto expression = Expression::parse(column->expression);
  std::vector<double> inputs;
  for (const auto& metric : expression.metrics()) inputs.push_back(metrics[metric]);
  return expression.evaluate(inputs).number.value();
}

}  // namespace

TEST_CASE("a preset lacks a value only on chips without that hardware") {
  const Names integrated{"GA10B", "GB10B", "GB20B", "GB20C"};
  const Names without_tensor_cores{"TU116", "TU117"};
  const Names without_constant_stall{"GB100", "GB102", "GB110", "GB112", "GB10B", "GB202",
                                     "GB203", "GB205", "GB206", "GB207", "GB20B", "GB20C"};
  std::map<std::string, Names> lacking{{"flop_tensor", without_tensor_cores},
                                       {"peak_flop_tensor", without_tensor_cores},
                                       {"op_tensor_integer", {"GV100", "TU116", "TU117"}},
                                       {"peak_bytes_dram", integrated},
                                       {"dram_pct_of_peak", integrated},
                                       {"busy_dram", integrated},
                                       {"dram_bytes", integrated},
                                       {"dram_read", integrated},
                                       {"dram_write", integrated},
                                       {"dram_busy", integrated},
                                       {"stall_constant_memory_dependency", without_constant_stall},
                                       {"stalled_imc_miss", without_constant_stall}};
  // The generations that have each, from NVIDIA's descriptions of its architectures.
  const std::map<std::string, std::regex> only_on{
      {"stalled_gmma", std::regex("GH.*")},
      {"flop_tensor_fp16", std::regex("(?!TU11).*")},
      {"flop_tensor_{fp64,tf32,bf16}", std::regex("(GA|AD|GH|GB).*")},
      {"flop_tensor_fp8", std::regex("(AD|GH|GB).*")},
      {"flop_tensor_fp4", std::regex("GB.*")},
      {"op_tensor_int8", std::regex("(?!GV|TU11).*")},
      {"op_tensor_int4", std::regex("(TU10|GA|AD).*")},
      {"op_tensor_int1", std::regex("(TU10|GA|AD|GH).*")}};
  for (const auto& chip : fully_listed_chips()) {
    for (const auto& [labels, chips] : only_on) {
      if (std::regex_match(chip, chips)) continue;
      for (const auto& label : expand_braces(labels)) {
        lacking[label].push_back(chip);
        lacking["peak_" + label].push_back(chip);
      }
    }
    for (const auto& preset : preset_definitions()) {
      const auto names = columns_of(preset.name, chip);
      CAPTURE(chip, preset.name);
      if (preset.name == "interconnect") {
        CHECK(holds(names, "pcie_total_data_received") != holds(integrated, chip));
        continue;
      }
      for (const auto& value : preset.values) {
        const auto& name = value.formula.name;
        CAPTURE(name);
        CHECK(holds(names, name) == (value.is_column && !holds(lacking[name], chip)));
      }
    }
  }
}

TEST_CASE("CUPTI schedules every preset") {
  for (const std::string chip : {"TU116", "GA10B", "GH100", "GB202"}) {
    for (const auto& preset : shared_translator().presets(chip)) {
      CAPTURE(chip, preset.name);
      CHECK(preset.description.ends_with('.'));
      CHECK((preset.columns.empty() || preset.passes.value() >= 1));
    }
  }
}

TEST_CASE("presets that share a value give it one column") {
  const auto columns = shared_translator().columns(
      "GH100", {"ipc", "PRESET:Occupancy", "preset:divergence", "branch"}, {}, mode("kernel"));
  CHECK(std::ranges::count(columns, "ipc", &Column::name) == 1);
  CHECK(std::ranges::count(columns, "branch", &Column::name) == 1);
  CHECK(columns.at(1).name == "achieved_occupancy");
  CHECK(columns.at(1).input == "PRESET:Occupancy");
}

TEST_CASE("a full queue and a busy pipe are apart among the chip's own stall reasons") {
  const std::map<std::string, double> stalls{
      {"smsp__warps_issue_stalled_mio_throttle.sum", 6},
      {"smsp__warps_issue_stalled_math_pipe_throttle.sum", 1},
      {"smsp__warps_issue_stalled_wait.sum", 3}};
  for (const std::string chip : {"TU116", "GH100", "GB202"}) {
    CAPTURE(chip);
    CHECK(value_of("stalls", chip, "stall_pipe_busy", stalls) == 70);
    CHECK(value_of("stalls", chip, "stalled_mio_throttle", stalls) == 60);
    CHECK(value_of("stalls", chip, "stalled_math_pipe_throttle", stalls) == 10);
  }
}

TEST_CASE("the tensor roof follows a kernel's precisions, and its share of sparse products") {
  const std::string path = "sm__ops_path_tensor_src_";
  const std::string peak = ".sum.peak_sustained_elapsed.per_second";
  std::map<std::string, double> metrics{{path + "fp64" + peak, 10},
                                        {path + "tf32_dst_fp32_sparsity_off" + peak, 80},
                                        {path + "bf16_dst_fp32_sparsity_off" + peak, 160},
                                        {path + "fp16_dst_fp16_sparsity_off" + peak, 160}};
  const auto roof = [&](const std::string& label) {
    return value_of("roofline", "GA100", label, metrics);
  };
  CHECK(roof("peak_flop_tensor") == 160);
  CHECK(roof("peak_flop_tensor_tf32") == 80);

  metrics[path + "fp64.sum"] = 10;
  CHECK(roof("peak_flop_tensor") == 10);

  // A second of dense TF32 and one of sparse, beside the second of FP64.
  metrics[path + "tf32_dst_fp32.sum"] = 80 + 160;
  metrics[path + "tf32_dst_fp32_sparsity_on.sum"] = 160;
  CHECK(roof("peak_flop_tensor_tf32") == Approx(240 / 2.0));
  CHECK(roof("peak_flop_tensor") == Approx(250 / 3.0));
}

// Any other form would have no overall value in a summary.
TEST_CASE("the roofline's counts grow with a kernel's launches, and its peaks do not") {
  for (const auto& chip : fully_listed_chips()) {
    for (const auto& column : find_preset("preset:roofline")->columns({shared_catalog(), chip})) {
      CAPTURE(chip, column.name);
      const auto expression = Expression::parse(column.expression);
      std::vector<double> degrees;
      for (const auto& name : expression.metrics())
        degrees.push_back(name.ends_with(".sum") ? 1 : 0);
      CHECK(expression.degree(degrees) == (column.name.starts_with("peak_") ? 0 : 1));
    }
  }
}
