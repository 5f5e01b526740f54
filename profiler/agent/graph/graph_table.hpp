#pragma once

#include "profiler/agent/driver_hooks.hpp"
#include "profiler/agent/graph/graph_copy.hpp"

namespace counterbook::profiler::agent {

// Follows how the program builds and updates its executable graphs. It never changes them.
class GraphTable {
 public:
  struct Entry {
    GraphCopy copy;
    int number = 0;  // from 1, in the order in which they were built
    CUstream last_stream = nullptr;
    bool last_ran_apart = false;
  };

  // `before_whole_build` is called before the driver builds a graph that will run as a whole.
  GraphTable(DriverHooks& hooks, std::function<void(CUcontext)> before_whole_build);

  Entry* find(CUgraphExec graph);
  int number_of_older(CUgraphExec graph);  // one that was built before the table
  bool has_device_graphs() const { return has_device_graphs_; }
  bool can_run_apart(GraphCopy& graph, CUcontext context) const;

 private:
  void hook_builds(DriverHooks& hooks);
  void hook_node_changes(DriverHooks& hooks);

  template <typename Params, typename Edit>
  void hook_change(DriverHooks& hooks, CUpti_CallbackId id, Edit edit);

  std::function<void(CUcontext)> before_whole_build_;
  std::unordered_map<CUgraphExec, Entry> graphs_;
  std::unordered_map<CUgraphExec, int> older_;
  std::optional<GraphCopy> being_built_;
  int built_ = 0;
  // Any kernel may then launch a graph, which it can do only as a node of one.
  bool has_device_graphs_ = false;
};

}  // namespace counterbook::profiler::agent
