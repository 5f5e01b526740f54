#pragma once

#include "profiler/modes/source/worker/source_rows.hpp"

namespace counterbook::profiler {

// The program's modules, kept in the job's folder until they are disassembled.
class Cubins {
 public:
  explicit Cubins(JobContext& job) : job_(job) {}

  void keep(const wire::Frame& cubin);

  // By cubin, the functions that these kernels ran. A failure is a warning.
  std::map<std::uint32_t, Disassembly> disassemble(const std::vector<KernelCounts>& kernels);

 private:
  std::filesystem::path path_of(std::uint32_t cubin) const;

  JobContext& job_;
  std::set<std::uint32_t> kept_;
};

}  // namespace counterbook::profiler
