// Launches 1 block outside every range, 2 in a started one, 3 in pushed ones of two domains as
// well, and 4 in a pushed one alone.
#include <nvtx3/nvToolsExt.h>

#include "tests/gpu/programs/common.cuh"

int main() {
  unsigned* blocks = zeroed<unsigned>(1);
  nvtxDomainHandle_t domain = nvtxDomainCreateA("library");
  nvtxEventAttributes_t call{NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE};
  call.messageType = NVTX_MESSAGE_TYPE_ASCII;
  call.message.ascii = "call";

  launch_marked<1>(blocks);
  const nvtxRangeId_t epoch = nvtxRangeStartA("epoch");
  launch_marked<2>(blocks);
  const nvtxRangeId_t request = nvtxDomainRangeStartEx(domain, &call);
  nvtxRangePushA("step");
  nvtxDomainRangePushEx(domain, &call);
  nvtxRangePushA("inner: one");
  launch_marked<3>(blocks);
  nvtxRangePop();
  nvtxDomainRangePop(domain);
  nvtxDomainRangeEnd(domain, request);
  nvtxRangeEnd(epoch);
  launch_marked<4>(blocks);
  nvtxRangePop();
  print_blocks(blocks);
}
