#pragma once

#include "translator/column.hpp"

namespace counterbook::analysis {

// 1 where more is better, -1 where less is, and 0 where neither is in itself.
int direction_of(const translator::Column& column, bool is_count);

}  // namespace counterbook::analysis
