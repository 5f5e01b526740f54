#include "profiler/mode.hpp"
#include "profiler/modes/source/keys.hpp"
#include "profiler/modes/source/nvdisasm.hpp"
#include "translator/translator.hpp"

namespace counterbook::profiler {

namespace {

constexpr translator::ModeTraits traits{
    .name = "source", .has_launch_values = true, .counts_instructions = true};

void add_default_columns(JobPlan& plan, translator::Translator& translator) {
  if (!translator::counters_in(plan.columns).empty()) return;
  const auto own = translator.columns(plan.device.chip,
                                      {"inst_executed", "thread_inst_executed",
                                       "divergent_branches", "excess_sectors", "excess_wavefronts"},
                                      {}, traits);
  plan.columns.insert(plan.columns.begin(), own.begin(), own.end());
}

// Patched code counts everything in one run, without the hardware's counters.
void add_collection(JobPlan& plan, const JobRequest&, catalog::Catalog&) {
  plan.collections = {{translator::counters_in(plan.columns), false, 1}};
}

std::vector<results::Grouping> groupings() {
  using namespace results::keys;
  return {{.name = "line",
           .series = results::line_series,
           .keys = {&name, &file, &line, &source},
           .table = {{&name}, {&file, &line}, &source},
           .more_keys = {&symbol}},
          {.name = "opcode",
           .series = results::opcode_series,
           .keys = {&name, &opcode},
           .table = {{&name}, {&opcode}, nullptr},
           .more_keys = {&symbol}},
          {.name = "instruction",
           .series = results::instruction_series,
           .keys = {&name, &function, &pc, &opcode, &sass, &file, &line},
           .table = {{&name, &function}, {&pc, &file, &line}, &sass},
           .more_keys = {&symbol}},
          results::by_kernel(),
          results::by_shape(),
          kernel_mode().grouping()};
}

}  // namespace

Mode source_mode() {
  return {.traits = traits,
          .summary = "Executed instructions and memory accesses, by source line",
          .options = options::all_of({options::for_names(), options::for_launches()}),
          .groupings = groupings(),
          .missing_tool = [] { return find_tool(nvdisasm_tool).problem; },
          .add_columns = add_default_columns,
          .add_collections = add_collection};
}

}  // namespace counterbook::profiler
