#pragma once

#include "analysis/diff.hpp"

namespace counterbook::analysis {

// Adds a failure for each kernel on which a check holds. A check is COLUMN>BOUND or COLUMN<BOUND,
// where the bound is a change (+5%, -3%, +100) or B's value (100). The column is one of those that
// the jobs share, under either's name, or else `duration` or `launches`.
// A bound with no % on a count is on the kernel's total, however many launches that has.
// A check never passes for want of values. Throws an Error where it is malformed.
void add_failures(const std::string& check, const std::vector<translator::Column>& of_a,
                  const std::vector<translator::Column>& of_b, Diff& diff);

}  // namespace counterbook::analysis
