#pragma once

#include <map>
#include <mutex>
#include <string>

#include "profiler/agent/driver_hooks.hpp"
#include "profiler/agent/launches/kernel_call.hpp"

namespace counterbook::profiler::agent {

// The launch metrics that take more of the driver's time than most jobs should pay for.
class LaunchFacts {
 public:
  explicit LaunchFacts(DriverHooks& hooks);

  // By their names, without "launch__". The context is current.
  std::map<std::string, double> of(CUfunction function, const std::string& symbol,
                                   const KernelCall& call);

 private:
  std::map<const void*, CUfunc_cache>
      cache_configs_;  // by handle; the driver does not give it back
  std::mutex mutex_;
  std::map<std::string, int> barriers_;  // by symbol
};

}  // namespace counterbook::profiler::agent
