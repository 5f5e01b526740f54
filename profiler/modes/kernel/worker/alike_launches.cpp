#include "profiler/modes/kernel/worker/alike_launches.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace counterbook::profiler {

namespace {

using Group = AlikeLaunches::Group;

constexpr double timing_noise_ns = 1500;
constexpr double most_time_apart = 0.25;
// A kernel that polls executes another number of instructions each time.
constexpr double most_instructions_apart = 0.03;
constexpr double most_time_apart_then = 0.1;
constexpr int most_launches_per_pass = 12;
constexpr int fewest_timed_launches = 8;  // which show whether a shape does several kinds of work
constexpr int most_groups_at_once = 6;

double apart(double a, double b, double noise = 0) {
  return a == b ? 0 : std::max(0.0, std::abs(a - b) - noise) / std::max(a, b);
}

// In instructions, and then in time. None where they are not alike.
std::optional<std::pair<double, double>> distance(const Group& group,
                                                  const AlikeLaunches::Launch& launch) {
  const double instructions = apart(group.instructions, launch.instructions);
  const double time =
      launch.duration_ns && group.timed > 0
          ? apart(group.total_ns / group.timed, *launch.duration_ns, timing_noise_ns)
          : 0;
  const bool may_poll = !group.is_exact || group.launches == 1;
  const bool is_alike = instructions == 0 ? time <= most_time_apart
                                          : may_poll && instructions <= most_instructions_apart &&
                                                time <= most_time_apart_then;
  return is_alike ? std::optional(std::pair(instructions, time)) : std::nullopt;
}

}  // namespace

std::size_t AlikeLaunches::add(const Launch& launch) {
  ++launches_in_pass_.at(launch.pass);
  if (!launch.duration_ns) software_passes_.insert(launch.pass);
  std::size_t place = groups_.size();
  std::optional<std::pair<double, double>> least;
  for (std::size_t each = 0; each < groups_.size(); ++each) {
    const auto its = distance(groups_[each], launch);
    if (its && (!least || its < least)) std::tie(place, least) = std::tie(each, its);
  }
  if (!least) groups_.push_back({launch.instructions});
  Group& group = groups_[place];
  group.is_exact = group.is_exact && group.instructions == launch.instructions;
  group.instructions += (launch.instructions - group.instructions) / ++group.launches;
  group.total_ns += launch.duration_ns.value_or(0);
  group.timed += launch.duration_ns ? 1 : 0;
  group.passes.insert(launch.pass);
  return place;
}

std::vector<int> AlikeLaunches::lacking(const Group& group, bool with_software) const {
  std::vector<int> passes;
  for (int pass = 0; pass < std::ssize(launches_in_pass_); ++pass) {
    if (group.passes.contains(pass)) continue;
    if (with_software || !software_passes_.contains(pass)) passes.push_back(pass);
  }
  return passes;
}

wire::Rotation::Need AlikeLaunches::need() const {
  const int launches = std::reduce(launches_in_pass_.begin(), launches_in_pass_.end());
  if (launches >= most_launches_per_pass * std::ssize(launches_in_pass_)) return {};
  const int kinds = std::max(1, static_cast<int>(std::ranges::count_if(groups_, &Group::repeats)));

  // Patched code changes what a kernel that polls executes, so those passes get few tries.
  const auto wanted_by = [&](const Group& group) {
    std::vector<int> passes = lacking(group, true);
    std::erase_if(passes, [&](int pass) {
      return software_passes_.contains(pass) && launches_in_pass_[pass] > 2 * kinds;
    });
    return passes;
  };
  // A few launches that are like no other, as a cold first one, are not waited for.
  int whole = 0;
  int strays = 0;
  int timed = 0;
  for (const Group& group : groups_) {
    timed += group.timed;
    if (has_hardware_passes(group)) whole += group.launches;
    if (!has_hardware_passes(group) && !group.repeats()) strays += group.timed;
  }
  const Group* largest = nullptr;
  for (const Group& group : groups_) {
    const bool matters = group.repeats() || whole == 0 || (group.timed > 0 && whole < 4 * strays);
    if (!matters || wanted_by(group).empty()) continue;
    if (largest == nullptr || group.timed >= largest->timed) largest = &group;
  }
  if (largest == nullptr && timed >= fewest_timed_launches) return {};
  if (largest == nullptr) {
    return {.passes = lacking({}, false), .launches = fewest_timed_launches - timed};
  }
  const int at_once = has_hardware_passes(*largest) ? 2 * kinds : kinds;
  return {.passes = wanted_by(*largest), .launches = std::min(at_once, most_groups_at_once)};
}

}  // namespace counterbook::profiler
