#pragma once

#include "profiler/modes/kernel/worker/row_for_each.hpp"
#include "profiler/worker/rows/launch_values.hpp"

namespace counterbook::profiler {

class LaunchRows : public RowForEach {
 public:
  explicit LaunchRows(const Context& context) : RowForEach(context), values_(context.job.plan) {}

  void on_range_begin(const wire::NvtxBegin& range) override { ranges_[range.id] = range; }
  void on_range_end(std::int64_t id) override { ranges_.erase(id); }
  void on_launch(const wire::Launch& launch) override;

 private:
  StoredRow row_of(const wire::Launch& launch);

  LaunchValues values_;
  std::map<std::int64_t, wire::NvtxBegin> ranges_;
};

}  // namespace counterbook::profiler
