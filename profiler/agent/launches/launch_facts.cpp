#include "profiler/agent/launches/launch_facts.hpp"

#include "profiler/agent/launches/module_facts.hpp"

namespace counterbook::profiler::agent {

namespace {

void add_cluster_facts(CUfunction function, const KernelCall& call,
                       std::map<std::string, double>& facts) {
  const auto narrow = [](std::int64_t value) { return static_cast<unsigned>(value); };
  CUlaunchConfig config{narrow(call.grid[0]),       narrow(call.grid[1]),  narrow(call.grid[2]),
                        narrow(call.block[0]),      narrow(call.block[1]), narrow(call.block[2]),
                        narrow(call.dynamic_shared)};
  int number = 0;
  if (DRIVER(cuOccupancyMaxPotentialClusterSize)(&number, function, &config) != CUDA_SUCCESS)
    return;
  facts["cluster_max_potential_size"] = number;

  int policy = call.cluster_policy;
  if (policy == CU_CLUSTER_SCHEDULING_POLICY_DEFAULT) {
    DRIVER(cuFuncGetAttribute)(&policy, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                               function);
  }
  facts["cluster_scheduling_policy"] = std::max<int>(policy, CU_CLUSTER_SCHEDULING_POLICY_SPREAD);

  CUlaunchAttribute cluster{CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  cluster.value.clusterDim = {narrow(call.cluster[0]), narrow(call.cluster[1]),
                              narrow(call.cluster[2])};
  config.attrs = &cluster;
  config.numAttrs = 1;
  number = 0;
  if (call.cluster[0] == 0 ||
      DRIVER(cuOccupancyMaxActiveClusters)(&number, function, &config) == CUDA_SUCCESS) {
    facts["cluster_max_active"] = number;
  }
}

}  // namespace

LaunchFacts::LaunchFacts(DriverHooks& hooks) {
  hooks.after_success<cuFuncSetCacheConfig_params>(
      {CALL(cuFuncSetCacheConfig)}, [this](auto& its) { cache_configs_[its.hfunc] = its.config; });
  hooks.after_success<cuKernelSetCacheConfig_params>(
      {CALL(cuKernelSetCacheConfig)},
      [this](auto& its) { cache_configs_[its.kernel] = its.config; });
  hooks.on_resource(CUPTI_CBID_RESOURCE_MODULE_LOADED, [this](const CUpti_ResourceData& module) {
    auto counts = barrier_counts(cubin_of(module));
    const std::scoped_lock lock(mutex_);
    counts.merge(barriers_);
    barriers_ = std::move(counts);
  });
}

std::map<std::string, double> LaunchFacts::of(CUfunction function, const std::string& symbol,
                                              const KernelCall& call) {
  std::map<std::string, double> facts;
  if (function == nullptr) return facts;
  const auto add_limit = [&](const char* name, CUlimit limit) {
    std::size_t bytes = 0;
    if (DRIVER(cuCtxGetLimit)(&bytes, limit) == CUDA_SUCCESS)
      facts[name] = static_cast<double>(bytes);
  };
  add_limit("stack_size", CU_LIMIT_STACK_SIZE);
  add_limit("persisting_l2_cache_size", CU_LIMIT_PERSISTING_L2_CACHE_SIZE);
  CUfunc_cache cache = CU_FUNC_CACHE_PREFER_NONE;
  DRIVER(cuCtxGetCacheConfig)(&cache);
  for (const void* handle : {call.function, function}) {
    const auto own = cache_configs_.find(handle);
    if (own != cache_configs_.end() && own->second != CU_FUNC_CACHE_PREFER_NONE)
      cache = own->second;
  }
  facts["func_cache_config"] = cache;
  add_cluster_facts(function, call, facts);
  const std::scoped_lock lock(mutex_);
  if (barriers_.contains(symbol)) facts["barrier_count"] = barriers_[symbol];
  return facts;
}

}  // namespace counterbook::profiler::agent
