#include "profiler/modes/kernel/agent/pass_chooser.hpp"

#include <algorithm>
#include <utility>

namespace counterbook::profiler::agent {

namespace {

// Ending a batch and beginning another costs as much as measuring this many launches.
constexpr int most_passengers = 32;

}  // namespace

bool PassChooser::wants(std::int64_t shape) {
  if (!is_done(shape)) {
    passengers_left_ = most_passengers;
    return true;
  }
  if (passengers_left_ == 0) return false;
  --passengers_left_;
  return true;
}

bool PassChooser::ends_batch(std::int64_t shape) const {
  const Shape& its = shapes_.at(shape);
  return !its.is_done() && its.in_this_batch >= (its.need ? its.need->launches : 1);
}

int PassChooser::begin_batch(std::int64_t shape, int passes) {
  for (auto& [id, each] : shapes_) each.in_this_batch = 0;
  pass_ = (pass_ + 1) % passes;
  const Shape& its = shapes_.at(shape);
  const bool has_had_pass = !its.is_done() && its.passes.contains(pass_);
  if (!std::exchange(has_repeated_pass_, false) && !has_had_pass) return pass_;
  for (const wire::Rotation::Need& need : ask_(pass_).needs) shapes_[need.shape].need = need;
  if (!its.need || its.is_done()) return pass_;
  const auto next = std::ranges::lower_bound(its.need->passes, pass_);
  return pass_ = next != its.need->passes.end() ? *next : its.need->passes.front();
}

void PassChooser::count(std::int64_t shape) {
  Shape& its = shapes_.at(shape);
  ++its.in_this_batch;
  if (!its.passes.insert(pass_).second && !its.is_done()) has_repeated_pass_ = true;
}

}  // namespace counterbook::profiler::agent
