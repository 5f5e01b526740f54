// repeats STEPS [graph|span|meet]: a loop of steps, each in an NVTX range. With `graph` each is a
// graph's launch instead, and with `span` they all lie between cudaProfilerStart and Stop. With
// `meet`, each step's range also holds two kernels that wait for each other.
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include "tests/gpu/programs/common.cuh"
#include "tests/gpu/programs/meeting.cuh"

// Each trip is one load and one multiply-add. Its launches have one shape, and do two kinds of
// work.
__global__ void varied(volatile float* values, int trips) {
  float sum = 0;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) sum = fmaf(values[thread_index()], sum, 1);
  values[thread_index()] = sum - sum;
}

int main(int count, char** arguments) {
  const int steps = std::stoi(arguments[1]);
  const std::string kind = count > 2 ? arguments[2] : "";
  unsigned* blocks = zeroed<unsigned>(1);
  unsigned* arrived = zeroed<unsigned>(steps);
  float* values = zeroed<float>(8 * 128);
  cudaStream_t stream = nullptr;
  cudaStream_t other = nullptr;
  for (cudaStream_t* each : {&stream, &other})
    CHECK(cudaStreamCreateWithFlags(each, cudaStreamNonBlocking));
  finish();
  const auto step = [&] {
    launch_marked<1>(blocks, stream);
    varied<<<8, 128, 0, stream>>>(values, 10);
    launch_marked<2>(blocks, stream);
    varied<<<8, 128, 0, stream>>>(values, 12);
  };
  launch_marked<7>(blocks, stream);

  cudaGraphExec_t executable = nullptr;
  if (kind == "graph") {
    cudaGraph_t graph = nullptr;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    step();
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph));
  }
  if (kind == "span") CHECK(cudaProfilerStart());
  for (int number = 0; number < steps; ++number) {
    if (kind == "graph") {
      CHECK(cudaGraphLaunch(executable, stream));
    } else if (kind == "span") {
      step();
    } else {
      nvtxRangePushA(("step " + std::to_string(number)).c_str());
      step();
      for (cudaStream_t each : {stream, other}) {
        if (kind == "meet") wait_for_other<<<1, 32, 0, each>>>(arrived + number);
      }
      nvtxRangePop();
    }
  }
  if (kind == "span") CHECK(cudaProfilerStop());
  print_blocks(blocks);
}
