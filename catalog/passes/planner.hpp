#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "catalog/pass_plan.hpp"
#include "catalog/tables/metric_reader.hpp"
#include "catalog/tables/metric_table.hpp"

namespace counterbook::catalog {

// What one set of full names costs on one chip.
class Planner {
 public:
  // Throws an Error that lists every name that is no full name in the list.
  Planner(MetricTable& table, MetricReader& reader, const std::string& chip,
          const std::vector<std::string>& full_names, List list);

  int runs() const { return std::max(1, static_cast<int>(runs_.size())); }
  int passes();
  std::vector<PassGroup> groups();
  PassPlan plan();

 private:
  using Names = std::vector<std::string>;

  std::optional<int> passes_alone(const std::string& name);
  int passes_of(const Names& names);
  const Names& counters_of(const std::string& name);
  std::vector<Names> packed(const Names& one_pass_names);
  std::optional<CostliestMetric> costliest_in(const Names& run);

  MetricTable& table_;
  MetricReader& reader_;
  const std::string& chip_;
  List list_ = List::range;
  Names names_;
  std::map<Scope, Names> runs_;
  std::map<std::string, Names> counters_;  // by name
};

}  // namespace counterbook::catalog
