#include "server/api/fields.hpp"
#include "server/api/jobs.hpp"
#include "server/api/metrics.hpp"
#include "server/api/operations.hpp"
#include "server/api/schema.hpp"
#include "server/api/service.hpp"

namespace counterbook::api {

namespace {

// What a job would collect.
struct Collection {
  Mode mode = Mode::kernel;
  std::vector<std::string> metrics;
};

Collection collection_for(translator::Translator& translator, const std::string& chip,
                          const Arguments& arguments) {
  const std::vector<std::string> names = arguments.list("metrics");
  const auto expressions = expressions_in(arguments);
  if (names.empty() && expressions.empty()) {
    throw invalid_arguments(
        "Give `metrics` or `expressions` to plan, such as ipc,dram__bytes.sum.");
  }
  const auto in = [&](Mode mode) {
    return Collection{mode,
                      translator::counters_in(translator.columns(chip, names, expressions, mode))};
  };
  if (const auto mode = arguments.text("mode")) return in(*mode_named(*mode));
  try {
    return in(translator.default_mode(chip, names));
  } catch (const Error& refusal) {
    try {
      return in(Mode::sample);  // some names are only in that list
    } catch (const Error&) {
      throw Error(refusal);
    }
  }
}

catalog::Plan plan_for(catalog::Catalog& catalog, const std::string& chip,
                       const Collection& collection) {
  if (collection.mode != Mode::source) {
    return catalog.plan(chip, collection.metrics, collection.mode);
  }
  // Instrumented code counts everything in one run, without the hardware's counters.
  return {.metrics = collection.metrics, .passes = 1, .groups = {{collection.metrics, 1}}};
}

Json group_json(const catalog::PlanGroup& group) {
  return {{"metrics", group.metrics}, {"passes", group.passes}, {"scope", name_of(group.scope)}};
}

Answer plan_names(Service& service, const Arguments& arguments) {
  const std::string chip = *service.chip(arguments);
  const Collection collection = collection_for(service.translator(), chip, arguments);
  const catalog::Plan plan = plan_for(service.catalog(), chip, collection);
  Json costliest;
  if (plan.costliest) {
    costliest = {{"metric", plan.costliest->metric},
                 {"passes", plan.costliest->passes},
                 {"passes_saved", plan.costliest->passes_saved}};
  }
  return json_answer({{"chip", chip},
                      {"mode", name_of(collection.mode)},
                      {"metrics", plan.metrics},
                      {"passes", plan.passes},
                      {"runs", plan.runs},
                      {"groups", array_from(plan.groups, group_json)},
                      {"costliest", costliest},
                      {"raw_counters", array_from(plan.raw_counters, raw_counter_json)}});
}

Json plan_schema() {
  using namespace schema;
  const Json group =
      object({{"metrics", texts()},
              {"passes", integer(), "More than 1 for a metric that needs them alone."},
              {"scope", choice(names_through(catalog::Scope::device))}});
  const Json costliest = object({{"metric", text()},
                                 {"passes", integer(), "Alone."},
                                 {"passes_saved", integer(), "By leaving it out of the set."}});
  return object("Plan", {{"chip", text()},
                         {"mode", choice(names_through(Mode::trace))},
                         {"metrics", texts(), "The Perfworks names to collect, each once."},
                         {"passes", integer(), "For all of them together."},
                         {"runs", integer(), "2 where device-level metrics are mixed with others."},
                         {"groups", array_of(group), "Those of one pass first."},
                         {"costliest", nullable(costliest), "Null where no metric stands out."},
                         {"raw_counters", array_of(raw_counter_schema())}});
}

}  // namespace

Operation plan() {
  return {.id = "plan",
          .summary = "Count a set's passes, and split it into groups of one pass",
          .parameters = {chip_parameter(true),
                         metrics_parameter(false),
                         expressions_parameter(),
                         {.name = "mode",
                          .help = "The job mode to plan for. The default is the first that has "
                                  "every name.",
                          .choices = names_of<Mode>(
                              {Mode::kernel, Mode::nvtx, Mode::source, Mode::sample})}},
          .answer_schema = plan_schema,
          .run = plan_names,
          .repeatable = true,
          .costly = true};
}

}  // namespace counterbook::api
