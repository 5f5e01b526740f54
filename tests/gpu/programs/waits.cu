// Three kernels whose warps wait for different reasons. The line on which they do is marked.
#include "tests/gpu/programs/whole_sm.cuh"

constexpr unsigned elements = 1 << 26;

__global__ void for_memory(const unsigned* next, unsigned* ends) {
  unsigned at = thread_index() * 997 % elements;
#pragma unroll 1
  for (int hop = 0; hop < 2000; ++hop)
    at = (next[at] + at + 4099 * 64) % elements;  // long_scoreboard
  ends[thread_index()] = at;
}

__global__ void for_barrier(float* values) {
  float value = threadIdx.x;
#pragma unroll 1
  for (int step = 0; step < (threadIdx.x < 32 ? 200'000 : 0); ++step) value = value * value + 1;
  values[thread_index()] = __syncthreads_count(value > 0);  // barrier
}

// Each step needs the one before, and no other warp fills the cycles between.
__global__ void for_result(float* values) {
  float value = threadIdx.x;
  for (int step = 0; step < 1'000'000; ++step) value = value * value + 1;  // wait
  values[thread_index()] = value;
}

int main() {
  unsigned* next = zeroed<unsigned>(elements);
  float* values = zeroed<float>(sm_count() * 1024);
  for_memory<<<sm_count(), 32>>>(next, reinterpret_cast<unsigned*>(values));
  for_barrier<<<sm_count(), 1024>>>(values);
  for_result<<<sm_count(), 32>>>(values);
  finish();
}
