// Stands in for the driver and for a program's own CUPTI, as far as a job with no counters needs
// them. So the real agent can come into a process and leave it with no GPU.
#include <cupti.h>

#include <atomic>
#include <initializer_list>
#include <thread>

namespace {

std::atomic<CUpti_CallbackFunc> subscriber = nullptr;
int the_context = 0;

void announce(CUpti_CallbackId id, const void* arguments) {
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData call{.functionParams = arguments,
                          .functionReturnValue = &result,
                          .context = reinterpret_cast<CUcontext>(&the_context)};
  for (const auto site : {CUPTI_API_ENTER, CUPTI_API_EXIT}) {
    call.callbackSite = site;
    if (const auto callback = subscriber.load())
      callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &call);
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

CUuuid gpu_uuid{};
CUstreamCaptureStatus capture_status = CU_STREAM_CAPTURE_STATUS_NONE;
char* launched_at_each_enabling = nullptr;  // by another thread

int is_subscribed() { return subscriber != nullptr ? 1 : 0; }

// A function's handle is its name.
void launch(char* name, unsigned blocks) {
  const cuLaunchKernel_params arguments{reinterpret_cast<CUfunction>(name), blocks, 1, 1, 32, 1, 1};
  announce(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &arguments);
}

void launch_graph(CUgraphExec graph) {
  const cuGraphLaunch_params arguments{graph};
  announce(CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, &arguments);
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*) {
  CUpti_CallbackFunc none = nullptr;
  return subscriber.compare_exchange_strong(none, callback)
             ? CUPTI_SUCCESS
             : CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle) {
  subscriber = nullptr;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetVersion(uint32_t*) { return CUPTI_SUCCESS; }
CUptiResult cuptiGetResultString(CUptiResult, const char**) { return CUPTI_SUCCESS; }
CUptiResult cuptiGetContextId(CUcontext, uint32_t*) { return CUPTI_SUCCESS; }
CUptiResult cuptiGetStreamIdEx(CUcontext, CUstream, uint8_t, uint32_t*) { return CUPTI_SUCCESS; }
CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain,
                                CUpti_CallbackId) {
  if (launched_at_each_enabling != nullptr)
    std::jthread(launch, launched_at_each_enabling, 1).join();
  return CUPTI_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice*) { return CUDA_SUCCESS; }
CUresult cuFuncGetAttribute(int*, CUfunction_attribute, CUfunction) { return CUDA_SUCCESS; }
CUresult cuStreamGetGreenCtx(CUstream, CUgreenCtx*) { return CUDA_SUCCESS; }
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int*, CUfunction, int, size_t) {
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice) {
  *uuid = gpu_uuid;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  *name = reinterpret_cast<const char*>(function);
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream, CUstreamCaptureStatus* status) {
  *status = capture_status;
  return CUDA_SUCCESS;
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
