#include "profiler/modes/trace/agent/activity_stream.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "profiler/agent/driver_hooks.hpp"
#include "profiler/agent/launches/module_facts.hpp"
#include "profiler/agent/nvtx/nvtx_ranges.hpp"
#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/trace/agent/activity_records.hpp"

// CUPTI exports it, and does not declare it.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" CUptiResult cuptiActivityEnableRawTimestamps(std::uint8_t enable);

namespace counterbook::profiler::agent {

namespace {

constexpr std::size_t buffer_size = 1 << 20;
constexpr int ticks_per_flush = 5;
constexpr std::size_t most_remembered_launches = 1 << 18;  // far more than a GPU queues

ActivityStream* instance = nullptr;  // CUPTI's buffer callbacks take no pointer of ours

// CUPTI's clock of the host.
std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

ActivityStream::ActivityStream(JobLink& link, Review review)
    : link_(link), review_(std::move(review)) {
  if (link.settings.of_mode.is_object()) link.settings.of_mode.get_to(settings_);
  instance = this;
  if (settings_.is_on_gpu_clock) CUPTI_CALL(cuptiActivityEnableRawTimestamps, 1);
  CUPTI_CALL(cuptiActivityRegisterCallbacks, lend_buffer, take_buffer_back);
}

void ActivityStream::set_enabled(bool enabled) {
  if (enabled_.exchange(enabled) == enabled) return;
  std::vector kinds{
      settings_.serialises ? CUPTI_ACTIVITY_KIND_KERNEL : CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
      CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
  if (settings_.has_calls) {
    kinds.insert(kinds.end(), {CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_DRIVER});
  }
  for (const auto kind : kinds) {
    if (enabled) {
      CUPTI_CALL(cuptiActivityEnable, kind);
    } else {
      CUPTI_CALL(cuptiActivityDisable, kind);
    }
  }
}

void ActivityStream::on_resource(CUpti_CallbackId id, const CUpti_ResourceData& resource) {
  if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
    const auto parents = parent_kernels(cubin_of(resource));
    const std::scoped_lock lock(mutex_);
    unreported_parents_.insert(parents.begin(), parents.end());
  } else if (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED) {
    std::uint32_t device = 0;
    std::uint32_t context = 0;
    CUPTI_CALL(cuptiGetDeviceId, resource.context, &device);
    CUPTI_CALL(cuptiGetContextId, resource.context, &context);
    if (cuda::uuid_of(static_cast<CUdevice>(device)) != link_.settings.device_uuid) {
      const std::scoped_lock lock(mutex_);
      foreign_contexts_.insert(context);
    }
    finish_at_exit();
  } else {
    CUPTI_CALL(cuptiActivityFlushAll, 0);
  }
}

void ActivityStream::on_launch(std::int64_t correlation) {
  const NvtxScope nvtx(link_);
  if (!nvtx.in_a_range()) return;
  const std::scoped_lock lock(ranges_mutex_);
  Ranges ranges = ranges_.empty() ? nullptr : ranges_.rbegin()->second;
  const auto is_same = [](const NvtxScope::Range* open, const wire::NvtxBegin& last) {
    return open->begin.id == last.id;
  };
  if (!ranges || !std::ranges::equal(nvtx.ranges(), *ranges, is_same)) {
    std::vector<wire::NvtxBegin> open;
    for (const NvtxScope::Range* range : nvtx.ranges()) open.push_back(range->begin);
    ranges = std::make_shared<const std::vector<wire::NvtxBegin>>(std::move(open));
  }
  ranges_.insert_or_assign(ranges_.end(), correlation, std::move(ranges));
  if (ranges_.size() > most_remembered_launches) ranges_.erase(ranges_.begin());
}

// A record has its place in a buffer from its launch on. So all that began before the oldest buffer
// that CUPTI still has was lent has been sent.
void ActivityStream::tick() {
  if (++ticks_ % ticks_per_flush != 0) return;
  wire::Activities mark{.cupti_version = cuda::cupti_version(), .complete_until_ns = now_ns()};
  CUPTI_CALL(cuptiActivityFlushAll, 0);
  {
    const std::scoped_lock lock(buffers_mutex_);
    for (const auto& [buffer, lent_at_ns] : lent_at_ns_) {
      mark.complete_until_ns = std::min(mark.complete_until_ns, lent_at_ns);
    }
  }
  link_.channel.send(mark);
}

void ActivityStream::finish() {
  CUPTI_CALL(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

// CUPTI owns the buffer until it hands it back.
void CUPTIAPI ActivityStream::lend_buffer(std::uint8_t** buffer, std::size_t* size,
                                          std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::calloc(buffer_size, 1));
  *size = *buffer != nullptr ? buffer_size : 0;
  *most_records = 0;
  instance->link_.attempt([&] {
    const std::scoped_lock lock(instance->buffers_mutex_);
    if (*buffer != nullptr) instance->lent_at_ns_[*buffer] = now_ns();
  });
}

void CUPTIAPI ActivityStream::take_buffer_back(CUcontext context, std::uint32_t stream,
                                               std::uint8_t* buffer, std::size_t /*size*/,
                                               std::size_t used) {
  instance->link_.attempt([&] {
    std::size_t dropped = 0;
    CUPTI_CALL(cuptiActivityGetNumDroppedRecords, context, stream, &dropped);
    instance->hand_over(buffer, used, dropped);
    const std::scoped_lock lock(instance->buffers_mutex_);
    instance->lent_at_ns_.erase(buffer);
  });
  std::free(buffer);
}

void ActivityStream::hand_over(std::uint8_t* buffer, std::size_t used, std::size_t dropped) {
  wire::Activities message{read_activities(buffer, used), static_cast<std::int64_t>(dropped),
                           cuda::cupti_version()};
  const std::scoped_lock lock(mutex_);
  const auto is_foreign = [&](const wire::Activity& activity) {
    return foreign_contexts_.contains(activity.context);
  };
  for (wire::Activity& activity : message.activities) {
    if (review_) review_(activity, !is_foreign(activity));
    if (activity.kind == "kernel" && !is_foreign(activity) &&
        unreported_parents_.erase(activity.name) > 0) {
      link_.channel.send(wire::ParentKernel{activity.name});
    }
  }
  std::erase_if(message.activities, is_foreign);
  add_ranges(message);
  link_.channel.send(message);
}

void ActivityStream::add_ranges(wire::Activities& message) {
  const std::scoped_lock lock(ranges_mutex_);
  if (ranges_.empty()) return;
  std::map<Ranges, int> places;
  for (const wire::Activity& activity : message.activities) {
    const auto found = ranges_.find(activity.correlation);
    if (found == ranges_.end() || (activity.kind != "kernel" && activity.kind != "graph")) {
      message.ranges_of.push_back(-1);
      continue;
    }
    const Ranges& ranges = found->second;
    const auto [place, is_new] = places.try_emplace(ranges, static_cast<int>(places.size()));
    if (is_new) message.ranges.push_back(*ranges);
    message.ranges_of.push_back(place->second);
  }
}

}  // namespace counterbook::profiler::agent
