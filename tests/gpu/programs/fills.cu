// Launches 1 to 9 blocks. Between them, the driver fills and copies memory, also in a graph.
#include "tests/gpu/programs/common.cuh"

int main() {
  constexpr size_t bytes = 32 << 20;
  unsigned* blocks = zeroed<unsigned>(1);
  char* buffer = zeroed<char>(2 * bytes);
  char* pinned = nullptr;
  char* managed = nullptr;
  CHECK(cudaMallocHost(&pinned, bytes));
  CHECK(cudaMallocManaged(&managed, bytes));
  launch_marked<1>(blocks);
  CHECK(cudaMemset(buffer, 1, bytes));
  launch_marked<2>(blocks);
  CHECK(cudaMemcpy(buffer + bytes, buffer, bytes, cudaMemcpyDefault));
  launch_marked<3>(blocks);
  CHECK(cudaMemcpyAsync(buffer + bytes + 1, buffer + 2, 999, cudaMemcpyDeviceToDevice));
  launch_marked<4>(blocks);
  CHECK(cudaMemset2D(buffer, 4096, 1, 10, 10));
  launch_marked<5>(blocks);
  CHECK(cudaMemsetAsync(buffer + 1, 0, 4095));
  CHECK(cudaMemcpy(pinned, buffer, bytes, cudaMemcpyDefault));
  CHECK(cudaMemcpy(managed, pinned, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(pinned, managed, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaMemcpy(pinned, pinned + bytes / 2, bytes / 2, cudaMemcpyDefault));
  launch_marked<6>(blocks);
  finish();

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch_marked<7>(blocks, stream);
  CHECK(cudaMemsetAsync(buffer, 2, bytes, stream));
  launch_marked<8>(blocks, stream);
  CHECK(cudaMemcpyAsync(buffer + bytes, buffer, bytes, cudaMemcpyDefault, stream));
  launch_marked<9>(blocks, stream);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&instance, graph));
  CHECK(cudaGraphLaunch(instance, stream));
  print_blocks(blocks);
}
