#pragma once

#include "base/formats/json_writer.hpp"
#include "base/formats/schema.hpp"
#include "results/reader.hpp"

namespace counterbook::results {

// The heading, the rows that are left in the reader's page, and `next`.
void write_json(Reader& reader, JsonWriter& json);

// Of that, for the results of any of these modes and groupings.
Json json_schema(Schemas& schemas, const std::vector<std::string>& modes,
                 const std::vector<std::string>& groupings, const KeyList& keys);

inline std::vector<std::string> column_statuses() { return {"exact", "approximate"}; }

}  // namespace counterbook::results

template <>
struct counterbook::Fields<counterbook::translator::Column> {
  static constexpr auto title = "Column";
  static void list(auto& field, const translator::Column& column) {
    field("name", column.name, "Unique. What was typed, where that gives one column.");
    field("input", column.input, "What was typed.");
    field("status", Choice<results::column_statuses>{column.status});
    field("unit", or_null(column.unit));
    field("expression", or_null(column.expression));
    field("note", or_null(column.note), "How an approximate value differs.");
    field("nvprof", or_null(column.nvprof), "The legacy name, where it is one.");
  }
};

template <>
struct counterbook::Fields<counterbook::results::Conditions> {
  static constexpr auto title = "Conditions";
  static void list(auto& field, const results::Conditions& conditions) {
    field("device", conditions.device);
    field("device_name", or_null(conditions.device_name));
    field("chip", or_null(conditions.chip));
    field("cupti_version", conditions.cupti_version, "Of the library that recorded the counters.");
    field("counterbook_version", or_null(conditions.counterbook_version));
    field("passes", conditions.passes);
    field("runs", conditions.runs, "How often the program ran.");
    field("replay", or_null(conditions.replay),
          "The one that was used: none, kernel, application or rotate.");
    field("flush_cache", conditions.flush_cache);
    field("could_replay", conditions.could_replay,
          "False for a mode in which passes, replay and caches say nothing.");
    field("imported_from", or_null(conditions.imported_from), "The tool that ran it, if another.");
    field("clock_rate_mhz", conditions.clock_rate_mhz,
          "The SMs' highest. Clocks are never changed.");
  }
};
