// Launches 1 block, has the driver fill and copy a large buffer, and launches 2.
#include "tests/gpu/programs/common.cuh"

int main() {
  constexpr size_t bytes = 256 << 20;
  unsigned* blocks = zeroed<unsigned>(1);
  char* buffer = zeroed<char>(2 * bytes);
  launch_marked<1>(blocks);
  CHECK(cudaMemset(buffer, 1, bytes));
  CHECK(cudaMemcpy(buffer + bytes, buffer, bytes, cudaMemcpyDefault));
  launch_marked<2>(blocks);
  print_blocks(blocks);
}
