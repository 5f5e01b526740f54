// surveyed [graph]: long and short kernels back to back, one on an idle GPU, and without `graph`
// two that wait for each other.
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include "tests/gpu/programs/common.cuh"
#include "tests/gpu/programs/meeting.cuh"

constexpr int elements = 1 << 26;  // of 16 bytes

__global__ void copy(const float4* from, float4* to) { to[thread_index()] = from[thread_index()]; }

__global__ void arithmetic(float* values) {
  float value = threadIdx.x;
  for (int step = 0; step < 40'000; ++step) value = value * value + 1;
  if (value == 0) *values = value;
}

int main(int count, char**) {
  const bool as_graph = count > 1;
  float4* from = zeroed<float4>(elements);
  float4* to = zeroed<float4>(elements);
  unsigned* counters = zeroed<unsigned>(2);
  cudaStream_t stream = nullptr;
  cudaStream_t other = nullptr;
  for (cudaStream_t* each : {&stream, &other})
    CHECK(cudaStreamCreateWithFlags(each, cudaStreamNonBlocking));
  finish();
  const auto step = [&] {
    copy<<<elements / 256, 256, 0, stream>>>(from, to);
    arithmetic<<<1056, 256, 0, stream>>>(&to->x);
    launch_marked<1>(counters, stream);
    launch_marked<2>(counters, stream);
  };
  cudaGraphExec_t executable = nullptr;
  if (as_graph) {
    cudaGraph_t graph = nullptr;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    step();
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph));
  }
  for (int number = 0; number < 5; ++number) {
    nvtxRangePushA(("step " + std::to_string(number)).c_str());
    as_graph ? CHECK(cudaGraphLaunch(executable, stream)) : step();
    nvtxRangePop();
  }
  finish();
  usleep(1000);
  launch_marked<64>(counters, stream);
  finish();
  usleep(1000);
  for (cudaStream_t each : {stream, other}) {
    if (!as_graph) wait_for_other<<<1, 32, 0, each>>>(counters + 1);
  }
  print_blocks(counters);
}
