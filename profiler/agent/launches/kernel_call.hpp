#pragma once

#include "profiler/cuda/libraries.hpp"
#include "profiler/wire/messages.hpp"

namespace counterbook::profiler::agent {

// A kernel and the shape that it is launched with.
struct KernelCall {
  CUfunction function = nullptr;  // or a CUkernel, which the driver takes in its place
  wire::Dimensions grid{};
  wire::Dimensions block{};
  wire::Dimensions cluster{};
  std::int64_t dynamic_shared = 0;
  int cluster_policy = CU_CLUSTER_SCHEDULING_POLICY_DEFAULT;
};

// Loads the function that a launch names. Null for a handle that the driver is about to refuse.
inline CUfunction function_of(CUfunction handle) {
  int registers = 0;
  if (DRIVER(cuFuncGetAttribute)(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, handle) == CUDA_SUCCESS) {
    return handle;
  }
  CUfunction function = nullptr;
  DRIVER(cuKernelGetFunction)(&function, reinterpret_cast<CUkernel>(handle));
  return function;
}

// The driver has half a dozen structs with these same fields.
template <typename Shape>
KernelCall call_of(CUfunction function, const Shape& shape) {
  return {.function = function,
          .grid = {shape.gridDimX, shape.gridDimY, shape.gridDimZ},
          .block = {shape.blockDimX, shape.blockDimY, shape.blockDimZ},
          .dynamic_shared = shape.sharedMemBytes};
}

inline wire::Dimensions cluster_of(const CUlaunchAttributeValue& value) {
  return {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
}

}  // namespace counterbook::profiler::agent
