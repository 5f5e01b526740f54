#include "profiler/modes/stalls/worker/stall_counts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "profiler/kernel_names.hpp"
#include "profiler/modes/stalls/keys.hpp"
#include "profiler/modes/stalls/messages.hpp"
#include "profiler/modes/stalls/reasons.hpp"

namespace counterbook::profiler {

StallCounts::StallCounts(JobContext& job) : job_(job), metrics_{std::string(sample_count)} {}

void StallCounts::add(const wire::Frame& frame) {
  if (!frame.is<wire::PcSamples>()) return;
  const auto message = frame.as<wire::PcSamples>();
  dropped_ += message.dropped;
  has_overflowed_ = has_overflowed_ || message.has_overflowed;
  std::vector<std::size_t> places;
  for (const std::string& reason : message.reasons) {
    places.push_back(std::ranges::find(metrics_, reason) - metrics_.begin());
    if (places.back() == metrics_.size()) metrics_.push_back(reason);
  }
  for (const wire::FunctionCounts& function : message.functions) {
    auto& by_pc = kernels_[function.symbol].functions[{function.cubin, function.symbol}];
    for (const auto& [pc, reason, samples] : function.counts) {
      const std::size_t place = places.at(reason);
      if (place == 0) continue;
      KernelCounts::Counts& counts = by_pc[pc];
      counts.resize(metrics_.size());
      counts[place] += static_cast<double>(samples);
      if (reason_in(metrics_[place]).empty()) continue;
      counts.front() += static_cast<double>(samples);
      samples_[function.symbol] += static_cast<double>(samples);
    }
  }
}

std::vector<KernelCounts> StallCounts::kernels(
    const std::function<bool(const std::string& symbol)>& is_wanted) {
  std::vector<KernelCounts> wanted;
  for (auto& [symbol, kernel] : std::exchange(kernels_, {})) {
    if (!is_wanted(symbol) || samples_[symbol] == 0) continue;
    kernel.name = {demangled(symbol), symbol};
    kernel.inputs.assign(job_.plan.inputs.size(), not_collected);
    wanted.push_back(std::move(kernel));
  }
  std::ranges::stable_sort(wanted, std::greater(),
                           [&](const KernelCounts& each) { return samples_[each.name.symbol]; });
  return wanted;
}

SourceStyle StallCounts::style() const {
  const auto name_stall = [this](results::Keys& keys, const KernelCounts::Counts& counts) {
    std::size_t most = 0;
    for (std::size_t place = 0; place < counts.size(); ++place) {
      if (reason_in(metrics_[place]).empty()) continue;
      if (most == 0 || counts[place] > counts[most]) most = place;
    }
    keys.set(keys::stall, std::string(reason_in(metrics_[most])));
  };
  return {.metrics = metrics_,
          .why_missing = "this GPU does not sample it",
          .is_sampled = true,
          .add_keys = name_stall};
}

void StallCounts::warn_of_losses() {
  const char* way = "Raise `period_log2`.";
  if (has_overflowed_) {
    job_.warn_of_missing(fmt::format("The GPU's buffer filled up, and samples were lost. {}", way));
  } else if (dropped_ > 0) {
    job_.warn_of_missing(fmt::format("The GPU dropped {} samples. {}", dropped_, way));
  }
}

}  // namespace counterbook::profiler
