#include "server/api/catalog/plan.hpp"

#include "server/api/names/name_files.hpp"
#include "server/api/service.hpp"
#include "translator/name_list.hpp"
#include "translator/names/resolver.hpp"

namespace counterbook::api {

namespace {

namespace options = profiler::options;
using translator::ModeTraits;

// What a job would collect.
struct Collection {
  ModeTraits mode;
  std::vector<translator::Column> columns;
};

Collection collection_for(translator::Translator& translator, const std::string& chip,
                          const profiler::JobRequest& request) {
  const std::vector<std::string> names = request.get(options::metrics);
  const auto expressions = request.get(options::expressions);
  if (names.empty() && expressions.empty()) {
    throw invalid_arguments(
        "Give `metrics` or `expressions` to plan, such as ipc,dram__bytes.sum.");
  }
  const auto in = [&](const ModeTraits& mode) {
    return Collection{mode, translator.columns(chip, names, expressions, mode)};
  };
  if (!request.get(options::mode).empty()) return in(mode_of(request).traits);
  try {
    return in(translator.default_mode(chip, names));
  } catch (const Error& refusal) {
    try {  // some names are only in the sampling list
      return in(
          *std::ranges::find(profiler::mode_traits(), catalog::List::sample, &ModeTraits::list));
    } catch (const Error&) {
      throw Error(refusal);
    }
  }
}

// Takes out of the request the names that CUPTI lists and will not schedule, if others are left.
std::vector<translator::Resolution> take_uncollectable(Service& service, const std::string& chip,
                                                       profiler::JobRequest& request) {
  std::vector<std::string> names = translator::split_list(request.get(options::metrics));
  const auto is_refused = [&](const std::string& name) {
    return translator::meaning_of({service.catalog(), chip}, name).status ==
           translator::Resolved::not_collectable;
  };
  const auto refused = std::ranges::stable_partition(names, std::not_fn(is_refused));
  if (refused.empty() || refused.size() == names.size()) return {};
  request.set(options::metrics, {names.begin(), refused.begin()});
  return service.translator().resolve(chip, {refused.begin(), refused.end()});
}

std::string typed_name_of(const std::string& metric,
                          const std::vector<translator::Column>& columns) {
  const auto user = std::ranges::find_if(columns, [&](const translator::Column& column) {
    return std::ranges::count(translator::counters_in({column}), metric) > 0;
  });
  return user == columns.end() ? metric : user->name;
}

std::vector<profiler::Cost> costs_of(const PassPlan& plan, catalog::Catalog& catalog) {
  const auto is_in = [&](catalog::List list) {
    return std::ranges::all_of(plan.metrics, [&](const std::string& name) {
      return catalog.can_collect(plan.chip, name, list);
    });
  };
  if (plan.metrics.empty() || !plan.mode.list) return {};
  const profiler::CostQuery query{
      plan.metrics, plan.passes, std::ranges::any_of(plan.metrics, profiler::is_software),
      is_in(catalog::List::sample) &&
          catalog.passes(plan.chip, plan.metrics, catalog::List::sample) == 1};
  std::vector<profiler::Cost> costs;
  for (const profiler::Mode& mode : profiler::all_modes()) {
    if (mode.costs == nullptr || !mode.traits.list || !is_in(*mode.traits.list)) continue;
    std::ranges::move(mode.costs(query), std::back_inserter(costs));
  }
  return costs;
}

PassPlan plan_names(Service& service, const Arguments& arguments) {
  const std::string chip = *service.chip(arguments);
  profiler::JobRequest request = request_in(arguments);
  auto left_out = take_uncollectable(service, chip, request);
  const auto [mode, columns] = collection_for(service.translator(), chip, request);
  const auto metrics = translator::counters_in(columns);
  // Instrumented code counts everything in one run, without the hardware's counters.
  PassPlan plan{mode.list
                    ? service.catalog().plan(chip, metrics, *mode.list)
                    : catalog::PassPlan{.metrics = metrics, .passes = 1, .groups = {{metrics, 1}}},
                chip, mode, std::move(left_out)};
  if (plan.costliest) plan.costliest->name = typed_name_of(plan.costliest->metric, columns);
  plan.costs = costs_of(plan, service.catalog());
  return plan;
}

Parameter mode_parameter() {
  Parameter parameter{
      .name = "mode",
      .help = "The job mode to plan for. The default is the first that has every name."};
  for (const ModeTraits& mode : profiler::mode_traits()) {
    if (mode.list || mode.counts_instructions) parameter.choices.emplace_back(mode.name);
  }
  return parameter;
}

}  // namespace

std::string PassPlan::note() const {
  int apart = 0;
  for (const catalog::PassGroup& group : groups) apart += group.passes;
  if (apart == passes) return {};
  return fmt::format(
      "Run apart, the groups take {} passes, and together {}. A group holds whole metrics, while "
      "CUPTI places each raw counter by itself and collects a shared one once.",
      apart, passes);
}

Operation<PassPlan> plan() {
  return {
      {.id = "plan",
       .summary = "Count a set's passes, and split it into groups of one pass",
       .path = "/plan",
       .access = Access::open,
       .command = "plan",
       .positionals = {"metrics"},
       .parameters = {chip_parameter(true), parameter_of(options::metrics),
                      parameter_of(options::expressions), names_file_parameter(), mode_parameter()},
       .repeatable = true,
       .costly = true},
      plan_names};
}

}  // namespace counterbook::api
