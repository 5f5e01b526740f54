#include "profiler/modes/survey/worker/value_sampler.hpp"

#include <optional>

#include "catalog/counter_image.hpp"
#include "profiler/modes/sample/worker/sampler.hpp"
#include "profiler/modes/survey/messages.hpp"

namespace counterbook::profiler {

void sample_values() {
  std::optional<catalog::ImageEvaluator> evaluator;
  sample_for_job([&](agent::JobLink& link, const wire::Samples& message, auto image) {
    if (!evaluator)
      evaluator.emplace(link.settings.chip, link.settings.metrics, catalog::List::sample);
    if (message.samples.empty()) return;
    const wire::Sample& first = message.samples.front();
    const std::int64_t origin_ns = catalog::gpu_times_of_sample(image, first.range).first;
    std::vector<double> numbers;
    for (const wire::Sample& sample : message.samples) {
      const auto [start_ns, end_ns] = catalog::gpu_times_of_sample(image, sample.range);
      numbers.push_back(static_cast<double>(start_ns - origin_ns));
      numbers.push_back(static_cast<double>(end_ns - origin_ns));
      const std::vector<double> values = evaluator->evaluate(image, sample.range);
      numbers.insert(numbers.end(), values.begin(), values.end());
    }
    link.channel.send(
        wire::SampleValues{origin_ns, first.start_ns - origin_ns},
        {reinterpret_cast<const std::uint8_t*>(numbers.data()), numbers.size() * sizeof(double)});
  });
}

}  // namespace counterbook::profiler
