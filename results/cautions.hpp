#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "base/enum_names.hpp"
#include "translator/column.hpp"

namespace counterbook::results {

// Why some of a row's values may be off. The names are part of the jobs database's format.
enum class Caution {
  cold_caches,
  child_kernels,
  green_context,
  whole_graph,
  unlike_launches,
  other_threads,
  own_samples,
  shared_samples,
  other_ranks,
  unknown,  // stands for any name that a newer counterbook stored
};

using Cautions = std::set<Caution>;

// Those that can affect one of the column's inputs.
Cautions cautions_that_apply(const translator::Column& column);

// A whole sentence, which lasts as long as the process.
std::string_view text_of(Caution caution);

}  // namespace counterbook::results
