#pragma once

#include <cupti_pcsampling.h>

#include <mutex>
#include <set>
#include <span>

#include "profiler/agent/job_link.hpp"
#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/source/messages.hpp"

namespace counterbook::profiler::agent {

// Gives the worker each module's code once. Thread-safe.
class CubinSender {
 public:
  explicit CubinSender(JobLink& link) : link_(link) {}

  void send(std::span<const std::uint8_t> cubin) {
    CUpti_GetCubinCrcParams params{CUpti_GetCubinCrcParamsSize, cubin.size(), cubin.data()};
    CUPTI_CALL(cuptiGetCubinCrc, &params);
    const auto crc = static_cast<std::uint32_t>(params.cubinCrc);
    const std::scoped_lock lock(mutex_);
    if (sent_.insert(crc).second) link_.channel.send(wire::Cubin{crc}, cubin);
  }

 private:
  JobLink& link_;
  std::mutex mutex_;
  std::set<std::uint32_t> sent_;
};

}  // namespace counterbook::profiler::agent
