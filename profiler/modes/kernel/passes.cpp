#include "profiler/modes/kernel/passes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "profiler/modes/kernel/hidden_inputs.hpp"
#include "profiler/modes/kernel/witnesses.hpp"
#include "translator/translator.hpp"

namespace counterbook::profiler {

namespace {

std::string as_list(const std::vector<std::string>& names) {
  return fmt::to_string(fmt::join(names, ","));
}

// Software counters never share a pass with the hardware's. So under application replay they get
// runs of their own, and where that leaves one pass, no image has to be carried between runs.
std::vector<Collection> collections_for(Replay replay, const JobPlan& plan,
                                        catalog::Catalog& catalog) {
  Collection of_context;
  Collection by_software;
  Collection of_device{.device_level = true};
  for (const auto& name : translator::counters_in(plan.columns)) {
    const auto base = catalog.split(plan.device.chip, name).value().base;
    const auto metric = catalog.find(plan.device.chip, base);
    if (metric->scope == catalog::Scope::device) {
      of_device.metrics.push_back(name);
    } else if (replay == Replay::application &&
               metric->collection_method == catalog::CollectionMethod::software) {
      by_software.metrics.push_back(name);
    } else {
      of_context.metrics.push_back(name);
    }
  }
  std::vector collections{of_context, by_software, of_device};
  std::erase_if(collections, [](const Collection& each) { return each.metrics.empty(); });
  for (Collection& each : collections) each.passes = catalog.passes(plan.device.chip, each.metrics);
  return collections;
}

std::string replay_for(Replay replay, const JobPlan& plan, catalog::Catalog& catalog) {
  if (replay == Replay::rotate && !plan.collections.empty()) {
    if (!plan.collections.back().device_level) return "rotate";
    throw Error(Error::Kind::unmet, "cannot_rotate",
                fmt::format("Rotation tells launches apart by their instructions, which cannot be "
                            "counted beside device-level metrics. Run a job without it for {}.",
                            as_list(plan.collections.back().metrics)));
  }
  if (plan.passes() <= 1) return "none";
  if (replay == Replay::application) return "application";

  if (plan.collections.size() > 1) {
    const std::vector split{as_list(plan.collections[0].metrics),
                            as_list(plan.collections[1].metrics)};
    throw Error(Error::Kind::unmet, "needs_two_runs",
                fmt::format("Device-level metrics cannot be collected beside others. Use replay "
                            "'application', or run two jobs:\n{}",
                            fmt::join(split, "\n")),
                split);
  }
  if (replay == Replay::none) {
    std::vector<std::string> groups;
    for (const auto& group :
         catalog.one_pass_groups(plan.device.chip, plan.collections[0].metrics)) {
      groups.push_back(as_list(group));
    }
    throw Error(Error::Kind::unmet, "needs_replay",
                fmt::format("These metrics take {} passes on {}, and replay 'none' allows one. "
                            "Allow replay, or run a job for each of these groups. A name alone may "
                            "still take several passes.\n{}",
                            plan.passes(), plan.device.chip, fmt::join(groups, "\n")),
                groups);
  }
  return "kernel";
}

}  // namespace

bool reaches_pageable_memory(const Device& device) {
  const auto found = device.attributes.find("device__attribute_pageable_memory_access");
  return found != device.attributes.end() && found->second == 1;
}

void add_witnesses(JobPlan& plan, catalog::Catalog& catalog) {
  Collection& collection = plan.collections.at(0);
  std::vector<std::string> names{witness::instructions, witness::duration};
  if (std::ranges::any_of(collection.metrics, is_software)) {
    names.emplace_back(witness::patched_instructions);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(collection.metrics, name) > 0) continue;
    collection.metrics.push_back(name);
    plan.inputs.push_back(name);
  }
  collection.passes = catalog.passes(plan.device.chip, collection.metrics);
}

void plan_passes(JobPlan& plan, const JobRequest& request, catalog::Catalog& catalog) {
  Replay replay = request.get(options::replay);
  if (replay == Replay::automatic && reaches_pageable_memory(plan.device)) {
    replay = Replay::application;
  }
  plan.collections = collections_for(replay, plan, catalog);
  plan.replay = replay_for(replay, plan, catalog);
  plan.flushes_cache = plan.replay == "kernel";
  if (plan.replay == "rotate") add_witnesses(plan, catalog);
  add_hidden_inputs(plan, catalog, catalog::List::range);
}

}  // namespace counterbook::profiler
