#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "profiler/agent/job_link.hpp"

// The program's open NVTX ranges. They are kept here and not by CUPTI, because a program opens
// ranges before its first CUDA call.
namespace counterbook::profiler::agent {

// Pushed ranges nest within a thread and a domain. Both return the level, as NVTX does.
int push_range(std::string name, std::string domain);
int pop_range(const std::string& domain);

// Started ranges belong to the whole process.
std::int64_t start_range(std::string name, std::string domain);
void end_range(std::int64_t id);

// `handler` gets the id of each range that ends after NvtxScope::outermost_match() has seen it.
void on_range_end(std::function<void(std::int64_t)> handler);

// The ranges that this thread is inside, held open for the object's life: its own, the whole
// process's, and those of the threads that it works for.
class NvtxScope {
 public:
  explicit NvtxScope(JobLink& link);

  bool in_a_range() const { return !ranges_.empty(); }

  // Returns their ids, after telling the worker of those that it does not know.
  std::vector<std::int64_t> announce_ranges() const;

  struct Range {
    wire::NvtxBegin begin;
    JobLink* announced_to = nullptr;
    std::optional<wire::RangeMatch> match;
  };

  const std::vector<Range*>& ranges() const { return ranges_; }  // the outermost first

  // Of those that match the job's `ranges`. With no such pattern, of the program's own.
  const Range* outermost_match() const;

 private:
  JobLink& link_;
  std::scoped_lock<std::mutex> lock_;
  std::vector<Range*> ranges_;
};

}  // namespace counterbook::profiler::agent
