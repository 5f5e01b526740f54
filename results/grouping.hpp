#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "results/keys.hpp"
#include "translator/column.hpp"

namespace counterbook::results {

// The name under which rows of one kind are stored.
using Series = std::string_view;
inline constexpr Series launch_series = "launch";

// Where a table on a terminal shows a row's keys.
struct TableLayout {
  KeyList title;                         // above each run of rows that share them
  KeyList leading;                       // before the values; empty for all that tell rows apart
  const AnyKey* trailing = &keys::name;  // a long text, after the values
  bool is_timeline = false;              // rows are spans of time, and are printed as they arrive
  // With more launches than this, the table is by `coarser`, unless this grouping was asked for.
  std::int64_t most_launches = 0;
  std::string_view coarser;
  std::string_view sort;         // the column that ranks the rows, unless another was asked for
  std::size_t most_columns = 0;  // with more than this, only the first is shown
};

// One way to read a job's rows: what `by` names.
struct Grouping {
  std::string_view name;
  Series series;
  KeyList keys;             // all that its rows can have, in the order of CSV's columns
  bool summarises = false;  // one row for each name in the series, if its keys have `name`
  TableLayout table;
  KeyList apart;  // of a summary: rows of one name that differ in these are not taken together
  bool is_stored = false;                // as summaries: see store/stored_summary.hpp
  KeyList more_keys;                     // in JSON and not in CSV, whose columns keep their places
  void (*gather)(Keys& keys) = nullptr;  // of a summary: makes rows alike that are to be one
  // Where its rows have other values than the job's columns: those, from the job's inputs.
  std::vector<translator::Column> (*own_columns)(const std::vector<std::string>& inputs) = nullptr;
};

// The first for an empty name. Throws an Error where there is no such.
const Grouping& grouping_named(std::span<const Grouping> all, std::string_view name,
                               std::string_view mode);

inline Grouping by_launch(KeyList keys, KeyList more_keys = {}) {
  return {.name = "launch",
          .series = launch_series,
          .keys = std::move(keys),
          .table = {.most_launches = 40, .coarser = "kernel"},
          .more_keys = std::move(more_keys)};
}

// `shared` are keys that all the rows of one name agree on.
inline Grouping summary_of(Series series, std::string_view name, const KeyList& shared) {
  KeyList all{&keys::name, &keys::invocations};
  all.insert(all.end(), shared.begin(), shared.end());
  return {name, series, all, true};
}

inline Grouping by_kernel(const KeyList& shared = {&keys::symbol}) {
  return summary_of(launch_series, "kernel", shared);
}

// A shape is a kernel with its grid, block and shared memory.
inline Grouping by_shape(KeyList shared = {&keys::symbol}) {
  const KeyList shape{&keys::grid, &keys::block, &keys::dynamic_shared};
  shared.insert(shared.end(), shape.begin(), shape.end());
  Grouping by = summary_of(launch_series, "shape", shared);
  by.apart = shape;
  return by;
}

// All of a rank's launches taken together.
Grouping by_rank();

// Ranges that differ only in a running number are one. `of` is the key that names a row's range.
Grouping by_range(const TextKey& of);

// "step 12" gives "step N", and "aten::mm, seq = 3, op_id = 7" gives "aten::mm".
std::string without_running_numbers(std::string range);

}  // namespace counterbook::results
