#pragma once

#include "profiler/modes/source/worker/source_rows.hpp"

namespace counterbook::profiler {

// The samples of a job's warps, added up by function, instruction and reason.
class StallCounts {
 public:
  explicit StallCounts(JobContext& job);

  void add(const wire::Frame& frame);  // any frame

  // The most sampled first. A function that was compiled apart stands as a kernel of its own.
  std::vector<KernelCounts> kernels(
      const std::function<bool(const std::string& symbol)>& is_wanted);

  SourceStyle style() const;
  void warn_of_losses();

 private:
  JobContext& job_;
  std::vector<std::string> metrics_;  // the count of samples, and then the reasons
  std::map<std::string, KernelCounts> kernels_;
  std::map<std::string, double> samples_;  // by kernel
  std::uint64_t dropped_ = 0;
  bool has_overflowed_ = false;
};

}  // namespace counterbook::profiler
