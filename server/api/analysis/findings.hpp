#pragma once

#include "analysis/findings.hpp"
#include "server/api/operation.hpp"

namespace counterbook {

namespace api {

Operation<analysis::Findings> get_findings();

}  // namespace api

template <>
struct Fields<analysis::Finding> {
  static constexpr auto title = "Finding";
  static void list(auto& field, const analysis::Finding& finding) {
    field("rule", finding.rule);
    field("summary", finding.summary);
    field("evidence", finding.evidence, "Of a kernel: values of preset:explain, for one launch.");
    field("advice", finding.advice);
    field("gain", finding.gain, "An estimate of the share of the time that a fix could save.");
    field("file", or_null(finding.file));
    field("line", finding.line);
  }
};

template <>
struct Fields<analysis::KernelFindings> {
  static constexpr auto title = "KernelFindings";
  static void list(auto& field, const analysis::KernelFindings& kernel) {
    field("name", kernel.name);
    field("short_name", kernel.short_name);
    field("range", or_null(kernel.range),
          "The NVTX range around its costliest shape's first launch.");
    field("launches", kernel.launches);
    field("share", kernel.share, "Of all the kernels' time, from 0 to 1.");
    field("duration", kernel.duration, "Of all its launches, in nanoseconds.");
    field("bound", or_null(kernel.bound), "dram, l2, l1, shared, compute, tensor or latency.");
    field("pct_of_roof", kernel.pct_of_roof, "How busy that unit is. For latency, the busiest.");
    field("findings", kernel.findings, "The greatest gain first.");
  }
};

template <>
struct Fields<analysis::Findings> {
  static constexpr auto title = "Findings";
  static void list(auto& field, const analysis::Findings& findings) {
    field("program", findings.program);
    field("kernels", findings.kernels, "By time.");
    field("unchecked", findings.unchecked, "The rules whose values the job lacks.");
  }
};

}  // namespace counterbook
