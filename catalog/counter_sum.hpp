#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace counterbook::catalog {

// Adds up the raw counters of ranges into an image of one range. Like ImageEvaluator, it belongs in
// a child process.
class CounterSum {
 public:
  // `model` is a filled image of the same counters. The sum starts at nothing.
  explicit CounterSum(std::span<const std::uint8_t> model);
  CounterSum(const CounterSum&) = delete;
  CounterSum& operator=(const CounterSum&) = delete;

  void add(std::span<const std::uint8_t> image, std::size_t range_index);
  // In place of add(): each counter becomes the mean over the ranges that hold it.
  void add_to_mean(std::span<const std::uint8_t> image, std::size_t range_index);
  std::span<const std::uint8_t> image() const { return image_; }

 private:
  std::vector<std::uint8_t> image_;
  std::shared_ptr<void> combiner_;
};

}  // namespace counterbook::catalog
