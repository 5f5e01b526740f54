#include "catalog/cupti/perfworks.hpp"

#include <fmt/format.h>
#include <nvperf_cuda_host.h>
#include <nvperf_host.h>
#include <nvperf_target.h>

#include <algorithm>
#include <mutex>
#include <span>

#include "catalog/counter_image.hpp"
#include "catalog/cupti/library.hpp"

// A symbol is looked up once for each place that calls it.
#define NVPW_CALL(name, params)                                                      \
  do {                                                                               \
    static auto* const function = NVIDIA_FUNCTION(host_libraries().perfworks, name); \
    check_perfworks(function(&(params)), #name);                                     \
  } while (false)

// The evaluator behind CUPTI's sampling list, which alone knows the metrics that are only there.
// The library exports it; the Nsight Perf SDK declares it, and the CUDA Toolkit does not.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
struct NVPW_Device_MetricsEvaluator_CalculateScratchBufferSize_Params {
  std::size_t structSize;
  void* pPriv;
  const char* pChipName;
  std::size_t scratchBufferSize;
};
struct NVPW_Device_MetricsEvaluator_Initialize_Params {
  std::size_t structSize;
  void* pPriv;
  std::uint8_t* pScratchBuffer;
  std::size_t scratchBufferSize;
  const char* pChipName;
  const std::uint8_t* pCounterDataImage;
  std::size_t counterDataImageSize;
  NVPW_MetricsEvaluator* pMetricsEvaluator;
};
NVPA_Status NVPW_Device_MetricsEvaluator_CalculateScratchBufferSize(
    NVPW_Device_MetricsEvaluator_CalculateScratchBufferSize_Params*);
NVPA_Status NVPW_Device_MetricsEvaluator_Initialize(
    NVPW_Device_MetricsEvaluator_Initialize_Params*);
}
// NOLINTEND(readability-identifier-naming)

