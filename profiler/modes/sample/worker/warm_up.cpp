#include "profiler/modes/sample/worker/warm_up.hpp"

#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/sample/worker/pm_session.hpp"

namespace counterbook::profiler {

namespace {

constexpr unsigned blocks = 4096;  // enough to reach every SM
constexpr const char* do_nothing = R"(
.version 6.3
.target sm_70
.address_size 64
.visible .entry do_nothing() { ret; })";

void run_on_every_sm(CUcontext context) {
  const cuda::CurrentContext current(context);
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  DRIVER_CALL(cuModuleLoadData, &module, do_nothing);
  DRIVER_CALL(cuModuleGetFunction, &kernel, module, "do_nothing");
  DRIVER_CALL(cuLaunchKernel, kernel, blocks, 1, 1, 1024, 1, 1, 0, nullptr, nullptr, nullptr);
  DRIVER_CALL(cuCtxSynchronize);
}

}  // namespace

void warm_up_sampling(const wire::Settings& settings, int device) {
  PmSession session(settings, settings.of_mode.get<wire::SampleSettings>(), device);
  session.start();
  CUcontext context = nullptr;
  // On a GPU with no room for a context, those that it has already are counted rightly.
  if (DRIVER(cuDevicePrimaryCtxRetain)(&context, device) != CUDA_SUCCESS) return;
  run_on_every_sm(context);
  DRIVER_CALL(cuDevicePrimaryCtxRelease, device);
}

}  // namespace counterbook::profiler
