#pragma once

#include <optional>
#include <set>
#include <vector>

#include "profiler/wire/messages.hpp"

namespace counterbook::profiler {

// Sorts the measured launches of one shape into groups that did the same work. Only a group's
// passes may be put together, because one kernel and grid can do different work.
class AlikeLaunches {
 public:
  struct Launch {
    int pass = 0;
    double instructions = 0;
    std::optional<double> duration_ns;  // none in a pass of software counters
  };

  struct Group {
    double instructions = 0;
    double total_ns = 0;
    int timed = 0;  // of its launches, those with a duration
    int launches = 0;
    std::set<int> passes;
    bool is_exact = true;  // they all executed as many instructions

    bool repeats() const { return launches > 1 && timed > 0; }
  };

  explicit AlikeLaunches(int passes) : launches_in_pass_(passes) {}

  // Returns the place of its group. Throws for a pass that there is not.
  std::size_t add(const Launch& launch);

  const std::vector<Group>& groups() const { return groups_; }
  bool has_hardware_passes(const Group& group) const { return lacking(group, false).empty(); }
  bool has_all_passes(const Group& group) const { return lacking(group, true).empty(); }

  // Without passes once more launches would add nothing, or too many have been tried.
  wire::Rotation::Need need() const;

 private:
  std::vector<int> lacking(const Group& group, bool with_software) const;

  std::vector<Group> groups_;
  std::vector<int> launches_in_pass_;
  std::set<int> software_passes_;
};

}  // namespace counterbook::profiler
