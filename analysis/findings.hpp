#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/job_results.hpp"

namespace counterbook::analysis {

struct Finding {
  std::string rule;
  std::string summary;
  std::map<std::string, double> evidence;
  std::string advice;
  std::optional<double> gain;  // the share of the time that a fix could save
  std::string file;
  std::optional<std::int64_t> line;

  std::string text() const;  // for people: what was found, where, and what to try
};

struct KernelFindings {
  std::string name;
  std::string short_name;
  std::string range;  // the innermost NVTX range around its costliest shape, if the job shows it
  std::int64_t launches = 0;
  std::optional<double> duration;  // of them all, in nanoseconds
  std::optional<double> share;     // of all kernels' time
  std::string bound;               // empty where the job does not show it
  std::optional<double> pct_of_roof;
  std::vector<Finding> findings;  // the greatest gain first
};

struct Findings {
  std::vector<Finding> program;
  std::vector<KernelFindings> kernels;  // by time
  std::vector<std::string> unchecked;   // rules for kernels, whose values the job lacks
};

// Concludes what the job's values allow. Throws an Error where its rows are not launches.
Findings findings_of(const results::JobResults& job);

}  // namespace counterbook::analysis
