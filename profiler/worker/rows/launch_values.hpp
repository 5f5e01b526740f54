#pragma once

#include <vector>

#include "profiler/job_plan.hpp"
#include "profiler/wire/messages.hpp"

namespace counterbook::profiler {

// Whether the agent has to ask the driver more about each launch for this input.
bool needs_launch_facts(const std::string& input);

// Fills in the inputs that come from the device or the launch, and not from counters.
class LaunchValues {
 public:
  explicit LaunchValues(const JobPlan& plan);

  // One for each of the plan's inputs, with `not_collected` for the others.
  const std::vector<double>& of_device() const { return of_device_; }
  std::vector<double> of_launch(const wire::Kernel& kernel, const wire::Launch& launch) const;

  // For a row of several launches, whose inputs began as the device's.
  void add_launch(std::vector<double>& inputs, const wire::Kernel& kernel,
                  const wire::Launch& launch) const;

 private:
  const JobPlan& plan_;
  std::vector<double> of_device_;
  std::vector<std::size_t> launch_inputs_;
};

}  // namespace counterbook::profiler