#define NVPW_OPEN_EVALUATOR(api)                                                           \
  do {                                                                                     \
    auto size = NVIDIA_PARAMS(api##_CalculateScratchBufferSize_Params, scratchBufferSize); \
    size.pChipName = chip.c_str();                                                         \
    NVPW_CALL(api##_CalculateScratchBufferSize, size);                                     \
    scratch_.resize(size.scratchBufferSize);                                               \
    auto params = NVIDIA_PARAMS(api##_Initialize_Params, pMetricsEvaluator);               \
    params.pScratchBuffer = scratch_.data();                                               \
    params.scratchBufferSize = scratch_.size();                                            \
    params.pChipName = chip.c_str();                                                       \
    NVPW_CALL(api##_Initialize, params);                                                   \
    evaluator_ = params.pMetricsEvaluator;                                                 \
  } while (false)

namespace counterbook::catalog {

namespace {

constexpr std::string_view constant_id = "0x0000000000000000";

NVPW_MetricEvalRequest request_for(NVPW_MetricsEvaluator* evaluator, const std::string& name) {
  NVPW_MetricEvalRequest request{};
  auto params = NVIDIA_PARAMS(NVPW_MetricsEvaluator_ConvertMetricNameToMetricEvalRequest_Params,
                              metricEvalRequestStructSize);
  params.pMetricsEvaluator = evaluator;
  params.pMetricName = name.c_str();
  params.pMetricEvalRequest = &request;
  params.metricEvalRequestStructSize = NVPW_MetricEvalRequest_STRUCT_SIZE;
  NVPW_CALL(NVPW_MetricsEvaluator_ConvertMetricNameToMetricEvalRequest, params);
  return request;
}

void append_names(NVPW_MetricsEvaluator* evaluator, NVPW_MetricType type,
                  std::span<const std::size_t> indices, std::vector<std::string>& names) {
  auto params = NVIDIA_PARAMS(NVPW_MetricsEvaluator_GetMetricNames_Params, numMetrics);
  params.pMetricsEvaluator = evaluator;
  params.metricType = type;
  NVPW_CALL(NVPW_MetricsEvaluator_GetMetricNames, params);
  for (const std::size_t index : indices) {
    // A part may be private, and then has no name.
    if (index >= params.numMetrics) continue;
    names.emplace_back(params.pMetricNames + params.pMetricNameBeginIndices[index]);
  }
}

}  // namespace

void check_perfworks(int status, const char* call) {
  if (status == NVPA_STATUS_SUCCESS) return;
  throw Error(Error::Kind::unavailable, "perfworks_failed",
              fmt::format("{} failed with status {}.", call, status));
}

std::pair<std::int64_t, std::int64_t> gpu_times_of_sample(std::span<const std::uint8_t> image,
                                                          std::size_t range_index) {
  auto params = NVIDIA_PARAMS(NVPW_PeriodicSampler_CounterData_GetSampleTime_Params, timestampEnd);
  params.pCounterDataImage = image.data();
  params.rangeIndex = range_index;
  NVPW_CALL(NVPW_PeriodicSampler_CounterData_GetSampleTime, params);
  return {params.timestampStart, params.timestampEnd};
}

Perfworks::Perfworks(const std::string& chip, List list) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    supported_chips();  // CUPTI initializes it too, and must not do so at the same time
    auto params = NVIDIA_PARAMS(NVPW_InitializeHost_Params, pPriv);
    NVPW_CALL(NVPW_InitializeHost, params);
  });
  if (list == List::range) {
    NVPW_OPEN_EVALUATOR(NVPW_CUDA_MetricsEvaluator);
  } else {
    NVPW_OPEN_EVALUATOR(NVPW_Device_MetricsEvaluator);
  }
  auto* destroy = NVIDIA_FUNCTION(host_libraries().perfworks, NVPW_MetricsEvaluator_Destroy);
  owner_.reset(evaluator_, [destroy](NVPW_MetricsEvaluator* evaluator) {
    auto params = NVIDIA_PARAMS(NVPW_MetricsEvaluator_Destroy_Params, pMetricsEvaluator);
    params.pMetricsEvaluator = evaluator;
    destroy(&params);
  });
}

std::vector<std::string> Perfworks::raw_counters(const std::string& full_name, bool with_optional) {
  const NVPW_MetricEvalRequest request = request_for(evaluator_, full_name);
  auto params = NVIDIA_PARAMS(NVPW_MetricsEvaluator_GetMetricRawDependencies_Params,
                              numOptionalRawDependencies);
  params.pMetricsEvaluator = evaluator_;
  params.pMetricEvalRequests = &request;
  params.numMetricEvalRequests = 1;
  params.metricEvalRequestStructSize = NVPW_MetricEvalRequest_STRUCT_SIZE;
  params.metricEvalRequestStrideSize = sizeof request;
  NVPW_CALL(NVPW_MetricsEvaluator_GetMetricRawDependencies, params);

  std::vector<const char*> found(params.numRawDependencies + params.numOptionalRawDependencies);
  params.ppRawDependencies = found.data();
  params.ppOptionalRawDependencies = found.data() + params.numRawDependencies;
  NVPW_CALL(NVPW_MetricsEvaluator_GetMetricRawDependencies, params);

  if (!with_optional) found.resize(params.numRawDependencies);
  std::vector<std::string> ids(found.begin(), found.end());
  std::erase(ids, constant_id);
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

Dimensions Perfworks::dimensions(const std::string& full_name) {
  const NVPW_MetricEvalRequest request = request_for(evaluator_, full_name);
  auto params =
      NVIDIA_PARAMS(NVPW_MetricsEvaluator_GetMetricDimUnits_Params, dimUnitFactorStructSize);
  params.pMetricsEvaluator = evaluator_;
  params.pMetricEvalRequest = &request;
  params.metricEvalRequestStructSize = NVPW_MetricEvalRequest_STRUCT_SIZE;
  params.dimUnitFactorStructSize = NVPW_DimUnitFactor_STRUCT_SIZE;
  NVPW_CALL(NVPW_MetricsEvaluator_GetMetricDimUnits, params);

  std::vector<NVPW_DimUnitFactor> factors(params.numDimUnits);
  if (factors.empty()) return {};
  params.pDimUnits = factors.data();
  NVPW_CALL(NVPW_MetricsEvaluator_GetMetricDimUnits, params);

  Dimensions dimensions;
  for (const NVPW_DimUnitFactor& factor : factors) {
    if (factor.dimUnit == NVPW_DIM_UNIT_UNITLESS || factor.exponent == 0) continue;
    auto name = NVIDIA_PARAMS(NVPW_MetricsEvaluator_DimUnitToString_Params, pPluralName);
    name.pMetricsEvaluator = evaluator_;
    name.dimUnit = factor.dimUnit;
    NVPW_CALL(NVPW_MetricsEvaluator_DimUnitToString, name);
    // 12.9 has no name for some units, and its CUPTI leaves them out.
    if (std::string_view(name.pSingularName) == "invalid") continue;
    dimensions[name.pSingularName] += factor.exponent;
  }
  return dimensions;
}

std::vector<std::string> Perfworks::parts(const std::string& throughput_base) {
  const std::string name = throughput_base + std::string(default_suffix(MetricType::throughput));
  auto params = NVIDIA_PARAMS(NVPW_MetricsEvaluator_GetThroughputMetricProperties_Params,
                              pSubThroughputIndices);
  params.pMetricsEvaluator = evaluator_;
  params.throughputMetricIndex = request_for(evaluator_, name).metricIndex;
  NVPW_CALL(NVPW_MetricsEvaluator_GetThroughputMetricProperties, params);

  std::vector<std::string> names;
  append_names(evaluator_, NVPW_METRIC_TYPE_THROUGHPUT,
               {params.pSubThroughputIndices, params.numSubThroughputs}, names);
  append_names(evaluator_, NVPW_METRIC_TYPE_COUNTER, {params.pCounterIndices, params.numCounters},
               names);
  return names;
}

}  // namespace counterbook::catalog
