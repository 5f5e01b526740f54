#include "profiler/modes/kernel/hidden_inputs.hpp"

#include <algorithm>
#include <set>

#include "catalog/catalog.hpp"
#include "results/columns/input_rule.hpp"
#include "translator/expression.hpp"

namespace counterbook::profiler {

namespace {

using results::Weight;
using Names = std::vector<std::string>;

class WeightChooser {
 public:
  WeightChooser(const JobPlan& plan, catalog::Catalog& catalog, catalog::List list)
      : catalog_(catalog),
        list_(list),
        chip_(plan.device.chip),
        collected_(plan.inputs.begin(), plan.inputs.end()) {}

  // The names to add for the best weight that this metric can have.
  Names choose_for(const std::string& metric) {
    const std::vector<Weight> weights = results::rule_for(metric).weights;
    const auto is_at_hand = [&](const Weight& weight) {
      return weight.caution.empty() && missing_for(weight).empty();
    };
    if (std::ranges::any_of(weights, is_at_hand)) return {};
    for (const Weight& weight : weights) {
      Names missing = missing_for(weight);
      if (std::ranges::all_of(missing, [&](const auto& name) { return is_free(name, metric); })) {
        collected_.insert(missing.begin(), missing.end());
        return missing;
      }
    }
    return {};
  }

 private:
  Names missing_for(const Weight& weight) const {
    Names names = translator::Expression::parse(weight.expression).metrics();
    std::erase_if(names, [&](const std::string& name) { return collected_.contains(name); });
    return names;
  }

  bool is_free(const std::string& name, const std::string& beside) {
    return catalog_.can_collect(chip_, name, list_) &&
           catalog_.scope_of(chip_, name) == catalog_.scope_of(chip_, beside) &&
           std::ranges::includes(raw_counters_of(beside), raw_counters_of(name));
  }

  std::set<std::string> raw_counters_of(const std::string& name) {
    std::set<std::string> ids;
    for (const auto& counter : catalog_.raw_counters(chip_, name)) ids.insert(counter.id);
    return ids;
  }

  catalog::Catalog& catalog_;
  catalog::List list_;
  std::string chip_;
  std::set<std::string> collected_;
};

}  // namespace

void add_hidden_inputs(JobPlan& plan, catalog::Catalog& catalog, catalog::List list) {
  WeightChooser chooser(plan, catalog, list);
  for (Collection& collection : plan.collections) {
    Names hidden;
    for (const std::string& metric : collection.metrics) {
      std::ranges::copy(chooser.choose_for(metric), std::back_inserter(hidden));
    }
    if (hidden.empty()) continue;
    Names all = collection.metrics;
    all.insert(all.end(), hidden.begin(), hidden.end());
    if (catalog.passes(plan.device.chip, all, list) != collection.passes) continue;
    collection.metrics = std::move(all);
    plan.inputs.insert(plan.inputs.end(), hidden.begin(), hidden.end());
  }
}

}  // namespace counterbook::profiler
