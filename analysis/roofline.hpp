#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/job_results.hpp"

namespace counterbook::analysis {

// A peak rate: of operations in one precision, or of bytes at one level of memory.
struct Roof {
  std::string key;  // as "fp32", "tensor_bf16" or "dram"
  std::string label;
  std::string unit;  // FLOP, OP or B
  bool approximate = false;
  double peak = 0;               // for each second
  std::optional<double> amount;  // the kernel's, over all its launches
};

struct RooflinePoint {
  std::string ceiling;   // the key of the precision that it stands for
  std::string slope;     // and of the level of memory
  double intensity = 0;  // operations for each byte
  double rate = 0;       // operations for each second
  std::string roof;      // the lower of the two at this intensity
  double limit = 0;      // the rate which that allows

  double pct_of_roof() const { return limit > 0 ? 100 * rate / limit : 0; }
};

// A kernel has roofs of its own, because they follow its clock rate and its use of sparsity.
struct KernelRoofline {
  std::string name;
  std::string short_name;
  std::vector<Roof> ceilings;
  std::vector<Roof> slopes;
  std::optional<RooflinePoint> point;
  std::string reason;  // for no point
};

struct RooflineView {
  std::string precision;  // empty for each kernel's main one
  std::string level;      // empty for the first that has a peak
};

// From a summary's columns of preset:roofline.
KernelRoofline roofline_of(const results::Heading& heading, const results::Row& kernel,
                           const RooflineView& view = {});

bool has_roofline(const results::Heading& heading);

// Throws an Error where the job lacks those columns, or the view names one that it lacks.
std::vector<KernelRoofline> roofline(const results::JobResults& job, const RooflineView& view);

}  // namespace counterbook::analysis
