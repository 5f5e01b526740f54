#include <fmt/format.h>

#include <algorithm>

#include "profiler/mode.hpp"
#include "profiler/modes/kernel/passes.hpp"
#include "profiler/modes/nvtx/keys.hpp"

namespace counterbook::profiler {

namespace {

void refuse_replay(const JobRequest& request) {
  const Replay replay = request.get(options::replay);
  if (replay != Replay::kernel && replay != Replay::application) return;
  throw Error(
      Error::Kind::invalid, "invalid_request",
      "Mode range replays nothing: several passes go over a range's own repeats. For a range "
      "that does not repeat, use the mode nvtx.");
}

void add_collections(JobPlan& plan, const JobRequest& request, catalog::Catalog& catalog) {
  for (const std::string& input : plan.inputs) {
    if (!is_software(input) && !input.starts_with("launch__")) continue;
    throw Error(Error::Kind::unmet, "not_in_mode",
                fmt::format("Mode range leaves the kernels in a range alone, so it has no {}. The "
                            "mode nvtx adds that up over a range's kernels.",
                            input));
  }
  if (plan.inputs.empty() || std::ranges::all_of(plan.inputs, [](const std::string& input) {
        return input.starts_with("device__");
      })) {
    throw Error(Error::Kind::invalid, "invalid_request", "Mode range needs a counter to read.");
  }
  const JobPlan unplanned = plan;
  plan_passes(plan, request, catalog);
  if (plan.replay == "none" || plan.replay == "rotate") return;
  plan = unplanned;
  plan_passes(plan, JobRequest(request).set(options::replay, Replay::rotate), catalog);
}

std::vector<Cost> costs(const CostQuery& query) {
  if (query.has_software_counters) return {};
  return {{"--mode range", 0.001, "And about 1.6 ms for each range. Values are for ranges."}};
}

}  // namespace

Mode range_mode() {
  using namespace results::keys;
  return {.traits = {"range", catalog::List::range, true},
          .summary = "Counters for a whole range or graph launch, whose kernels run side by side",
          .options = options::all_of(
              {options::for_names(),
               {options::ranges, options::launch_skip, options::launch_count,
                options::launches_per_shape, options::profile_from_start, options::replay}}),
          .groupings = {{.name = "launch",
                         .series = results::launch_series,
                         .keys = {&results::keys::index, &name, &domain, &launches, &pid},
                         .table = {.most_launches = 40, .coarser = "range"}},
                        results::by_range(name),
                        results::by_rank()},
          .needs_names = true,
          .check = refuse_replay,
          .add_collections = add_collections,
          .costs = costs};
}

}  // namespace counterbook::profiler
