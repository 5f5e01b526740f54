#include "analysis/spread.hpp"

#include <algorithm>

namespace counterbook::analysis {

namespace {

constexpr std::int64_t most_launches_of_a_shape = 1000;

struct Shape {
  std::int64_t launches = 0;
  std::vector<std::vector<double>> values;  // by column
};

// Of few values it takes more than half, lest two that happen to be close stand for all.
double shortest_half(std::vector<double>& values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const std::size_t steps = (values.size() - (values.size() < 10 ? 0 : 1)) / 2;
  double shortest = values.back() - values.front();
  for (std::size_t i = steps; i < values.size(); ++i) {
    shortest = std::min(shortest, values[i] - values[i - steps]);
  }
  return shortest;
}

}  // namespace

Spreads spreads_of(const results::JobResults& job) {
  if (!job.has("launch")) return {};
  const std::size_t columns = job.heading.columns.size();
  const results::KeyList of_shape = results::by_shape().apart;
  results::Heading heading = job.heading;
  heading.by = job.grouping("launch");
  heading.by.keys.insert(heading.by.keys.end(), of_shape.begin(), of_shape.end());
  heading.by.keys.push_back(&results::keys::symbol);
  results::Reader reader(heading, job.source);

  std::map<results::KernelId, std::map<std::vector<results::KeyValue>, Shape>> kernels;
  while (const auto row = reader.next_row()) {
    Shape& shape = kernels[results::kernel_id(row->keys)][row->keys.values_of(of_shape)];
    if (++shape.launches > most_launches_of_a_shape) continue;
    shape.values.resize(columns);
    for (std::size_t i = 0; i < columns; ++i) {
      if (const auto number = row->cells[i].value.number) shape.values[i].push_back(*number);
    }
  }

  Spreads spreads;
  for (auto& [name, shapes] : kernels) {
    double launches = 0;
    for (const auto& [keys, shape] : shapes) launches += static_cast<double>(shape.launches);
    std::vector<double>& spread = spreads[name] = std::vector<double>(columns);
    for (auto& [keys, shape] : shapes) {
      for (std::size_t i = 0; i < columns; ++i) {
        spread[i] +=
            shortest_half(shape.values[i]) * static_cast<double>(shape.launches) / launches;
      }
    }
  }
  return spreads;
}

}  // namespace counterbook::analysis
