#include "profiler/job_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/version.hpp"
#include "catalog/toolkit.hpp"
#include "profiler/mode.hpp"
#include "translator/expression.hpp"
#include "translator/translator.hpp"

namespace counterbook::profiler {

namespace {

Problem missing_device(const Machine& machine, int index) {
  if (machine.devices.empty() && !machine.problems.empty()) return machine.problems.front();
  return {"no_such_device",
          fmt::format("There is no GPU {}: the program would see {}, numbered from 0.", index,
                      machine.devices.size()),
          "Choose one from 'counterbook devices'. CUDA_VISIBLE_DEVICES renumbers them."};
}

void choose_device(JobPlan& plan, const Machine& machine) {
  const auto device = std::ranges::find(machine.devices, plan.device.index, &Device::index);
  if (device == machine.devices.end()) {
    plan.obstacle = missing_device(machine, plan.device.index);
    return;
  }
  plan.device = *device;
  if (!machine.problems.empty()) {
    plan.obstacle = machine.problems.front();
  } else if (mode_named(plan.mode).needs_counters && !device->ready && !device->problems.empty()) {
    plan.obstacle = device->problems.front();
  }
}

void mark_estimates(std::vector<translator::Column>& columns) {
  for (auto& column : columns) {
    const auto has = [&](const char* name) {
      return column.expression.find(name) != std::string::npos;
    };
    if (!has("launch__occupancy_limit_shared_mem") && !has("launch__shared_mem_config_size"))
      continue;
    column.status = "approximate";
    column.note = "The driver's split of the SM's memory between shared and L1 is estimated.";
  }
}

std::vector<std::string> inputs_of(const std::vector<translator::Column>& columns) {
  std::set<std::string> names;
  for (const auto& column : columns) {
    const auto expression = translator::Expression::parse(column.expression);
    names.insert(expression.metrics().begin(), expression.metrics().end());
  }
  return {names.begin(), names.end()};
}

}  // namespace

int JobPlan::passes() const {
  int total = 0;
  for (const Collection& collection : collections) total += collection.passes;
  return total;
}

JobPlan make_plan(const JobRequest& request, const Machine& machine,
                  translator::Translator& translator) {
  const Words names = request.get(options::metrics);
  const Expressions expressions = request.get(options::expressions);
  JobPlan plan{.mode = std::string(mode_of(request).name()),
               .device = {.index = request.get(options::device)},
               .version = std::string(version())};
  choose_device(plan, machine);
  if (plan.obstacle) {
    translator.check_on_any_chip(names, expressions);
    return plan;
  }

  if (request.get(options::mode).empty() && !names.empty()) {
    plan.mode = translator.default_mode(plan.device.chip, names).name;
    check_request(JobRequest(request).set(options::mode, plan.mode));
  }
  const Mode& mode = mode_named(plan.mode);
  plan.cupti_path = catalog::cupti_path();
  if (!names.empty() || !expressions.empty()) {
    plan.columns = translator.columns(plan.device.chip, names, expressions, mode.traits);
  }
  mark_estimates(plan.columns);
  if (mode.add_columns != nullptr) mode.add_columns(plan, translator);
  plan.inputs = inputs_of(plan.columns);
  if (mode.missing_tool != nullptr) plan.obstacle = mode.missing_tool();
  if (mode.add_collections != nullptr) mode.add_collections(plan, request, translator.catalog());
  return plan;
}

void choose_gpu_of_rank(JobRequest& request, const Rank& rank, const Machine& machine) {
  if (request.given().contains(options::device.name) || machine.devices.empty()) return;
  request.set(options::device, rank.on_its_host % static_cast<int>(machine.devices.size()));
}

JobPlan make_plan_without_repeats(JobRequest& request, const Machine& machine,
                                  translator::Translator& translator) {
  JobPlan plan = make_plan(request, machine, translator);
  if (plan.replay == "none" || request.get(options::replay) != Replay::automatic) return plan;
  if (plan.replay == "rotate") return plan;
  request.set(options::replay, Replay::rotate);
  check_request(request);
  return make_plan(request, machine, translator);
}

}  // namespace counterbook::profiler
