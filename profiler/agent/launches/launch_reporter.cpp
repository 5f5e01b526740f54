#include "profiler/agent/launches/launch_reporter.hpp"

#include <algorithm>

#include "profiler/agent/launches/module_facts.hpp"
#include "profiler/agent/nvtx/nvtx_ranges.hpp"

namespace counterbook::profiler::agent {

namespace {

int attribute(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  DRIVER_CALL(cuFuncGetAttribute, &value, which, function);
  return value;
}

// The driver knows the function's cache preference and barriers, which no call gives out.
int resident_blocks(CUfunction function, const KernelCall& call) {
  int blocks = 0;
  const auto threads = static_cast<int>(call.block[0] * call.block[1] * call.block[2]);
  if (function != nullptr) {
    DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, function, threads,
                                                        call.dynamic_shared);
  }
  return blocks;
}

int green_sms(CUstream stream) {
  CUgreenCtx green = nullptr;
  if (DRIVER(cuStreamGetGreenCtx)(stream, &green) != CUDA_SUCCESS || green == nullptr) return 0;
  CUdevResource resource{};
  DRIVER_CALL(cuGreenCtxGetDevResource, green, &resource, CU_DEV_RESOURCE_TYPE_SM);
  return static_cast<int>(resource.sm.smCount);
}

}  // namespace

LaunchReporter::LaunchReporter(JobLink& link, DriverHooks& hooks,
                               std::function<bool(std::int64_t)> wants_shape)
    : link_(link), selector_(link.settings, link.shared), wants_shape_(std::move(wants_shape)) {
  if (link.settings.wants_launch_facts) facts_.emplace(hooks);
  hooks.on_resource(CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING,
                    [this](const auto&) { forget_handles(); });
  hooks.on_resource(CUPTI_CBID_RESOURCE_MODULE_LOADED, [this](const CUpti_ResourceData& resource) {
    const auto parents = parent_kernels(cubin_of(resource));
    const std::scoped_lock lock(parents_mutex_);
    parents_.insert(parents.begin(), parents.end());
  });
}

bool LaunchReporter::is_on_device(Context context) {
  if (handles_are_stale_.exchange(false)) {
    kernels_.clear();
    on_device_.clear();
  }
  auto [entry, added] = on_device_.try_emplace(context);
  if (added) {
    CUdevice device = 0;
    entry->second = DRIVER(cuCtxGetDevice)(&device) == CUDA_SUCCESS &&
                    cuda::uuid_of(device) == link_.settings.device_uuid;
  }
  return entry->second;
}

LaunchReporter::KnownKernel LaunchReporter::announce(wire::Kernel kernel) {
  kernel.id = next_kernel_++;
  const auto answer = link_.channel.ask(kernel).as<wire::KernelMatch>();
  return {.id = kernel.id,
          .matches = answer.matches,
          .is_spared = answer.is_spared,
          .symbol = &symbols_.try_emplace(kernel.symbol, kernel.symbol).first->second,
          .launches_children = kernel.launches_children};
}

