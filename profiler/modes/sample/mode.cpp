#include "profiler/mode.hpp"
#include "profiler/modes/sample/one_pass.hpp"
#include "profiler/modes/sample/options.hpp"

namespace counterbook::profiler {

namespace {

void add_collection(JobPlan& plan, const JobRequest&, catalog::Catalog& catalog) {
  plan.collections = {one_sampled_pass(plan.device.chip, plan.inputs, catalog)};
}

}  // namespace

Mode sample_mode() {
  return {.traits = {"sample", catalog::List::sample},
          .summary = "Read counters at an interval, while a program runs or for the whole GPU",
          .options =
              options::all_of({options::for_names(), {options::interval_ms, options::duration_s}}),
          .groupings = {{.name = "sample",
                         .series = results::sample_series,
                         .keys = {&results::keys::start_ns, &results::keys::end_ns},
                         .table = {.is_timeline = true}}},
          .needs_command = false,
          .needs_names = true,
          .has_own_command = true,
          .add_collections = add_collection};
}

}  // namespace counterbook::profiler
