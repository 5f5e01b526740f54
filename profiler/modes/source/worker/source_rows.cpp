#include "profiler/modes/source/worker/source_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "profiler/kernel_names.hpp"
#include "profiler/modes/source/keys.hpp"

namespace counterbook::profiler {

namespace {

using Counts = KernelCounts::Counts;

std::optional<std::string> unless_empty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

void add_to(Counts& sums, const Counts& counts) {
  sums.resize(counts.size());
  std::ranges::transform(sums, counts, sums.begin(), std::plus());
}

void set_line(StoredRow& row, const std::string& file, int line) {
  row.keys.set(keys::file, unless_empty(std::filesystem::path(file).lexically_normal()));
  row.keys.set(keys::line, line > 0 ? std::optional(line) : std::nullopt);
}

}  // namespace

SourceRows::SourceRows(JobContext& job, SourceStyle style,
                       std::map<std::uint32_t, Disassembly> by_cubin)
    : job_(job),
      style_(std::move(style)),
      disassemblies_(std::move(by_cubin)),
      files_(job.request.get(options::cwd)) {
  for (const std::string& metric : style_.metrics) {
    places_.push_back(std::ranges::find(job.plan.inputs, metric) - job.plan.inputs.begin());
  }
}

// Every instruction, executed or not. A count that the disassembly has no instruction for is
// kept.
std::vector<SourceRows::Counted> SourceRows::code_of(const KernelCounts& kernel) {
  std::vector<Counted> code;
  for (const auto& [function, counts] : kernel.functions) {
    const std::string name =
        function.symbol == kernel.name.symbol ? "" : demangled(function.symbol);
    std::map<std::uint64_t, Counted> by_pc;
    if (const auto disassembly = disassemblies_.find(function.cubin);
        disassembly != disassemblies_.end() && disassembly->second.contains(function.symbol)) {
      for (const Instruction& instruction : disassembly->second.at(function.symbol)) {
        by_pc[instruction.pc] = {instruction, name, Counts(places_.size())};
      }
    }
    const std::optional<Instruction> last =
        by_pc.empty() ? std::nullopt : std::optional(by_pc.rbegin()->second.instruction);
    for (const auto& [pc, values] : counts) {
      const auto [entry, is_unlisted] = by_pc.try_emplace(pc, Instruction{pc}, name);
      entry->second.counts = values;
      entry->second.counts.resize(places_.size());
      if (!is_unlisted) continue;
      // A warp that is leaving can be sampled on the branch that closes its function.
      if (style_.is_sampled && last && pc > last->pc) {
        entry->second.instruction = {pc, "BRA", "BRA", last->file, last->line};
        continue;
      }
      job_.warn_of_missing(fmt::format(
          "Instructions of {:.200} could not be disassembled, so they have no opcode or line.",
          kernel.name.name));
    }
    for (auto& [pc, counted] : by_pc) {
      if (!style_.is_sampled || counts.contains(pc)) code.push_back(std::move(counted));
    }
  }
  return code;
}

void SourceRows::store_total(results::Series series, const KernelCounts& kernel) {
  Counts total;
  for (const Counted& each : code_of(kernel)) add_to(total, each.counts);
  put(series, row_of(kernel, total));
}

void SourceRows::store_instructions(const KernelCounts& kernel) {
  const std::vector<Counted> code = code_of(kernel);
  for (const auto& [instruction, function, counts] : code) {
    StoredRow row = row_of(kernel, counts);
    row.keys.set(keys::function, unless_empty(function)).set(keys::pc, instruction.pc);
    row.keys.set(keys::opcode, unless_empty(instruction.opcode));
    row.keys.set(keys::sass, unless_empty(instruction.sass));
    set_line(row, instruction.file, instruction.line);
    put(results::instruction_series, std::move(row));
  }
}

// The most counted first. Those with no count are left out, unless that is all of them.
void SourceRows::store_opcodes(const KernelCounts& kernel) {
  const std::vector<Counted> code = code_of(kernel);
  std::map<std::string, Counts> sums;
  for (const Counted& each : code) add_to(sums[each.instruction.opcode], each.counts);
  std::vector<std::pair<std::string, Counts>> opcodes(sums.begin(), sums.end());
  std::ranges::stable_sort(opcodes, std::greater(), &std::pair<std::string, Counts>::second);
  for (const auto& [opcode, counts] : opcodes) {
    if (counts == Counts(counts.size()) && counts != opcodes.front().second) break;
    StoredRow row = row_of(kernel, counts);
    row.keys.set(keys::opcode, unless_empty(opcode));
    put(results::opcode_series, std::move(row));
  }
}

// Files come in the order of their first instruction.
void SourceRows::store_lines(const KernelCounts& kernel) {
  const std::vector<Counted> code = code_of(kernel);
  std::vector<std::string> files;
  std::map<std::pair<std::size_t, int>, Counts> sums;
  for (const auto& [instruction, function, counts] : code) {
    const std::size_t file = std::ranges::find(files, instruction.file) - files.begin();
    if (file == files.size()) files.push_back(instruction.file);
    add_to(sums[{file, instruction.line}], counts);
  }
  std::vector<std::pair<std::pair<std::size_t, int>, Counts>> lines(sums.begin(), sums.end());
  if (style_.is_sampled)
    std::ranges::stable_sort(lines, std::greater(),
                             [](const auto& line) { return line.second.front(); });
  ++kernels_;
  if (std::ranges::none_of(code, [](const Counted& each) { return each.instruction.line > 0; }))
    ++without_lines_;
  for (const auto& [where, counts] : lines) {
    const auto& [file, line] = where;
    StoredRow row = row_of(kernel, counts);
    set_line(row, files[file], line);
    row.keys.set(keys::source, files_.text_of(files[file], line));
    put(results::line_series, std::move(row));
  }
}

void SourceRows::warn_of_missing_lines(std::string_view other_grouping) {
  if (without_lines_ == 0) return;
  job_.warn(
      fmt::format("{} of {} kernels have no line information, so each is one row by line. "
                  "Compile them with -lineinfo, or read the results by {}.",
                  without_lines_, kernels_, other_grouping));
}

StoredRow SourceRows::row_of(const KernelCounts& kernel, const Counts& counts) {
  StoredRow row{.name = job_.rows.name_id(kernel.name), .inputs = kernel.inputs};
  row.keys.set(keys::name, {}).set(keys::symbol, {});
  if (style_.add_keys) style_.add_keys(row.keys, counts);
  for (std::size_t metric = 0; metric < places_.size(); ++metric) {
    if (places_[metric] < row.inputs.size()) row.inputs[places_[metric]] = counts.at(metric);
  }
  if (std::ranges::any_of(row.inputs, [](double input) { return std::isnan(input); })) {
    row.reason = style_.why_missing;
  }
  return row;
}

void SourceRows::put(results::Series series, StoredRow row) {
  job_.rows.put(series, {next_position_++}, std::move(row));
}

}  // namespace counterbook::profiler
