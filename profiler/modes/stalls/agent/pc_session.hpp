#pragma once

#include <cupti_pcsampling.h>

#include <string>
#include <vector>

#include "profiler/agent/job_link.hpp"
#include "profiler/cuda/libraries.hpp"

namespace counterbook::profiler::agent {

// CUPTI's continuous PC sampling of one context. Throws ProblemError.
class PcSession {
 public:
  PcSession(JobLink& link, CUcontext context);
  ~PcSession();
  PcSession(const PcSession&) = delete;
  PcSession& operator=(const PcSession&) = delete;

  CUcontext context() const { return context_; }
  bool is_started() const { return is_started_; }

  // It waits for earlier work, which would be sampled too.
  void start();
  void stop();  // and hand over

  void hand_over();  // what CUPTI has decoded so far

 private:
  struct Buffer {
    Buffer(std::size_t instructions, std::size_t reasons);

    std::vector<CUpti_PCSamplingStallReason> counts;
    std::vector<CUpti_PCSamplingPCData> records;
    CUpti_PCSamplingData data{sizeof(CUpti_PCSamplingData)};
  };

  std::size_t learn_reasons();
  void send(const CUpti_PCSamplingData& data);

  JobLink& link_;
  CUcontext context_;
  decltype(cuptiPCSamplingDisable)* disable_ = CUPTI(cuptiPCSamplingDisable);  // a lookup can throw
  std::vector<std::uint32_t> reason_ids_;
  std::vector<std::string> reasons_;
  Buffer of_cupti_;  // it fills this one by itself
  Buffer ours_;
  bool is_started_ = false;
};

}  // namespace counterbook::profiler::agent