const LaunchReporter::KnownKernel& LaunchReporter::kernel_of(CUfunction handle) {
  if (const auto found = kernels_.find(handle); found != kernels_.end()) return found->second;
  static const KnownKernel invalid;
  CUfunction function = function_of(handle);
  if (function == nullptr) return invalid;

  const char* symbol = nullptr;
  DRIVER_CALL(cuFuncGetName, &symbol, function);
  wire::Kernel kernel{
      .symbol = symbol,
      .registers = attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS),
      .static_shared = attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
      .carveout = attribute(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)};
  {
    const std::scoped_lock lock(parents_mutex_);
    kernel.launches_children = parents_.contains(symbol);
  }
  KnownKernel known = announce(kernel);
  known.function = function;
  known.required_cluster = {attribute(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
                            attribute(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
                            attribute(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)};
  return kernels_[handle] = known;
}

const LaunchReporter::KnownKernel& LaunchReporter::kernel_of_graph(const WholeGraph& whole) {
  const auto& [number, steps, may_launch_graphs, is_older] = whole;
  if (const auto found = graphs_.find(number); found != graphs_.end()) return found->second;
  const auto any_kernel = [&](bool KnownKernel::* property) {
    return std::ranges::any_of(whole.steps, [&](const GraphStep& step) {
      return step.type == CU_GRAPH_NODE_TYPE_KERNEL && kernel_of(step.call.function).*property;
    });
  };
  const std::string name = "[CUDA graph " + std::to_string(number) + "]";
  KnownKernel graph = announce(
      {.symbol = name,
       .launches_children = may_launch_graphs || any_kernel(&KnownKernel::launches_children),
       .is_graph = true});
  graph.matches = graph.matches || any_kernel(&KnownKernel::matches);
  const bool hides_kernels =
      is_older || std::ranges::count(steps, CU_GRAPH_NODE_TYPE_CONDITIONAL, &GraphStep::type) > 0;
  if (!graph.matches && hides_kernels) {
    link_.channel.send(wire::Warning{
        "A graph is left out whose kernels cannot all be known, and may match. To measure it as "
        "a whole, let `kernels` match 'CUDA graph'."});
  }
  if (any_kernel(&KnownKernel::is_spared)) graph.matches = false;
  return graphs_[number] = graph;
}

PendingLaunch LaunchReporter::report(const LaunchSite& site, const KernelCall& call) {
  return report(site, call, [&]() -> auto& { return kernel_of(call.function); });
}

PendingLaunch LaunchReporter::report_graph(const LaunchSite& site, const WholeGraph& whole) {
  PendingLaunch launch = report(site, {}, [&]() -> auto& { return kernel_of_graph(whole); });
  launch.is_graph = true;
  return launch;
}

PendingLaunch LaunchReporter::report(const LaunchSite& site, const KernelCall& call,
                                     const std::function<const KnownKernel&()>& find_kernel) {
  const bool on_device = is_on_device(site.context);
  const NvtxScope nvtx(link_);
  const auto matches = [&] {
    if (link_.settings.only_in_ranges && !nvtx.in_a_range()) return false;
    if (needs_range_ && nvtx.outermost_match() == nullptr) return false;
    const KnownKernel& kernel = find_kernel();
    return kernel.matches && (++kernel.symbol->launches == invocation_ || !invocation_);
  };
  PendingLaunch launch{.context = site.context,
                       .stream = site.stream,
                       .correlation = site.correlation,
                       .is_enabled = on_device && selector_.is_enabled()};
  if (!selector_.select(on_device, matches)) return launch;
  const KnownKernel& kernel = find_kernel();
  Shape& shape = shape_of(*kernel.symbol, call);
  if (++shape.launches > most_of_shape_ || !shape.is_listed || !wants_shape_(shape.id))
    return launch;
  launch.id = next_launch_++;
  launch.kernel = kernel.id;
  launch.shape = shape.id;
  if (link_.settings.runs_as_is) return launch;

  std::uint32_t context_id = 0;
  std::uint32_t stream_id = 0;
  CUPTI_CALL(cuptiGetContextId, site.context, &context_id);
  // It fails only for a stream that the launch will fail on too.
  CUPTI(cuptiGetStreamIdEx)(site.context, site.stream, site.stream == CU_STREAM_PER_THREAD,
                            &stream_id);

  KernelCall full = call;
  if (call.cluster[0] == 0) full.cluster = kernel.required_cluster;
  wire::Launch message{launch.id,
                       kernel.id,
                       context_id,
                       stream_id,
                       call.grid,
                       call.block,
                       full.cluster,
                       call.dynamic_shared,
                       nvtx.announce_ranges(),
                       kernel.symbol->launches,
                       site.correlation,
                       resident_blocks(kernel.function, call),
                       green_sms(site.stream),
                       shape.id};
  if (facts_) message.facts = facts_->of(kernel.function, kernel.symbol->name, full);
  link_.channel.send(message);
  return launch;
}

LaunchReporter::Shape& LaunchReporter::shape_of(Symbol& symbol, const KernelCall& call) {
  const auto [entry, is_new] =
      symbol.shapes.try_emplace({call.grid, call.block, call.dynamic_shared});
  if (!is_new) return entry->second;
  const auto& listed = link_.settings.shapes;
  const std::string name =
      wire::shape_name(symbol.name, call.grid, call.block, call.dynamic_shared);
  return entry->second = {next_shape_++, listed.empty() || std::ranges::count(listed, name) > 0};
}

void LaunchReporter::report_shape_counts() {
  wire::ShapeCounts counts{std::vector<std::int64_t>(next_shape_)};
  for (const auto& [name, symbol] : symbols_) {
    for (const auto& [sizes, shape] : symbol.shapes) counts.launches.at(shape.id) = shape.launches;
  }
  link_.channel.send(counts);
}

}  // namespace counterbook::profiler::agent
