#include "profiler/modes/trace/agent/activity_records.hpp"

#include <cupti.h>

#include <optional>

#include "profiler/cuda/libraries.hpp"

namespace counterbook::profiler::agent {

namespace {

// In the order of CUpti_ActivityMemcpyKind and CUpti_ActivityMemoryKind.
constexpr std::array directions{"Unknown", "HtoD", "DtoH", "HtoA", "AtoH", "AtoA",
                                "AtoD",    "DtoA", "DtoD", "HtoH", "PtoP"};
constexpr std::array memories{"Unknown", "Pageable", "Pinned", "Device",
                              "Array",   "Managed",  "Device", "Managed"};

const char* name_in(const auto& names, std::size_t index) {
  return names[index < names.size() ? index : 0];
}

wire::Activity timed(const char* kind, const char* name, const auto& record) {
  return {.kind = kind,
          .name = name != nullptr ? name : "",
          .start_ns = static_cast<std::int64_t>(record.start),
          .end_ns = static_cast<std::int64_t>(record.end),
          .correlation = record.correlationId};
}

wire::Activity on_gpu(const char* kind, const char* name, const auto& record) {
  wire::Activity activity = timed(kind, name, record);
  activity.context = record.contextId;
  activity.stream = record.streamId;
  return activity;
}

wire::Activity kernel(const CUpti_ActivityKernel9& record) {
  wire::Activity activity = on_gpu("kernel", record.name, record);
  activity.grid = {record.gridX, record.gridY, record.gridZ};
  activity.block = {record.blockX, record.blockY, record.blockZ};
  activity.cluster = {record.clusterX, record.clusterY, record.clusterZ};
  activity.registers = record.registersPerThread;
  activity.static_shared = record.staticSharedMemory;
  activity.dynamic_shared = record.dynamicSharedMemory;
  return activity;
}

wire::Activity copy(const auto& record) {
  wire::Activity activity = on_gpu("memcpy", name_in(directions, record.copyKind), record);
  activity.bytes = static_cast<std::int64_t>(record.bytes);
  activity.source_memory = name_in(memories, record.srcKind);
  activity.destination_memory = name_in(memories, record.dstKind);
  return activity;
}

wire::Activity fill(const CUpti_ActivityMemset4& record) {
  wire::Activity activity = on_gpu("memset", "", record);
  activity.bytes = static_cast<std::int64_t>(record.bytes);
  activity.source_memory = name_in(memories, record.memoryKind);
  return activity;
}

// A launch from the GPU has no call, so no correlation id.
wire::Activity whole_graph(const auto& record, std::int64_t correlation) {
  return {.kind = "graph",
          .start_ns = static_cast<std::int64_t>(record.start),
          .end_ns = static_cast<std::int64_t>(record.end),
          .correlation = correlation,
          .context = record.contextId,
          .stream = static_cast<std::int64_t>(record.streamId),
          .graph = record.graphId};
}

wire::Activity api_call(const char* kind, CUpti_CallbackDomain domain,
                        const CUpti_ActivityAPI& record) {
  const char* name = nullptr;
  CUPTI(cuptiGetCallbackName)(domain, record.cbid, &name);
  wire::Activity activity = timed(kind, name, record);
  activity.thread = record.threadId;
  return activity;
}

// Newer records only add fields at their end, so the oldest struct with ours reads them all.
std::optional<wire::Activity> read(const CUpti_Activity* record) {
  switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_KERNEL:
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return kernel(*reinterpret_cast<const CUpti_ActivityKernel9*>(record));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return copy(*reinterpret_cast<const CUpti_ActivityMemcpy5*>(record));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return copy(*reinterpret_cast<const CUpti_ActivityMemcpyPtoP4*>(record));
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return fill(*reinterpret_cast<const CUpti_ActivityMemset4*>(record));
    case CUPTI_ACTIVITY_KIND_GRAPH_TRACE: {
      const auto& graph = *reinterpret_cast<const CUpti_ActivityGraphTrace2*>(record);
      return whole_graph(graph, graph.correlationId);
    }
    case CUPTI_ACTIVITY_KIND_DEVICE_GRAPH_TRACE:
      return whole_graph(*reinterpret_cast<const CUpti_ActivityDeviceGraphTrace*>(record), 0);
    case CUPTI_ACTIVITY_KIND_RUNTIME:
      return api_call("runtime", CUPTI_CB_DOMAIN_RUNTIME_API,
                      *reinterpret_cast<const CUpti_ActivityAPI*>(record));
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return api_call("driver", CUPTI_CB_DOMAIN_DRIVER_API,
                      *reinterpret_cast<const CUpti_ActivityAPI*>(record));
    default:
      return std::nullopt;
  }
}

}  // namespace

std::vector<wire::Activity> read_activities(std::uint8_t* buffer, std::size_t used) {
  std::vector<wire::Activity> activities;
  CUpti_Activity* record = nullptr;
  while (CUPTI(cuptiActivityGetNextRecord)(buffer, used, &record) == CUPTI_SUCCESS) {
    if (auto activity = read(record)) activities.push_back(std::move(*activity));
  }
  return activities;
}

}  // namespace counterbook::profiler::agent
