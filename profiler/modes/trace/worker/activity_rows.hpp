#pragma once

#include <functional>
#include <map>

#include "profiler/kernel_names.hpp"
#include "profiler/modes/trace/worker/launch_window.hpp"
#include "profiler/worker/rows/launch_values.hpp"
#include "profiler/worker/rows/recorder.hpp"

namespace counterbook::profiler {

// Turns a trace's activities into rows, as far as the job selects them.
class ActivityRows {
 public:
  // `on_kernel` sees each kernel that gets a row.
  using OnKernel = std::function<void(const TracedActivity& traced, const results::RowName& name)>;

  ActivityRows(JobContext& job, const JobRequest& request, results::Series of_gpu,
               OnKernel on_kernel = {});

  // The activities in any of an agent's frames. Each is to be given to add(), sooner or later.
  std::vector<TracedActivity> unpack(const Agent& agent, const wire::Frame& frame);
  void add(TracedActivity traced);

  void on_gone(const Agent& agent);
  void finish();

 private:
  struct KnownKernel {
    std::int64_t id = 0;  // of its name
    results::RowName name;
    bool matches = false;
  };
  using Shape = std::tuple<int, std::int64_t, wire::Dimensions, wire::Dimensions, std::int64_t>;

  void offer_kernel(TracedActivity traced);
  void add_kernel(TracedActivity traced);
  void add_graph(TracedActivity traced);
  void add_transfer(TracedActivity traced);
  void add_call(TracedActivity traced);
  void add_other(results::Series series, TracedActivity traced, std::int64_t name);
  void store(results::Series series, TracedActivity traced, std::vector<double> supplied);

  JobContext& job_;
  results::Series of_gpu_;
  OnKernel on_kernel_;
  KernelPattern pattern_;
  bool needs_range_;
  std::optional<std::int64_t> most_of_shape_;
  LaunchValues values_;
  std::size_t duration_input_;
  LaunchWindow window_;
  std::map<std::string, KnownKernel> kernels_;  // by symbol
  std::map<std::int64_t, const KnownKernel*> kernels_by_name_;
  std::map<std::string, KnownKernel> graphs_;
  std::map<Shape, std::int64_t> launches_of_shape_;
  std::int64_t matched_ = 0;
  std::int64_t dropped_ = 0;
  std::int64_t untimed_ = 0;
};

}  // namespace counterbook::profiler
