#include "profiler/agent/launches/driver_kernels.hpp"

#include "profiler/cuda/libraries.hpp"

namespace counterbook::profiler::agent {

namespace {

// Small fills and the host's copies need no kernel, as measured on an H100, unless the memory is
// managed. They are let through: they are frequent, and a running kernel may be waiting for one.
constexpr std::size_t largest_plain_fill = 4096;

unsigned attribute_of(CUdeviceptr address, CUpointer_attribute attribute) {
  unsigned value = 0;
  DRIVER(cuPointerGetAttribute)(&value, attribute, address);
  return value;
}

bool is_managed(CUdeviceptr address) {
  return attribute_of(address, CU_POINTER_ATTRIBUTE_IS_MANAGED) != 0;
}

bool fill_needs_kernel(CUdeviceptr address, std::size_t bytes) {
  return bytes > largest_plain_fill || is_managed(address);
}

bool copy_needs_kernel(CUdeviceptr to, CUdeviceptr from) {
  const auto is_on_gpu = [](CUdeviceptr address) {
    return attribute_of(address, CU_POINTER_ATTRIBUTE_MEMORY_TYPE) == CU_MEMORYTYPE_DEVICE;
  };
  return (is_on_gpu(to) && is_on_gpu(from)) || is_managed(to) || is_managed(from);
}

// All of a family's calls begin with the same arguments.
template <typename Params, std::size_t element_size>
bool fills_by_kernel(const Call& call) {
  const auto& fill = arguments<Params>(call);
  return fill_needs_kernel(fill.dstDevice, fill.N * element_size);
}

bool copies_by_kernel(const Call& call) {
  const auto& copy = arguments<cuMemcpy_params>(call);
  return copy_needs_kernel(copy.dst, copy.src);
}

}  // namespace

bool counts_driver_kernels() { return cuda::cupti_version() >= 130200; }

void hook_driver_kernels(DriverHooks& hooks, const DriverHooks::Handler& handler) {
  const auto add = [&](std::initializer_list<std::string_view> prefixes,
                       bool (*applies)(const Call&)) {
    for (const CUpti_CallbackId id : DriverHooks::calls_named(prefixes)) {
      hooks.before_some(id, applies, handler);
    }
  };
  add({"cuMemset", "cuMemcpy"}, [](const Call&) { return true; });
  // Those of one row have a closer test in its place.
  add({"cuMemsetD8"}, fills_by_kernel<cuMemsetD8_v2_params, 1>);
  add({"cuMemsetD16"}, fills_by_kernel<cuMemsetD16_v2_params, 2>);
  add({"cuMemsetD32"}, fills_by_kernel<cuMemsetD32_v2_params, 4>);
  add({"cuMemcpy_", "cuMemcpyAsync", "cuMemcpyHtoD", "cuMemcpyDtoH"}, copies_by_kernel);
  hooks.before_some(CALL(cuMemcpy), copies_by_kernel, handler);
}

bool may_be_driver_kernel(const GraphStep& step) {
  if (step.type == CU_GRAPH_NODE_TYPE_MEMSET) {
    CUDA_MEMSET_NODE_PARAMS set{};
    DRIVER_CALL(cuGraphMemsetNodeGetParams, step.node, &set);
    return set.height > 1 || fill_needs_kernel(set.dst, set.width * set.elementSize);
  }
  if (step.type != CU_GRAPH_NODE_TYPE_MEMCPY) return false;
  CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE, .dstMemoryType = CU_MEMORYTYPE_DEVICE};
  DRIVER_CALL(cuGraphMemcpyNodeGetParams, step.node, &copy);
  const auto address = [](CUmemorytype type, const void* host, CUdeviceptr device) {
    return type == CU_MEMORYTYPE_HOST ? reinterpret_cast<CUdeviceptr>(host) : device;
  };
  return copy.srcMemoryType == CU_MEMORYTYPE_ARRAY || copy.dstMemoryType == CU_MEMORYTYPE_ARRAY ||
         copy_needs_kernel(address(copy.dstMemoryType, copy.dstHost, copy.dstDevice),
                           address(copy.srcMemoryType, copy.srcHost, copy.srcDevice));
}

}  // namespace counterbook::profiler::agent
