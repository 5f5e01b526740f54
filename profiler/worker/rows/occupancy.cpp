#include "profiler/worker/rows/occupancy.hpp"

#include <cuda_occupancy.h>

#include <algorithm>
#include <utility>

namespace counterbook::profiler {

namespace {

constexpr std::size_t most_spare_carveout = 132 << 10;

cudaOccDeviceProp properties_of(const Device& device) {
  const auto attribute = [&](const std::string& name) {
    const auto found = device.attributes.find("device__attribute_" + name);
    return found != device.attributes.end() && found->second < INT_MAX
               ? static_cast<int>(found->second)
               : 0;
  };
  cudaOccDeviceProp properties;
  properties.computeMajor = attribute("compute_capability_major");
  properties.computeMinor = attribute("compute_capability_minor");
  properties.maxThreadsPerBlock = attribute("max_threads_per_block");
  properties.maxThreadsPerMultiprocessor = attribute("max_threads_per_multiprocessor");
  properties.regsPerBlock = attribute("max_registers_per_block");
  properties.regsPerMultiprocessor = attribute("max_registers_per_multiprocessor");
  properties.warpSize = attribute("warp_size");
  properties.sharedMemPerBlock = attribute("max_shared_memory_per_block");
  properties.sharedMemPerMultiprocessor = attribute("max_shared_memory_per_multiprocessor");
  properties.numSms = attribute("multiprocessor_count");
  properties.sharedMemPerBlockOptin = attribute("max_shared_memory_per_block_optin");
  properties.reservedSharedMemPerBlock = attribute("reserved_shared_memory_per_block");
  return properties;
}

// The least size of shared memory that the SM offers with room for these blocks.
std::size_t room_for(std::size_t blocks, const cudaOccDeviceProp& properties,
                     const cudaOccResult& fit) {
  std::size_t bytes =
      std::min(blocks * fit.allocatedSharedMemPerBlock, properties.sharedMemPerMultiprocessor);
  cudaOccAlignUpShmemSizeVoltaPlus(&bytes, &properties);
  return bytes;
}

// The calculator supposes that shared memory gets all that it can. The driver leaves the rest to
// L1, and tells nobody how much. These two rules are fitted to what ncu reports on an H100.
//
// By default there is room for the resident blocks, and up to a point for twice as many, or four
// times if they ask for none.
std::size_t default_carveout(const cudaOccDeviceProp& properties, const cudaOccResult& fit,
                             std::int64_t threads) {
  const int blocks = fit.activeBlocksPerMultiprocessor;
  const bool asks_for_none = fit.allocatedSharedMemPerBlock == properties.reservedSharedMemPerBlock;
  const int spare = asks_for_none ? 4 : threads < properties.maxThreadsPerBlock ? 2 : 1;
  const std::size_t generous =
      room_for(std::min(spare * blocks, fit.blockLimitBlocks), properties, fit);
  return std::max(room_for(blocks, properties, fit), std::min(generous, most_spare_carveout));
}

// A kernel's preferred share is for the bytes that it asks for, and the driver's own come on top.
std::size_t preferred_carveout(const cudaOccDeviceProp& properties, const cudaOccResult& fit,
                               std::int64_t percent) {
  const std::size_t asked = fit.allocatedSharedMemPerBlock - properties.reservedSharedMemPerBlock;
  const std::size_t share = properties.sharedMemPerMultiprocessor * percent / 100;
  return room_for(std::max<std::size_t>(fit.blockLimitSharedMem, asked > 0 ? share / asked : 0),
                  properties, fit);
}

// In percent. A kernel's own wish goes before its cache config, which is the older way to say it.
int preferred_share(const wire::Kernel& kernel, const wire::Launch& launch) {
  const auto config = launch.facts.find("func_cache_config");
  if (kernel.carveout != SHAREDMEM_CARVEOUT_DEFAULT || config == launch.facts.end())
    return kernel.carveout;
  if (config->second == double{CACHE_PREFER_SHARED}) return SHAREDMEM_CARVEOUT_MAX_SHARED;
  if (config->second == double{CACHE_PREFER_L1}) return SHAREDMEM_CARVEOUT_MAX_L1;
  return config->second == double{CACHE_PREFER_EQUAL} ? SHAREDMEM_CARVEOUT_HALF : kernel.carveout;
}

}  // namespace

std::optional<Occupancy> occupancy_of(const Device& device, const wire::Kernel& kernel,
                                      const wire::Launch& launch) {
  const auto is_small = [](std::int64_t value) { return value >= 0 && value <= 1 << 20; };
  if (!std::ranges::all_of(launch.block, is_small) ||
      !std::ranges::all_of(
          std::array{kernel.registers, kernel.static_shared, launch.dynamic_shared}, is_small)) {
    return std::nullopt;
  }
  const std::int64_t threads = launch.block[0] * launch.block[1] * launch.block[2];
  const cudaOccDeviceProp properties = properties_of(device);
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = properties.maxThreadsPerBlock;
  function.numRegs = static_cast<int>(std::max(kernel.registers, fewest_registers));
  function.sharedSizeBytes = kernel.static_shared;
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = launch.dynamic_shared;
  const auto barriers = launch.facts.find("barrier_count");
  function.numBlockBarriers = barriers != launch.facts.end() && barriers->second > 1
                                  ? static_cast<int>(std::min(barriers->second, 16.0))
                                  : 1;
  cudaOccDeviceState state;
  const int preferred = preferred_share(kernel, launch);
  state.carveoutConfig = preferred;
  cudaOccResult fit{};
  if (!is_small(threads) ||
      cudaOccMaxActiveBlocksPerMultiprocessor(&fit, &properties, &function, &state,
                                              static_cast<int>(threads),
                                              launch.dynamic_shared) != CUDA_OCC_SUCCESS ||
      fit.activeBlocksPerMultiprocessor == 0) {
    return std::nullopt;
  }

  const std::size_t bytes = fit.allocatedSharedMemPerBlock;
  const std::size_t carveout = preferred == SHAREDMEM_CARVEOUT_DEFAULT
                                   ? default_carveout(properties, fit, threads)
                                   : preferred_carveout(properties, fit, preferred);
  const std::size_t by_shared_memory = bytes > 0 ? carveout / bytes : fit.blockLimitBlocks;
  const int resident =
      launch.resident_blocks > 0 ? launch.resident_blocks : fit.activeBlocksPerMultiprocessor;
  return Occupancy{
      .by_blocks = static_cast<double>(fit.blockLimitBlocks),
      .by_warps = static_cast<double>(fit.blockLimitWarps),
      .by_registers = static_cast<double>(fit.blockLimitRegs),
      .by_shared_memory = static_cast<double>(by_shared_memory),
      .by_barriers = static_cast<double>(std::min(fit.blockLimitBarriers, fit.blockLimitBlocks)),
      .resident = static_cast<double>(resident),
      .shared_bytes_allocated = static_cast<double>(bytes),
      .shared_bytes_of_sm = static_cast<double>(carveout)};
}

}  // namespace counterbook::profiler
