#include "profiler/mode.hpp"
#include "base/process/environment.hpp"
#include "profiler/modes/sm/keys.hpp"
#include "profiler/modes/sm/sanitizer_tool.hpp"

namespace counterbook::profiler {

namespace {

void refuse_names(const JobRequest& request) {
  if (request.get(options::metrics).empty() && request.get(options::expressions).empty()) return;
  throw Error(Error::Kind::unmet, "no_counters_by_sm",
              "Mode sm takes no `metrics` or `expressions`: it gives each SM's blocks and cycles. "
              "No public API gives each SM's value of a hardware counter. Mode kernel gives the "
              "minimum, mean and maximum over the SMs: ask it for a counter's .min, .avg and .max, "
              "or for preset:sm_balance, which has those of IPC, instructions and active cycles.",
              {"preset:sm_balance"});
}

std::optional<Problem> missing_sanitizer() {
  if (is_file(patches_path())) return find_tool(sanitizer_tool).problem;
  return Problem{sanitizer_tool.code,
                 "Mode sm needs the Compute Sanitizer, and this counterbook was built without it.",
                 "Build it with `make`, which fetches the Sanitizer. The other modes work without "
                 "it."};
}

void add_columns(JobPlan& plan, translator::Translator&) {
  plan.columns = {
      {"blocks", "blocks", "exact", "block", "blocks"},
      {"cycles", "cycles", "approximate", "cycle", "cycles",
       "It includes the cycles that measuring adds as each warp begins and ends, and any for "
       "which the SM served another kernel. Where threads do little, as in a copy, most of "
       "the cycles are the measurement's. Mode kernel gives sm__cycles_active undisturbed."},
      {"imbalance", "imbalance", "approximate", "", "imbalance",
       "It compares cycles that include those of measuring, which grow with an SM's warps."}};
}

std::vector<results::Grouping> groupings() {
  using namespace results::keys;
  using results::keys::index;
  return {{.name = "sm",
           .series = results::sm_series,
           .keys = {&index, &name, &smid, &block_ids},
           .table = {.title = {&name, &index},
                     .leading = {&smid},
                     .trailing = &block_ids,
                     .most_launches = 4,
                     .coarser = "launch"},
           .more_keys = {&symbol}},
          results::by_kernel(),
          results::by_shape(),
          results::by_launch(
              {&index, &name, &symbol, &pid, &context, &stream, &grid, &block, &invocation, &sms})};
}

}  // namespace

Mode sm_mode() {
  return {.traits = {"sm"},
          .summary = "Which blocks each SM ran, and for how long",
          .options = options::for_launches(),
          .groupings = groupings(),
          .needs_counters = false,
          .check = refuse_names,
          .missing_tool = missing_sanitizer,
          .add_columns = add_columns};
}

}  // namespace counterbook::profiler
