#include "profiler/worker/rows/launch_values.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "profiler/worker/rows/occupancy.hpp"
#include "results/columns/input_rule.hpp"
#include "results/store/row_store.hpp"

namespace counterbook::profiler {

namespace {

using Values = std::map<std::string, double>;

constexpr std::string_view launch_prefix = "launch__";
constexpr double registers_per_grant = 8;  // for each thread of a warp

double value_in(const Values& values, const std::string& name) {
  const auto found = values.find(name);
  return found != values.end() && std::isfinite(found->second) ? found->second : results::no_value;
}

double rounded_up(double value, double unit) { return std::ceil(value / unit) * unit; }

double add_shape(Values& values, const std::string& name, const wire::Dimensions& shape) {
  double size = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    size *= values[name + "_dim_" + "xyz"[axis]] = static_cast<double>(shape.at(axis));
  }
  return values[name + "_size"] = size;
}

// By name without the prefix. The limits are in blocks for each SM.
Values launch_values(const Device& device, const wire::Kernel& kernel, const wire::Launch& launch) {
  const auto attribute = [&](const std::string& name) {
    const double value = value_in(device.attributes, "device__attribute_" + name);
    return std::isfinite(value) ? value : results::not_collected;
  };
  Values values{
      {"context_id", launch.context},
      {"stream_id", launch.stream},
      {"device_id", device.index},
      {"sm_count", launch.green_sms > 0 ? launch.green_sms : attribute("multiprocessor_count")}};
  values["uses_green_context"] = launch.green_sms > 0 ? 1 : 0;
  values["uses_mps"] = attribute("mps_enabled");
  values["tpc_count"] = values["sm_count"] / 2;
  if (launch.green_sms == 0) values["tpc_enabled"] = values["tpc_count"];
  if (kernel.is_graph) return values;
  values.insert(launch.facts.begin(), launch.facts.end());
  values["uses_cdp"] = kernel.launches_children ? 1 : 0;
  values.insert({{"registers_per_thread", std::max(kernel.registers, fewest_registers)},
                 {"shared_mem_per_block_static", kernel.static_shared},
                 {"shared_mem_per_block_dynamic", launch.dynamic_shared},
                 {"shared_mem_per_block_driver", attribute("reserved_shared_memory_per_block")}});
  const double blocks = add_shape(values, "grid", launch.grid);
  const double threads = add_shape(values, "block", launch.block);
  add_shape(values, "cluster", launch.cluster);
  values["thread_count"] = blocks * threads;

  const double warp_size = attribute("warp_size");
  const double warps = std::ceil(threads / warp_size);
  const double registers = rounded_up(values["registers_per_thread"], registers_per_grant);
  values["registers_per_thread_allocated"] = registers * warps * warp_size / threads;
  values["shared_mem_per_block"] = values["shared_mem_per_block_static"] +
                                   values["shared_mem_per_block_dynamic"] +
                                   values["shared_mem_per_block_driver"];

  if (const auto occupancy = occupancy_of(device, kernel, launch)) {
    values["shared_mem_per_block_allocated"] = occupancy->shared_bytes_allocated;
    values["occupancy_limit_blocks"] = occupancy->by_blocks;
    values["occupancy_limit_warps"] = occupancy->by_warps;
    values["occupancy_limit_registers"] = occupancy->by_registers;
    values["occupancy_limit_shared_mem"] = occupancy->by_shared_memory;
    values["waves_per_multiprocessor"] = blocks / (occupancy->resident * values["sm_count"]);
    values["resident_blocks"] = occupancy->resident;
    values["shared_mem_config_size"] = occupancy->shared_bytes_of_sm;
    if (values.contains("barrier_count"))
      values["occupancy_limit_barriers"] = occupancy->by_barriers;
    if (values.contains("cluster_max_active")) {
      const double per_sm =
          values["cluster_max_active"] * values["cluster_size"] / values["sm_count"];
      values["occupancy_cluster_pct"] = 100 * per_sm / occupancy->resident;
      values["occupancy_cluster_gpu_pct"] =
          100 * per_sm * warps / attribute("max_warps_per_multiprocessor");
    }
  }
  return values;
}

}  // namespace

bool needs_launch_facts(const std::string& input) {
  static const RE2 names(
      R"(launch__(stack_size|persisting_l2_cache_size|shared_mem_config_size|occupancy_limit_shared_mem|func_cache_config|\w*barrier\w*|cluster_(max|sched)\w+|occupancy_cluster\w+))");
  return RE2::FullMatch(input, names);
}

LaunchValues::LaunchValues(const JobPlan& plan) : plan_(plan) {
  for (const std::string& name : plan.inputs) {
    if (name.starts_with(launch_prefix)) launch_inputs_.push_back(of_device_.size());
    of_device_.push_back(name.starts_with("device__attribute_")
                             ? value_in(plan.device.attributes, name)
                             : results::not_collected);
  }
}

std::vector<double> LaunchValues::of_launch(const wire::Kernel& kernel,
                                            const wire::Launch& launch) const {
  std::vector<double> inputs = of_device_;
  if (launch_inputs_.empty()) return inputs;
  const Values values = launch_values(plan_.device, kernel, launch);
  for (const std::size_t input : launch_inputs_) {
    inputs[input] = value_in(values, plan_.inputs[input].substr(launch_prefix.size()));
  }
  return inputs;
}

void LaunchValues::add_launch(std::vector<double>& inputs, const wire::Kernel& kernel,
                              const wire::Launch& launch) const {
  const std::vector<double> own = of_launch(kernel, launch);
  for (const std::size_t input : launch_inputs_) {
    double& total = inputs.at(input);
    if (std::isnan(total)) {
      total = own[input];
    } else if (results::rule_for(plan_.inputs[input]).kind == results::InputRule::Kind::count) {
      total += own[input];
    } else if (total != own[input]) {
      total = results::no_value;
    }
  }
}

}  // namespace counterbook::profiler
