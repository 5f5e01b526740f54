#pragma once

#include <cupti.h>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "profiler/agent/job_link.hpp"
#include "profiler/modes/trace/messages.hpp"

namespace counterbook::profiler::agent {

// Sends the worker what CUPTI's Activity API records. A process has one. Thread-safe.
class ActivityStream {
 public:
  using Review = std::function<void(wire::Activity& activity, bool is_on_device)>;

  // `review` sees each activity before it is sent or left out.
  explicit ActivityStream(JobLink& link, Review review = {});

  void set_enabled(bool enabled);

  // What it has to be told, by whoever has CUPTI's one subscription.
  void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& resource);
  void on_launch(std::int64_t correlation);  // on the thread that makes it
  static constexpr std::array resources{CUPTI_CBID_RESOURCE_CONTEXT_CREATED,
                                        CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
                                        CUPTI_CBID_RESOURCE_MODULE_LOADED};

  void tick();
  static void finish();

 private:
  using Ranges = std::shared_ptr<const std::vector<wire::NvtxBegin>>;

  static void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size,
                                   std::size_t* most_records);
  static void CUPTIAPI take_buffer_back(CUcontext context, std::uint32_t stream,
                                        std::uint8_t* buffer, std::size_t size, std::size_t used);
  void hand_over(std::uint8_t* buffer, std::size_t used, std::size_t dropped);
  void add_ranges(wire::Activities& message);

  JobLink& link_;
  Review review_;
  wire::TraceSettings settings_;
  std::atomic<bool> enabled_ = false;
  int ticks_ = 0;

  std::mutex mutex_;
  std::set<std::int64_t> foreign_contexts_;
  std::set<std::string> unreported_parents_;

  std::mutex buffers_mutex_;
  std::map<const std::uint8_t*, std::int64_t> lent_at_ns_;

  std::mutex ranges_mutex_;
  std::map<std::int64_t, Ranges> ranges_;  // by the correlation id of a launch
};

}  // namespace counterbook::profiler::agent
