#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "results/job_results.hpp"

namespace counterbook::analysis {

enum class Verdict {
  same,  // within the launches' own spread
  better,
  worse,
  changed,  // neither more nor less of it is better in itself
  unknown,  // a value is missing
};

struct ValueChange {
  std::string column;  // as A names it
  std::string unit;
  std::optional<double> a;
  std::optional<double> b;
  bool is_mean = false;          // of one launch, because the overall values cannot be compared
  std::optional<double> change;  // (b - a) / |a|
  double spread = 0;             // of one launch's value
  Verdict verdict = Verdict::unknown;
  std::string caution;                              // why a value is missing, or may be off
  bool is_empty_ratio = false;                      // in both jobs, there was nothing to count
  std::optional<std::pair<double, double>> totals;  // of a count, in A and in B
};

struct KernelChange {
  std::string name;
  std::string name_in_b;
  std::string short_name;
  std::int64_t launches_a = 0;
  std::int64_t launches_b = 0;
  std::vector<ValueChange> values;
};

struct Diff {
  std::vector<KernelChange> kernels;  // in A's order
  std::vector<std::string> only_in_a;
  std::vector<std::string> only_in_b;
  std::vector<std::string> warnings;
  std::vector<std::string> failures;  // the checks that hold, each in a sentence
};

struct DiffRequest {
  // Compares only these two kernels. One alone stands for both.
  std::string kernel_a;
  std::string kernel_b;
  std::vector<std::string> fail_if;  // as "duration>+5%"
};

// Throws an Error where the jobs have no values in common, or a check is malformed.
Diff diff(const results::JobResults& a, const results::JobResults& b, const DiffRequest& request);

}  // namespace counterbook::analysis
