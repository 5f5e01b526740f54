#include "profiler/modes/explain/worker/shape_times.hpp"

#include <algorithm>

#include "profiler/modes/explain/options.hpp"
#include "profiler/modes/kernel/witnesses.hpp"

namespace counterbook::profiler {

namespace {

constexpr std::size_t most_shapes = 24;
constexpr double share_that_matters = 0.02;
// Some launches go to passes that other shapes called for.
constexpr int launches_per_pass = 3;

}  // namespace

void ShapeTimes::add(const Shape& more) {
  const auto [entry, is_new] =
      shapes_.try_emplace({more.name.symbol, more.grid, more.block, more.dynamic_shared}, more);
  if (is_new) return;
  entry->second.launches += more.launches;
  entry->second.time_ns += more.time_ns;
}

std::vector<const ShapeTimes::Shape*> ShapeTimes::by_time() const {
  std::vector<const Shape*> all;
  all.reserve(shapes_.size());
  for (const auto& [key, shape] : shapes_) all.push_back(&shape);
  std::ranges::stable_sort(all, std::greater(), &Shape::time_ns);
  return all;
}

ShapeTimes::Choice ShapeTimes::choose(int passes, std::optional<bool> rotates) const {
  Choice choice{by_time()};
  double total_ns = 0;
  for (const Shape* shape : choice.shapes) total_ns += shape->time_ns;
  const auto matters = [&](const Shape* shape) {
    return shape->time_ns >= share_that_matters * total_ns;
  };
  const auto repeats = [&](const Shape* shape) {
    return shape->launches >= std::int64_t{launches_per_pass} * passes;
  };
  choice.rotates = rotates.value_or(
      std::ranges::any_of(choice.shapes, repeats) &&
      std::ranges::all_of(choice.shapes, [&](auto* its) { return repeats(its) || !matters(its); }));
  if (choice.rotates) {
    std::erase_if(choice.shapes, [&](auto* its) { return !repeats(its) && !matters(its); });
  }
  choice.shapes.resize(std::min(choice.shapes.size(), most_shapes));
  return choice;
}

void ShapeTimes::store(JobContext& job) const {
  const std::vector<std::string>& inputs = job.plan.inputs;
  std::int64_t position = 0;
  for (const Shape* shape : by_time()) {
    StoredRow row{.name = job.rows.name_id(shape->name),
                  .inputs = std::vector(inputs.size(), not_collected)};
    row.inputs.at(std::ranges::find(inputs, witness::duration) - inputs.begin()) = shape->time_ns;
    row.keys.set(keys::name, {}).set(keys::symbol, {}).set(keys::invocations, shape->launches);
    row.keys.set(keys::grid, shape->grid).set(keys::block, shape->block);
    row.keys.set(keys::dynamic_shared, shape->dynamic_shared);
    if (shape->range) row.keys.set(keys::range, results::without_running_numbers(*shape->range));
    job.rows.put(results::time_series, {position++}, std::move(row));
  }
}

}  // namespace counterbook::profiler
