// launch_kinds cooperative|cluster|resources|settings|shapes|reset|contexts|green
#include <cooperative_groups.h>
#include <cuda.h>

#include "tests/gpu/programs/common.cuh"

__global__ void meet(unsigned* blocks) {
  cooperative_groups::this_grid().sync();
  if (threadIdx.x == 0) atomicAdd(blocks, 1);
}

__global__ void uses_shared(unsigned* blocks) {
  __shared__ unsigned fixed[1000];
  extern __shared__ unsigned asked[];
  fixed[threadIdx.x] = asked[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x + threadIdx.y == 0) atomicAdd(blocks, fixed[1] * asked[2]);
}

__global__ void named_barriers(unsigned* blocks) {
  asm volatile("bar.sync 4, 64;");
  if (threadIdx.x == 0) atomicAdd(blocks, 1);
}

void cluster(unsigned* blocks) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config{6, 64, 0, nullptr, &attribute, 1};
  CHECK(cudaLaunchKernelEx(&config, marked<6>, blocks));
}

// Through the runtime, so that the program links no driver library.
template <typename Function>
Function* driver(const char* name, unsigned version) {
  void* address = nullptr;
  CHECK(cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableDefault));
  return reinterpret_cast<Function*>(address);
}

void two_contexts(unsigned* blocks) {
  CUcontext second = nullptr;
  driver<CUresult(CUcontext*, unsigned, CUdevice)>("cuCtxCreate", 3020)(&second, 0, 0);
  unsigned* its_blocks = zeroed<unsigned>(1);
  launch_marked<3>(its_blocks);
  CHECK(cudaSetDevice(0));
  launch_marked<4>(blocks);
  driver<CUresult(CUcontext)>("cuCtxSetCurrent", 4000)(second);
  launch_marked<5>(its_blocks);
  driver<CUresult(CUcontext)>("cuCtxDestroy", 4000)(second);
  CHECK(cudaSetDevice(0));
}

// Fills 16 SMs with one wave of blocks.
void green(unsigned* blocks) {
  CUdevResource all{};
  CUdevResource part{};
  unsigned parts = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx context = nullptr;
  CUstream stream = nullptr;
#define DRIVER(name) driver<decltype(name)>(#name, CUDA_VERSION)
  DRIVER(cuDeviceGetDevResource)(0, &all, CU_DEV_RESOURCE_TYPE_SM);
  DRIVER(cuDevSmResourceSplitByCount)(&part, &parts, &all, nullptr, 0, 16);
  DRIVER(cuDevResourceGenerateDesc)(&description, &part, 1);
  DRIVER(cuGreenCtxCreate)(&context, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  DRIVER(cuGreenCtxStreamCreate)(&stream, context, CU_STREAM_NON_BLOCKING, 0);
  marked<32><<<32, 1024, 0, stream>>>(blocks);
  finish();
}

void shapes(unsigned* blocks) {
  for (const int carveout : {-1, 25}) {
    CHECK(cudaFuncSetAttribute(carveout < 0 ? marked<500> : marked<501>,
                               cudaFuncAttributePreferredSharedMemoryCarveout, carveout));
    for (const int threads : {96, 192, 256, 384, 640, 768}) {
      for (const int bytes : {0, 512, 6000, 30000}) {
        (carveout < 0 ? marked<500> : marked<501>)<<<500, threads, bytes>>>(blocks);
      }
    }
  }
}

int main(int, char** arguments) {
  const std::string kind = arguments[1];
  unsigned* blocks = zeroed<unsigned>(1);
  launch_marked<1>(blocks);
  if (kind == "cooperative") {
    void* parameters[] = {&blocks};
    CHECK(cudaLaunchCooperativeKernel(meet, 7, 64, parameters));
  } else if (kind == "cluster") {
    cluster(blocks);
  } else if (kind == "resources") {
    uses_shared<<<dim3(100, 7, 2), dim3(48, 3), 30000>>>(blocks);
  } else if (kind == "settings") {
    cluster(blocks);
    CHECK(cudaFuncSetCacheConfig(named_barriers, cudaFuncCachePreferShared));
    named_barriers<<<2, 64>>>(blocks);
  } else if (kind == "shapes") {
    shapes(blocks);
  } else if (kind == "green") {
    green(blocks);
  } else if (kind == "reset") {
    CHECK(cudaDeviceReset());
    blocks = zeroed<unsigned>(1);
  } else if (kind == "contexts") {
    two_contexts(blocks);
  }
  launch_marked<2>(blocks);
  print_blocks(blocks);
}
