#pragma once

#include <functional>

#include "profiler/modes/source/worker/disassembly.hpp"
#include "profiler/modes/source/worker/source_files.hpp"
#include "profiler/worker/rows/recorder.hpp"

namespace counterbook::profiler {

// What all the selected launches of one kernel executed.
struct KernelCounts {
  struct Function {
    std::uint32_t cubin = 0;
    std::string symbol;

    auto operator<=>(const Function&) const = default;
  };
  using Counts = std::vector<double>;  // one for each of the style's metrics

  results::RowName name;
  // The plan's inputs, with the launch values that all its launches share.
  std::vector<double> inputs;
  // The kernel itself, and what it calls that was compiled apart. Then by pc.
  std::map<Function, std::map<std::uint64_t, Counts>> functions;
};

struct SourceStyle {
  std::vector<std::string> metrics;  // what the counts are. The plan need not have them all
  std::string why_missing;           // for the plan's other inputs
  bool is_sampled =
      false;  // then only code with samples has rows, and the lines with most come first
  std::function<void(results::Keys& keys, const KernelCounts::Counts& counts)> add_keys;
};

// Stores rows by line, by opcode and by instruction.
class SourceRows {
 public:
  SourceRows(JobContext& job, SourceStyle style, std::map<std::uint32_t, Disassembly> by_cubin);

  void store_total(results::Series series, const KernelCounts& kernel);
  void store_instructions(const KernelCounts& kernel);
  void store_opcodes(const KernelCounts& kernel);
  void store_lines(const KernelCounts& kernel);

  void warn_of_missing_lines(std::string_view other_grouping);

 private:
  using Counts = KernelCounts::Counts;

  struct Counted {
    Instruction instruction;
    std::string function;
    Counts counts;
  };

  std::vector<Counted> code_of(const KernelCounts& kernel);
  StoredRow row_of(const KernelCounts& kernel, const Counts& counts);
  void put(results::Series series, StoredRow row);

  JobContext& job_;
  SourceStyle style_;
  std::map<std::uint32_t, Disassembly> disassemblies_;
  SourceFiles files_;
  std::vector<std::size_t> places_;  // of the metrics among the plan's inputs
  std::int64_t next_position_ = 0;
  std::size_t kernels_ = 0;
  std::size_t without_lines_ = 0;
};

}  // namespace counterbook::profiler
