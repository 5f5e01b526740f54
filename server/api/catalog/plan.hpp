#pragma once

#include "catalog/pass_plan.hpp"
#include "profiler/mode.hpp"
#include "server/api/catalog/metrics.hpp"
#include "server/api/names/resolve.hpp"
#include "translator/mode_traits.hpp"

namespace counterbook {

namespace api {

struct PassPlan : catalog::PassPlan {
  std::string chip;
  translator::ModeTraits mode;
  std::vector<translator::Resolution> left_out;
  std::vector<profiler::Cost> costs;

  std::string note() const;
};

Operation<PassPlan> plan();

}  // namespace api

template <>
struct Fields<catalog::PassGroup> {
  static constexpr auto title = "PassGroup";
  static void list(auto& field, const catalog::PassGroup& group) {
    field("metrics", group.metrics);
    field("passes", group.passes, "More than 1 for a metric that needs them alone.");
    field("scope", group.scope);
  }
};

template <>
struct Fields<catalog::CostliestMetric> {
  static constexpr auto title = "CostliestMetric";
  static void list(auto& field, const catalog::CostliestMetric& costliest) {
    field("metric", costliest.metric);
    field("name", costliest.name, "That of the list which needs it.");
    field("passes", costliest.passes, "Alone.");
    field("passes_saved", costliest.passes_saved, "By leaving it out of the set.");
  }
};

template <>
struct Fields<profiler::Cost> {
  static constexpr auto title = "Cost";
  static void list(auto& field, const profiler::Cost& cost) {
    field("flags", cost.flags, "What asks `counterbook profile` for this way.");
    field("ms_per_launch", cost.ms_per_launch, "What it adds to a launch, roughly, on an H100.");
    field("note", cost.note);
  }
};

template <>
struct Fields<api::PassPlan> {
  static constexpr auto title = "Plan";
  static void list(auto& field, const api::PassPlan& plan) {
    field("chip", plan.chip);
    field("mode", api::ModeName{plan.mode.name});
    field("metrics", plan.metrics, "The Perfworks names to collect, each once.");
    field("passes", plan.passes, "For all of them together.");
    field("runs", plan.runs, "2 where device-level metrics are mixed with others.");
    field("groups", plan.groups, "Those of one pass first.");
    field("costliest", plan.costliest, "Null where no metric stands out.");
    field("note", or_null(plan.note()), "Why the groups' passes do not add up to `passes`.");
    field("costs", plan.costs, "The ways to collect the set.");
    field("left_out", plan.left_out, "Names that CUPTI lists and will not schedule.");
    field("raw_counters", plan.raw_counters);
  }
};

}  // namespace counterbook
