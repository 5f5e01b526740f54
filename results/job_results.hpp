#pragma once

#include <vector>

#include "results/reader.hpp"

namespace counterbook::results {

// One job's results, not yet read.
struct JobResults {
  Heading heading;  // by its default grouping
  Source source;
  std::vector<Grouping> groupings;
  bool has_every_launch = false;  // the job selected them all

  bool has(std::string_view by) const {
    return std::ranges::count(groupings, by, &Grouping::name) > 0;
  }

  // An empty name is the default. Throws an Error where the job has no such grouping.
  const Grouping& grouping(std::string_view by) const {
    return grouping_named(groupings, by, heading.mode);
  }

  Heading heading_by(std::string_view by) const {
    Heading its = heading;
    its.by = grouping(by);
    if (its.by.own_columns != nullptr) its.columns = its.by.own_columns(source.inputs);
    return its;
  }

  Reader read(std::string_view by, const Selection& selection = {}) const {
    return {heading_by(by), source, selection};
  }

  // The same rows under other formulas over the job's inputs.
  JobResults with_columns(std::vector<translator::Column> columns) const {
    JobResults other = *this;
    other.heading.columns = std::move(columns);
    for (Grouping& by : other.groupings) by.own_columns = nullptr;
    return other;
  }
};

}  // namespace counterbook::results
