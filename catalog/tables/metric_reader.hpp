#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/memo.hpp"
#include "catalog/metric.hpp"
#include "catalog/tables/metric_table.hpp"

namespace counterbook::catalog {

// Makes Metrics of names. A base name is answered from its table; what other suffixes and sets
// of names need is asked of Perfworks, once. Safe to share between threads.
class MetricReader {
 public:
  // It lives as long as the reader.
  const Metric& base_metric(MetricTable& table, const Entry& entry);
  Metric metric(MetricTable& table, const MetricTable::Match& name);

  // None where the name is not in the list, or CUPTI will not schedule it.
  std::optional<int> passes(MetricTable& table, const MetricTable::Match& name, List list);
  std::optional<int> passes(MetricTable& table, std::span<const std::string> full_names, List list);

  bool can_collect(MetricTable& table, const MetricTable::Match& name, List list);

  // Sorted ids, separated by spaces.
  std::string counters(MetricTable& table, const MetricTable::Match& name, List list);
  Dimensions dimensions(MetricTable& table, const MetricTable::Match& name);

  std::vector<SuffixDetails> suffix_details(MetricTable& table, const Entry& entry);

 private:
  struct HashByName {
    std::size_t operator()(const Metric& metric) const {
      return std::hash<std::string>()(metric.name);
    }
  };

  Metric assemble(MetricTable& table, const MetricTable::Match& name);

  // A question to Perfworks takes megabytes while it lasts, and hundreds of threads may have one.
  // Those about long lists can take seconds, so they have their own mutex.
  std::unique_lock<std::recursive_mutex> lock_for(std::size_t name_count);
  std::recursive_mutex short_list_mutex_;
  std::recursive_mutex long_list_mutex_;

  std::mutex pool_mutex_;
  std::unordered_set<Metric, HashByName> pool_;  // most are the same on many chips

  Memo<std::optional<int>> passes_{20'000};
  Memo<std::string> counters_{5'000};
  Memo<Dimensions> dimensions_{5'000};
  Memo<std::vector<SuffixDetails>> suffixes_{100};
};

}  // namespace counterbook::catalog
