#include "profiler/agent/graph/graph_table.hpp"

#include <cstring>

#include "profiler/cuda/libraries.hpp"

namespace counterbook::profiler::agent {

GraphTable::GraphTable(DriverHooks& hooks, std::function<void(CUcontext)> before_whole_build)
    : before_whole_build_(std::move(before_whole_build)) {
  hook_builds(hooks);
  hook_node_changes(hooks);
}

GraphTable::Entry* GraphTable::find(CUgraphExec graph) {
  const auto found = graphs_.find(graph);
  return found != graphs_.end() ? &found->second : nullptr;
}

int GraphTable::number_of_older(CUgraphExec graph) {
  int& number = older_[graph];
  if (number == 0) number = ++built_;
  return number;
}

bool GraphTable::can_run_apart(GraphCopy& graph, CUcontext context) const {
  return !has_device_graphs_ && graph.can_run_apart(context);
}

// The calls that build a graph all begin with the same two arguments, as do those that update one.
void GraphTable::hook_builds(DriverHooks& hooks) {
  using Build = cuGraphInstantiateWithFlags_params;
  const auto before_build = [this](const Call& call) {
    being_built_.emplace(arguments<Build>(call).hGraph);
    if (!can_run_apart(*being_built_, call.context)) before_whole_build_(call.context);
  };
  const auto after_build = [this](const Call& call) {
    auto copy = std::exchange(being_built_, std::nullopt);
    if (result_of(call) != CUDA_SUCCESS) return;
    CUgraphExec graph = *arguments<Build>(call).phGraphExec;
    graphs_.insert_or_assign(graph, Entry{std::move(copy.value()), ++built_});
    cuuint64_t flags = 0;
    DRIVER_CALL(cuGraphExecGetFlags, graph, &flags);
    if ((flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0) has_device_graphs_ = true;
  };
  hooks.add(
      {CALL(cuGraphInstantiate), CALL(cuGraphInstantiate_v2), CALL(cuGraphInstantiateWithFlags),
       CALL(cuGraphInstantiateWithParams), CALL(cuGraphInstantiateWithParams_ptsz)},
      {before_build, after_build});

  hooks.after_success<cuGraphExecUpdate_v2_params>(
      {CALL(cuGraphExecUpdate), CALL(cuGraphExecUpdate_v2)}, [this](const auto& params) {
        if (Entry* entry = find(params.hGraphExec)) entry->copy.update(params.hGraph);
      });
  // At its entry, because another thread may get the same handle before its exit.
  hooks.add({CALL(cuGraphExecDestroy)}, {[this](const Call& call) {
              CUgraphExec graph = arguments<cuGraphExecDestroy_params>(call).hGraphExec;
              graphs_.erase(graph);
              older_.erase(graph);
            }});
}

template <typename Params, typename Edit>
void GraphTable::hook_change(DriverHooks& hooks, CUpti_CallbackId id, Edit edit) {
  hooks.after_success<Params>({id}, [this, edit](const Params& params) {
    if (Entry* entry = find(params.hGraphExec)) {
      entry->copy.change(params.hNode, [&](CUgraphNode twin) { return edit(twin, params); });
    }
  });
}

// Each of these calls has a twin that makes the same change to a graph.
#define MIRROR(call, twin_call, field)       \
  hook_change<call##_params>(                \
      hooks, CUPTI_DRIVER_TRACE_CBID_##call, \
      [](CUgraphNode twin, const auto& params) { return DRIVER(twin_call)(twin, params.field); })

void GraphTable::hook_node_changes(DriverHooks& hooks) {
  MIRROR(cuGraphExecNodeSetParams, cuGraphNodeSetParams, nodeParams);
  MIRROR(cuGraphExecKernelNodeSetParams_v2, cuGraphKernelNodeSetParams, nodeParams);
  MIRROR(cuGraphExecMemcpyNodeSetParams, cuGraphMemcpyNodeSetParams, copyParams);
  MIRROR(cuGraphExecMemsetNodeSetParams, cuGraphMemsetNodeSetParams, memsetParams);
  MIRROR(cuGraphExecHostNodeSetParams, cuGraphHostNodeSetParams, nodeParams);
  MIRROR(cuGraphExecEventRecordNodeSetEvent, cuGraphEventRecordNodeSetEvent, event);
  MIRROR(cuGraphExecEventWaitNodeSetEvent, cuGraphEventWaitNodeSetEvent, event);

  hook_change<cuGraphExecKernelNodeSetParams_params>(
      hooks, CALL(cuGraphExecKernelNodeSetParams), [](CUgraphNode twin, const auto& params) {
        CUDA_KERNEL_NODE_PARAMS longer{};  // begins with the fields of the first version
        std::memcpy(&longer, params.nodeParams, sizeof *params.nodeParams);
        return DRIVER(cuGraphKernelNodeSetParams)(twin, &longer);
      });
  hook_change<cuGraphExecChildGraphNodeSetParams_params>(
      hooks, CALL(cuGraphExecChildGraphNodeSetParams), [](CUgraphNode twin, const auto& params) {
        CUgraphNodeParams child{.type = CU_GRAPH_NODE_TYPE_GRAPH};
        child.graph.graph = params.childGraph;
        return DRIVER(cuGraphNodeSetParams)(twin, &child);
      });
  hooks.after_success<cuGraphNodeSetEnabled_params>(
      {CALL(cuGraphNodeSetEnabled)}, [this](const auto& params) {
        if (Entry* entry = find(params.hGraphExec)) {
          entry->copy.set_enabled(params.hNode, params.isEnabled != 0);
        }
      });
}

}  // namespace counterbook::profiler::agent
