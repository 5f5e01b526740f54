// wasted_time launch_bound|transfer_bound 0|1
// Loses its time outside the kernels by that cause, or with 1 does the same work without it.
// Prints the seconds that it took.
#include <chrono>
#include <vector>

#include "tests/gpu/programs/common.cuh"

using Clock = std::chrono::steady_clock;

constexpr int count = 1 << 24;

__global__ void advance(float* data, int steps) {
  float value = data[thread_index()];
  for (int step = 0; step < steps; ++step) value = value * value + 0.25F;
  data[thread_index()] = value;
}

// The host asks for each step's end before it launches the next.
void launch_bound(float* data, bool is_mended) {
  constexpr int steps = 5000;
  for (int step = 0; step < (is_mended ? 1 : steps); ++step) {
    advance<<<64, 256>>>(data, is_mended ? 256 * steps : 256);
    finish();
  }
}

void transfer_bound(float* data, std::vector<float>& host, bool is_mended) {
  constexpr int steps = 100;
  for (int step = 0; step < steps; ++step) {
    if (step == 0 || !is_mended) CHECK(cudaMemcpy(data, host.data(), 4 * count, cudaMemcpyDefault));
    advance<<<count / 256, 256>>>(data, 1024);
    if (step == steps - 1 || !is_mended)
      CHECK(cudaMemcpy(host.data(), data, 4 * count, cudaMemcpyDefault));
  }
}

int main(int, char** words) {
  const bool is_mended = std::atoi(words[2]) != 0;
  std::vector<float> host(count);
  float* data = zeroed<float>(count);
  advance<<<1, 32>>>(data, 0);
  finish();
  const auto began = Clock::now();
  if (std::string(words[1]) == "launch_bound") {
    launch_bound(data, is_mended);
  } else {
    transfer_bound(data, host, is_mended);
  }
  std::printf("%f\n", std::chrono::duration<double>(Clock::now() - began).count());
}
