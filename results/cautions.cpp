#include "results/cautions.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "results/columns/metric_name.hpp"
#include "translator/expression.hpp"

namespace counterbook::results {

namespace {

// A trace's duration is no counter.
bool is_counter(const MetricName& name) { return !name.is_supplied() && name.base != "duration"; }

// A survey's duration is from its trace.
bool is_sampled(const MetricName& name) {
  return is_counter(name) && name.base != "gpu__time_duration";
}

// All but what the program's code alone decides: its instructions, and what they ask of L1.
bool caches_can_move(const MetricName& name) {
  static const RE2 of_code(
      "__sass_|inst_(executed|issued)|__ops_path|_launched|_branch_"
      "|^l1tex__(average_)?t_(requests|sectors|bytes)");
  static const RE2 of_timing("lookup|hit_rate|latency|active|stalled|xbar2l1tex");
  if (!is_counter(name) || name.is_peak_rate()) return false;
  const bool is_rate = !name.rollup.empty() && !name.form.empty();
  return is_rate || !RE2::PartialMatch(name.base, of_code) ||
         RE2::PartialMatch(name.base, of_timing);
}

// Whether the SMs that the kernel could not use have a part in the value.
bool is_over_all_sms(const MetricName& name) {
  static const RE2 sm_unit("sm|smsp|l1tex|idc|tpc|gpc|gcc");
  static const RE2 per_sm(
      "imbalance|launch__(sm_count|waves_per_multiprocessor)"
      "|gpu__compute_memory.*");
  if (RE2::FullMatch(name.base, per_sm)) return true;
  if (!RE2::FullMatch(name.unit, sm_unit) || name.is_ratio()) return false;
  const bool is_count = name.form.empty() || name.form == ".per_second";
  if (name.base.ends_with("__cycles_elapsed")) return name.rollup == ".sum";
  return !is_count || name.rollup == ".avg" || name.rollup == ".min";
}

struct Entry {
  std::string_view text;
  bool (*applies_to)(const MetricName& input);
};

// In the order of Caution.
constexpr std::array entries{
    Entry{"The caches were emptied before each pass of kernel replay, so this may differ from the "
          "program's own run.",
          caches_can_move},
    Entry{"Kernels that this one launched from the device are included.", is_counter},
    Entry{"It ran in a green context on part of the SMs, and this value is taken over all the "
          "device's SMs.",
          is_over_all_sms},
    Entry{"The row is a whole graph launch, whose nodes could not be run apart. It includes any "
          "kernels that the driver adds to steer the graph.",
          is_counter},
    Entry{"Its passes came from launches whose counts of instructions differed a little, as those "
          "of a kernel that polls do.",
          is_counter},
    Entry{"Another thread launched kernels while the range was open, and they are included.",
          is_counter},
    Entry{"Some of its samples were shared or lost. Its part of those is estimated from its pace "
          "in the others.",
          is_sampled},
    Entry{"It shared its samples with other work, so this is an estimate of its part, and can be "
          "far from its own value. `isolate` measures each launch alone.",
          is_sampled},
    Entry{"Other ranks shared the GPU. Samples are the whole GPU's, so their work may be included.",
          is_sampled},
    Entry{"A newer counterbook stored a caution on this row. Read the job with that one.",
          is_counter}};

}  // namespace

Cautions cautions_that_apply(const translator::Column& column) {
  const auto expression = translator::Expression::parse(column.expression);
  Cautions cautions;
  for (const std::string& input : expression.metrics()) {
    const MetricName name(input);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (entries[i].applies_to(name)) cautions.insert(static_cast<Caution>(i));
    }
  }
  return cautions;
}

std::string_view text_of(Caution caution) { return entries.at(static_cast<int>(caution)).text; }

}  // namespace counterbook::results
