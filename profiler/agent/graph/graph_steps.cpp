#include "profiler/agent/graph/graph_steps.hpp"

#include <set>
#include <unordered_map>

#include "profiler/cuda/libraries.hpp"

namespace counterbook::profiler::agent {

namespace {

CUlaunchAttributeValue attribute_of(CUgraphNode node, CUlaunchAttributeID id) {
  CUlaunchAttributeValue value{};
  DRIVER(cuGraphKernelNodeGetAttribute)(node, id, &value);
  return value;
}

void describe_kernel(GraphStep& step) {
  CUDA_KERNEL_NODE_PARAMS params{};
  DRIVER_CALL(cuGraphKernelNodeGetParams, step.node, &params);
  step.call = call_of(
      params.func != nullptr ? params.func : reinterpret_cast<CUfunction>(params.kern), params);
  step.call.cluster = cluster_of(attribute_of(step.node, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION));
  step.call.cluster_policy =
      attribute_of(step.node, CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE)
          .clusterSchedulingPolicyPreference;
  step.context = params.ctx;
  step.is_device_updatable =
      attribute_of(step.node, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE)
          .deviceUpdatableKernelNode.deviceUpdatable != 0;
}

bool is_pageable(CUmemorytype type, const void* host, CUdeviceptr device) {
  if (type == CU_MEMORYTYPE_ARRAY || type == CU_MEMORYTYPE_DEVICE) return false;
  const auto address = type == CU_MEMORYTYPE_HOST ? reinterpret_cast<CUdeviceptr>(host) : device;
  unsigned known = 0;
  return DRIVER(cuPointerGetAttribute)(&known, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) !=
         CUDA_SUCCESS;
}

void describe_copy(GraphStep& step) {
  CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE, .dstMemoryType = CU_MEMORYTYPE_DEVICE};
  DRIVER_CALL(cuGraphMemcpyNodeGetParams, step.node, &copy);
  step.copies_pageable_memory = is_pageable(copy.srcMemoryType, copy.srcHost, copy.srcDevice) ||
                                is_pageable(copy.dstMemoryType, copy.dstHost, copy.dstDevice);
}

void add_graph(std::vector<GraphStep>& steps, CUgraph graph, const std::vector<std::size_t>& after);

void add_node(std::vector<GraphStep>& steps, GraphStep step) {
  DRIVER_CALL(cuGraphNodeGetType, step.node, &step.type);
  if (step.type == CU_GRAPH_NODE_TYPE_KERNEL) describe_kernel(step);
  if (step.type == CU_GRAPH_NODE_TYPE_MEMCPY) describe_copy(step);
  if (step.type == CU_GRAPH_NODE_TYPE_GRAPH) {
    CUgraph child = nullptr;
    DRIVER_CALL(cuGraphChildGraphNodeGetGraph, step.node, &child);
    std::size_t first = steps.size();
    add_graph(steps, child, step.after);
    while (first < steps.size()) step.after.push_back(first++);
    step.type = CU_GRAPH_NODE_TYPE_EMPTY;
  }
  steps.push_back(std::move(step));
}

// A graph with a cycle comes out short, and the driver refuses it.
void add_graph(std::vector<GraphStep>& steps, CUgraph graph,
               const std::vector<std::size_t>& after) {
  const std::vector<CUgraphNode> nodes = nodes_of(graph);
  std::unordered_map<CUgraphNode, std::vector<std::size_t>> dependents;
  std::vector<std::size_t> unmet(nodes.size());
  std::vector<std::vector<std::size_t>> met(nodes.size());
  std::set<std::size_t> ready;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (CUgraphNode dependency : dependencies_of(nodes[index])) {
      dependents[dependency].push_back(index);
      ++unmet[index];
    }
    if (unmet[index] > 0) continue;
    ready.insert(index);
    met[index] = after;
  }
  while (!ready.empty()) {
    const std::size_t index = ready.extract(ready.begin()).value();
    add_node(steps, {.node = nodes[index], .after = met[index]});
    for (const std::size_t dependent : dependents[nodes[index]]) {
      met[dependent].push_back(steps.size() - 1);
      if (--unmet[dependent] == 0) ready.insert(dependent);
    }
  }
}

}  // namespace

std::vector<CUgraphNode> nodes_of(CUgraph graph) {
  std::size_t count = 0;
  if (DRIVER(cuGraphGetNodes)(graph, nullptr, &count) != CUDA_SUCCESS || count == 0) return {};
  std::vector<CUgraphNode> nodes(count);
  DRIVER_CALL(cuGraphGetNodes, graph, nodes.data(), &count);
  return nodes;
}

std::vector<CUgraphNode> dependencies_of(CUgraphNode node) {
  std::size_t count = 0;
  DRIVER_CALL(cuGraphNodeGetDependencies_v2, node, nullptr, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  std::vector<CUgraphEdgeData> edges(count);
  if (count > 0)
    DRIVER_CALL(cuGraphNodeGetDependencies_v2, node, nodes.data(), edges.data(), &count);
  return nodes;
}

std::vector<GraphStep> steps_of(CUgraph graph) {
  std::vector<GraphStep> steps;
  add_graph(steps, graph, {});
  return steps;
}

}  // namespace counterbook::profiler::agent
