#include "profiler/worker/run/hang_watch.hpp"

#include <fmt/format.h>

#include "profiler/kernel_names.hpp"

namespace counterbook::profiler {

namespace {

constexpr std::chrono::seconds patience(4);

}  // namespace

void HangWatch::check(wire::SharedState::Awaited awaited, Clock::time_point now) {
  if (std::exchange(awaited_, awaited) != awaited) {
    since_ = now;
    std::erase(job_.status.warnings, std::exchange(warning_, {}));
  }
  const auto symbol = symbols_.find({+awaited.pid, +awaited.kernel});
  if (symbol == symbols_.end() || !warning_.empty() || now - since_ < patience) return;
  warning_ = fmt::format(
      "{:.300} has not ended after {} s. A measured kernel runs alone, so if it and another kernel "
      "wait for each other, it never will. Leave both out with `kernels`, or use the mode survey, "
      "trace, sm or sample, in which kernels run side by side.",
      demangled(symbol->second), patience.count());
  job_.warn(warning_);
}

}  // namespace counterbook::profiler
