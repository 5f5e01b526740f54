#include "profiler/agent/launches/driver_kernels.hpp"

#include "profiler/cuda/libraries.hpp"

namespace counterbook::profiler::agent {

namespace {

// Small fills and the host's copies need no kernel, as measured on an H100. They are let through,
// because they are frequent, and because a running kernel may be waiting for one.
constexpr std::size_t largest_plain_fill = 4096;

bool is_on_gpu(CUdeviceptr address) {
  unsigned type = 0;
  DRIVER(cuPointerGetAttribute)(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address);
  return type == CU_MEMORYTYPE_DEVICE;
}

bool is_on_gpu(CUmemorytype type, CUdeviceptr address) {
  return type == CU_MEMORYTYPE_UNIFIED ? is_on_gpu(address) : type != CU_MEMORYTYPE_HOST;
}

// All of a family's calls begin with the same arguments.
template <typename Params, std::size_t element_size>
bool is_large_fill(const Call& call) {
  return arguments<Params>(call).N * element_size > largest_plain_fill;
}

bool is_copy_on_gpu(const Call& call) {
  const auto& copy = arguments<cuMemcpy_params>(call);
  return is_on_gpu(copy.dst) && is_on_gpu(copy.src);
}

}  // namespace

bool counts_driver_kernels() { return cuda::cupti_version() >= 130200; }

void hook_driver_kernels(DriverHooks& hooks, const DriverHooks::Handler& handler) {
  const auto add = [&](std::initializer_list<std::string_view> prefixes,
                       bool (*applies)(const Call&) = nullptr) {
    for (const CUpti_CallbackId id : DriverHooks::calls_named(prefixes)) {
      hooks.add({id}, {.on_entry = handler, .applies = applies});
    }
  };
  add({"cuMemsetD8"}, is_large_fill<cuMemsetD8_v2_params, 1>);
  add({"cuMemsetD16"}, is_large_fill<cuMemsetD16_v2_params, 2>);
  add({"cuMemsetD32"}, is_large_fill<cuMemsetD32_v2_params, 4>);
  add({"cuMemsetD2D", "cuMemcpy2D", "cuMemcpy3D", "cuMemcpyAto", "cuMemcpyDtoA", "cuMemcpyDtoD",
       "cuMemcpyPeer", "cuMemcpyBatch"});
  hooks.add({CALL(cuMemcpy), CALL(cuMemcpy_ptds), CALL(cuMemcpyAsync), CALL(cuMemcpyAsync_ptsz)},
            {.on_entry = handler, .applies = is_copy_on_gpu});
}

bool may_be_driver_kernel(const GraphStep& step) {
  if (step.type == CU_GRAPH_NODE_TYPE_MEMSET) {
    CUDA_MEMSET_NODE_PARAMS set{};
    DRIVER_CALL(cuGraphMemsetNodeGetParams, step.node, &set);
    return set.height > 1 || set.width * set.elementSize > largest_plain_fill;
  }
  if (step.type != CU_GRAPH_NODE_TYPE_MEMCPY) return false;
  CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE, .dstMemoryType = CU_MEMORYTYPE_DEVICE};
  DRIVER_CALL(cuGraphMemcpyNodeGetParams, step.node, &copy);
  return is_on_gpu(copy.srcMemoryType, copy.srcDevice) &&
         is_on_gpu(copy.dstMemoryType, copy.dstDevice);
}

}  // namespace counterbook::profiler::agent
