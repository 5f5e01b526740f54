#pragma once

#include <functional>
#include <span>

#include "profiler/agent/job_link.hpp"
#include "profiler/modes/sample/messages.hpp"

namespace counterbook::profiler {

// Gives samples to the worker. It is called on a thread of its own, one call at a time.
using Deliver = std::function<void(agent::JobLink& link, const wire::Samples& message,
                                   std::span<const std::uint8_t> image)>;

// The sampler's process. It returns when the job's duration is over, or the worker says to stop.
void sample_for_job(const Deliver& deliver);

}  // namespace counterbook::profiler
