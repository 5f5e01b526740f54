#include "profiler/modes/survey/sampled_input.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.hpp"
#include "results/columns/input_rule.hpp"
#include "results/columns/metric_name.hpp"

namespace counterbook::profiler {

namespace {

using Kind = SampledInput::Kind;
using Rule = results::InputRule;

SampledInput input_for(const std::string& metric, const std::vector<std::string>& metrics) {
  static const RE2 clock(
      R"(__(cycles_(elapsed|in_\w+)|time_\w+)\.|\.peak_sustained_(elapsed|frame|region))");
  static const RE2 over_time(R"(\.(per_second|\w+_(elapsed|frame|region))$)");
  const results::MetricName name(metric);
  const Rule rule = results::rule_for(metric);
  if (rule.kind == Rule::Kind::setting) return {Kind::setting};
  if (name.rollup != ".min" && name.rollup != ".max") {
    const bool is_clock = RE2::PartialMatch(metric, clock);
    if (rule.kind == Rule::Kind::count) return {is_clock ? Kind::clock : Kind::count};
    if (RE2::PartialMatch(name.form, over_time)) return {is_clock ? Kind::setting : Kind::rate};
    for (const results::Weight& weight : rule.weights) {
      const auto found = std::ranges::find(metrics, weight.expression);
      if (found != metrics.end()) return {Kind::quotient, std::size_t(found - metrics.begin())};
    }
  }
  throw Error(
      Error::Kind::unmet, "cannot_sample",
      fmt::format("A launch's {} cannot be worked out from its samples. Use the mode kernel "
                  "for it.",
                  metric));
}

}  // namespace

std::vector<SampledInput> sampled_inputs(const std::vector<std::string>& metrics) {
  std::vector<SampledInput> inputs;
  inputs.reserve(metrics.size());
  for (const std::string& metric : metrics) inputs.push_back(input_for(metric, metrics));
  return inputs;
}

std::string instruction_count_of(const std::string& metric) {
  static const RE2 executed(R"((.*\.)?sm(sp)?__inst_executed(_realtime)?)");
  const results::MetricName name(metric);
  const bool is_peak = name.form.starts_with(".peak_sustained");
  return RE2::FullMatch(name.base, executed) && !is_peak ? name.base + ".sum" : "";
}

}  // namespace counterbook::profiler
