#include "dropin/ncu/units.hpp"

#include <re2/re2.h>

#include <array>
#include <cmath>
#include <map>

namespace counterbook::ncu {

namespace {

BaseUnit simple_unit(const std::string& printed) {
  static const RE2 scaled("([KMGTPnum]?)(byte|hz|second|s)");
  static const std::map<std::string, double> factors{{"", 1},     {"K", 1e3},  {"M", 1e6},
                                                     {"G", 1e9},  {"T", 1e12}, {"P", 1e15},
                                                     {"n", 1e-9}, {"u", 1e-6}, {"m", 1e-3}};
  std::string prefix;
  std::string name;
  if (!RE2::FullMatch(printed, scaled, &prefix, &name))
    return {printed == "%" ? "percent" : printed};
  return {name == "s" ? "second" : name == "hz" ? "cycle/second" : name, factors.at(prefix)};
}

}  // namespace

BaseUnit base_unit(const std::string& printed) {
  const std::size_t slash = printed.find('/');
  BaseUnit unit = simple_unit(printed.substr(0, slash));
  if (slash != printed.npos) {
    const BaseUnit below = simple_unit(printed.substr(slash + 1));
    return {unit.name + '/' + below.name,
            unit.factor * (below.factor < 1 ? std::round(1 / below.factor) : 1 / below.factor)};
  }
  return unit.name == "second" ? BaseUnit{"nanosecond", std::round(unit.factor * 1e9)} : unit;
}

std::string printed_word(const std::string& metric, double value) {
  static const std::map<std::string, std::vector<std::string>> words{
      {"launch__func_cache_config",
       {"CachePreferNone", "CachePreferShared", "CachePreferL1", "CachePreferEqual"}},
      {"launch__cluster_scheduling_policy",
       {"PolicyDefault", "PolicySpread", "PolicyLoadBalancing"}}};
  if (metric == "launch__tpc_enabled") return "all";
  const auto its = words.find(metric);
  if (its == words.end() || value < 0 || value >= static_cast<double>(its->second.size()))
    return {};
  return its->second[static_cast<std::size_t>(value)];
}

BaseUnit printed_unit(const translator::Column& column, double largest) {
  static const RE2 without_unit(
      R"(launch__(block_size|grid_\w+|cluster_size|cluster_dim_.|stack_size)|smsp__issue_active\.\w+\.per_cycle\w+)"
      R"(|smsp__thread_inst_executed\w*\.ratio|device__.*)");
  static const std::array<std::pair<RE2, const char*>, 13> words{
      {{R"(\w*(wavefront|bank_conflict|bank_access)|^l1tex_request$)", ""},
       {R"(\w*_cycle\*instruction/warp)", "inst"},
       {R"(\w+_cycle\*?warp\b.*)", "warp"},
       {R"(\w+_(cycle|sector|request|tag)\b)", R"(\1)"},
       {"^cycle/second", "hz"},
       {"nanosecond", "ns"},
       {"second", "s"},
       {"percent", "%"},
       {"instruction", "inst"},
       {R"(\bcta\b)", "block"},
       {"branch_target", "branches"},
       {"^/.*", ""},
       {"/$", ""}}};
  if (RE2::FullMatch(column.expression, without_unit)) return {};
  if (column.expression.starts_with("launch__block_dim_")) return {"block"};
  if (column.expression == "launch__sm_count") return {"SM"};
  std::string name = column.unit;
  for (const auto& [ours, theirs] : words) RE2::GlobalReplace(&name, ours, theirs);

  const int steps = largest < 1000 ? 0 : static_cast<int>(std::log10(largest) / 3);
  const auto scaled = [&](const std::vector<std::string>& prefixes, const auto& with) {
    const int step = std::min(steps, static_cast<int>(prefixes.size()) - 1);
    return BaseUnit{with(prefixes[step]), std::pow(1000, step)};
  };
  if (name == "ns")
    return scaled({"n", "u", "m", ""}, [](const auto& prefix) { return prefix + 's'; });
  if (name == "hz" || name.starts_with("byte")) {
    return scaled({"", "K", "M", "G", "T"}, [&](const auto& prefix) { return prefix + name; });
  }
  if (!name.ends_with("/s")) return {name};
  name.pop_back();
  return scaled({"", "m", "u", "n"}, [&](const auto& prefix) { return name + prefix + 's'; });
}

}  // namespace counterbook::ncu
