#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "catalog/metric.hpp"
#include "profiler/wire/channel.hpp"
#include "profiler/wire/messages.hpp"

namespace counterbook::profiler {

// Reads counter images in a child process, on the CUPTI that recorded them: another version reads
// other values without an error, and a damaged image crashes any. Throws ProblemError.
class Evaluator {
 public:
  struct Setup {
    std::string chip;
    std::vector<std::string> metrics;
    catalog::List list = catalog::List::range;
    WIRE_MESSAGE(Setup, chip, metrics, list)
  };

  Evaluator(const std::string& cupti_path, const Setup& setup);
  ~Evaluator();
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  // The metrics of the first range, then those of the second, and so on. `no_value` stands where
  // CUPTI gives none.
  std::vector<double> evaluate(const wire::Bytes& image, const std::vector<std::size_t>& ranges);

  // Adds each range's raw counters to the sums named for it, so that a sum's ratios come out right.
  void add_to_sums(const wire::Bytes& image, const std::vector<std::vector<std::int64_t>>& sums);
  // The same for means, in which each counter is taken over the ranges that hold it.
  void add_to_means(const wire::Bytes& image, const std::vector<std::vector<std::int64_t>>& means);
  std::vector<double> take_sum(std::int64_t sum);

  // A Schedule: see catalog::witnessed_passes().
  wire::Frame witnessed_passes(const std::vector<std::vector<std::string>>& witnesses);

 private:
  template <typename Message>
  wire::Frame ask(const Message& message, const wire::Bytes& blob = {});

  pid_t pid_ = 0;
  std::optional<wire::Channel> channel_;
};

// The child's side, on its standard input.
void serve_evaluations();

}  // namespace counterbook::profiler
