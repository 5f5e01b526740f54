#include "profiler/worker/devices/device_probe.hpp"

#include <cupti_profiler_target.h>
#include <cupti_target.h>

#include "catalog/cupti_release.hpp"
#include "profiler/cuda/counter_config.hpp"
#include "profiler/cuda/libraries.hpp"
#include "profiler/worker/devices/gpu_lock.hpp"
#include "profiler/worker/devices/readiness.hpp"
#include "translator/names/device_attributes.hpp"

namespace counterbook::profiler {

namespace {

const std::string prefix = "device__attribute_";

std::map<std::string, double> attributes_of(CUdevice device, int index) {
  std::map<std::string, double> values;
  for (const auto& [name, number] : translator::driver_attributes()) {
    int value = 0;
    const auto attribute = static_cast<CUdevice_attribute>(number);
    if (DRIVER(cuDeviceGetAttribute)(&value, attribute, device) == CUDA_SUCCESS)
      values[name] = value;
  }
  const auto known = [&](const char* name) { return values.at(prefix + name); };
  constexpr double schedulers = 4;  // on every SM since Volta
  const double warps = known("max_threads_per_multiprocessor") / known("warp_size");
  std::size_t memory = 0;
  DRIVER_CALL(cuDeviceTotalMem, &memory, device);
  values.insert({{prefix + "device_index", index},
                 {prefix + "total_memory", memory},
                 {prefix + "limits_num_tpcs", known("multiprocessor_count") / 2},
                 {prefix + "max_registers_per_thread", 255},
                 {prefix + "max_ipc_per_scheduler", 1},
                 {prefix + "max_ipc_per_multiprocessor", schedulers},
                 {prefix + "num_schedulers_per_multiprocessor", schedulers},
                 {prefix + "max_warps_per_multiprocessor", warps},
                 {prefix + "max_warps_per_scheduler", warps / schedulers},
                 {prefix + "max_gpu_frequency_khz", known("clock_rate")},
                 {prefix + "max_mem_frequency_khz", known("memory_clock_rate")},
                 {prefix + "fb_bus_width", known("global_memory_bus_width")},
                 {prefix + "limits_max_cta_per_sm", known("max_blocks_per_multiprocessor")}});
  return values;
}

DeviceFacts support_of(CUdevice device) {
  auto support = NVIDIA_PARAMS(CUpti_Profiler_DeviceSupported_Params, api);
  support.cuDevice = device;
  support.api = CUPTI_PROFILER_RANGE_PROFILING;
  CUPTI_CALL(cuptiProfilerDeviceSupported, &support);
  const auto bars = [](CUpti_Profiler_Support_Level level) {
    return level == CUPTI_PROFILER_CONFIGURATION_UNSUPPORTED ||
           level == CUPTI_PROFILER_CONFIGURATION_DISABLED;
  };
  return {.architecture_is_supported = !bars(support.architecture),
          .in_sli = bars(support.sli),
          .virtual_gpu_forbids = bars(support.vGpu),
          .is_confidential = bars(support.confidentialCompute),
          .is_mining_card = bars(support.cmp),
          .wsl_forbids = bars(support.wsl)};
}

std::string chip_of(int index) {
  auto params = NVIDIA_PARAMS(CUpti_Device_GetChipName_Params, pChipName);
  params.deviceIndex = index;
  CUPTI_CALL(cuptiDeviceGetChipName, &params);
  return params.pChipName;
}

// Asking which counters are free is refused for the same causes as collecting them.
void try_counters(CUdevice device) {
  CUcontext context = nullptr;
  DRIVER_CALL(cuDevicePrimaryCtxRetain, &context, device);
  const cuda::CurrentContext current(context);
  cuda::counter_availability(context);
}

Device describe(int index, Probe probe) {
  CUdevice handle = 0;
  DRIVER_CALL(cuDeviceGet, &handle, index);
  std::array<char, 256> name{};
  DRIVER_CALL(cuDeviceGetName, name.data(), name.size(), handle);
  Device device{.index = index,
                .name = name.data(),
                .uuid = cuda::uuid_of(handle),
                .attributes = attributes_of(handle, index)};

  DeviceFacts facts;
  try {
    cuda::initialize_profiler();
    facts = support_of(handle);
    device.chip = chip_of(index);
    if (probe == Probe::thorough && facts.architecture_is_supported) {
      if (const auto lock = try_lock_gpu(device.uuid)) try_counters(handle);
    }
  } catch (const std::exception& error) {
    facts.trial = problem_of(error);
  }
  const auto mps = device.attributes.find(prefix + "mps_enabled");
  facts.under_mps = mps != device.attributes.end() && mps->second != 0;
  judge_device(device, facts);
  return device;
}

}  // namespace

Machine ask_driver(Probe probe) {
  try {
    cuda::driver();
  } catch (const Error&) {
    return {.problems = {no_driver_problem()}};
  }
  if (const CUresult status = DRIVER(cuInit)(0); status != CUDA_SUCCESS) {
    return {.problems = {start_problem(status, cuda::name_of(status))}};
  }

  Machine machine;
  try {
    int driver_version = 0;
    int count = 0;
    cuda::use_cupti(catalog::cupti_path());
    DRIVER_CALL(cuDriverGetVersion, &driver_version);
    DRIVER_CALL(cuDeviceGetCount, &count);
    const auto too_old = version_problem(driver_version, cuda::cupti_version());
    if (too_old) machine.problems.push_back(*too_old);
    for (int index = 0; index < count; ++index) {
      Device& device = machine.devices.emplace_back(describe(index, probe));
      device.ready = device.ready && !too_old;
    }
  } catch (const std::exception& error) {
    machine.problems.push_back(problem_of(error));
  }
  return machine;
}

}  // namespace counterbook::profiler
