#include "profiler/modes/sample/worker/pm_session.hpp"

#include "profiler/cuda/counter_config.hpp"
#include "profiler/cuda/libraries.hpp"

namespace counterbook::profiler {

namespace {

// A fast counter writes records between samples too. Those of a busy H100 fill 16 MB in 0.2 s.
constexpr std::size_t buffer_size = 256 << 20;

wire::Bytes counter_availability(int device) {
  auto params =
      NVIDIA_PARAMS(CUpti_PmSampling_GetCounterAvailability_Params, pCounterAvailabilityImage);
  params.deviceIndex = device;
  CUPTI_CALL(cuptiPmSamplingGetCounterAvailability, &params);
  wire::Bytes image(params.counterAvailabilityImageSize);
  params.pCounterAvailabilityImage = image.data();
  CUPTI_CALL(cuptiPmSamplingGetCounterAvailability, &params);
  return image;
}

}  // namespace

PmSession::PmSession(const wire::Settings& settings, const wire::SampleSettings& timing, int device)
    : settings_(settings),
      timing_(timing),
      keeps_time_(!settings.chip.starts_with("TU") && settings.chip != "GA100") {
  configure(device);
}

void PmSession::start() {
  auto params = NVIDIA_PARAMS(CUpti_PmSampling_Start_Params, pPmSamplingObject);
  params.pPmSamplingObject = sampler_.get();
  CUPTI_CALL(cuptiPmSamplingStart, &params);
}

void PmSession::disable(CUpti_PmSampling_Object* sampler) {
  auto stop = NVIDIA_PARAMS(CUpti_PmSampling_Stop_Params, pPmSamplingObject);
  stop.pPmSamplingObject = sampler;
  CUPTI(cuptiPmSamplingStop)(&stop);
  auto params = NVIDIA_PARAMS(CUpti_PmSampling_Disable_Params, pPmSamplingObject);
  params.pPmSamplingObject = sampler;
  CUPTI(cuptiPmSamplingDisable)(&params);
}

void PmSession::configure(int device) {
  auto config = cuda::configure_counters(
      CUPTI_PROFILER_TYPE_PM_SAMPLING, settings_.chip, settings_.metrics,
      settings_.device_level ? wire::Bytes() : counter_availability(device));
  if (config.passes > 1) {
    throw ProblemError({"cannot_sample",
                        "On this GPU the metrics do not fit in one pass, though they do on the "
                        "whole chip.",
                        "Sample fewer metrics."});
  }
  config_ = std::move(config.image);

  auto enable = NVIDIA_PARAMS(CUpti_PmSampling_Enable_Params, pPmSamplingObject);
  enable.deviceIndex = device;
  CUPTI_CALL(cuptiPmSamplingEnable, &enable);
  sampler_.reset(enable.pPmSamplingObject);

  auto params = NVIDIA_PARAMS(CUpti_PmSampling_SetConfig_Params, hwBufferAppendMode);
  params.pPmSamplingObject = sampler_.get();
  params.configSize = config_.size();
  params.pConfig = config_.data();
  params.hardwareBufferSize = buffer_size;
  params.samplingInterval = timing_.interval_ns;  // or as many cycles, at about 1 GHz
  params.triggerMode = keeps_time_ ? CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_TIME_INTERVAL
                                   : CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_SYSCLK_INTERVAL;
  // With KEEP_LATEST, lost samples look like one long sample, and no overflow is reported.
  params.hwBufferAppendMode = CUPTI_PM_SAMPLING_HARDWARE_BUFFER_APPEND_MODE_KEEP_OLDEST;
  CUPTI_CALL(cuptiPmSamplingSetConfig, &params);
}

std::size_t PmSession::image_size(std::size_t samples) const {
  auto names = cuda::c_strings(settings_.metrics);
  auto params = NVIDIA_PARAMS(CUpti_PmSampling_GetCounterDataSize_Params, counterDataSize);
  params.pPmSamplingObject = sampler_.get();
  params.pMetricNames = names.data();
  params.numMetrics = names.size();
  params.maxSamples = samples;
  CUPTI_CALL(cuptiPmSamplingGetCounterDataSize, &params);
  return params.counterDataSize;
}

void PmSession::initialize(SampleImage& image) {
  const std::size_t place_size = image_size(2) - image_size(1);
  const std::size_t places = 1 + (timing_.largest_image - image_size(1)) / place_size;
  // CUPTI initializes an image for the capacity whose size it was last asked for.
  image.initialize({image_size(places), places, place_size}, [&](SampleImage::Span bytes) {
    auto params = NVIDIA_PARAMS(CUpti_PmSampling_CounterDataImage_Initialize_Params, pCounterData);
    params.pPmSamplingObject = sampler_.get();
    params.counterDataSize = bytes.size();
    params.pCounterData = bytes.data();
    CUPTI_CALL(cuptiPmSamplingCounterDataImageInitialize, &params);
  });
}

PmSession::Harvest PmSession::decode(SampleImage& image) {
  const SampleImage::Span bytes = image.resume(unfinished_);
  auto params = NVIDIA_PARAMS(CUpti_PmSampling_DecodeData_Params, overflow);
  params.pPmSamplingObject = sampler_.get();
  params.pCounterDataImage = bytes.data();
  params.counterDataImageSize = bytes.size();
  const CUptiResult status = CUPTI(cuptiPmSamplingDecodeData)(&params);
  if (params.overflow != 0) return {.has_overflowed = true};
  cuda::check(status, "cuptiPmSamplingDecodeData");
  Harvest harvest{.is_cut_short = params.decodeStopReason ==
                                  CUPTI_PM_SAMPLING_DECODE_STOP_REASON_COUNTER_DATA_FULL};

  auto info = NVIDIA_PARAMS(CUpti_PmSampling_GetCounterDataInfo_Params, numCompletedSamples);
  info.pCounterDataImage = bytes.data();
  info.counterDataImageSize = bytes.size();
  CUPTI_CALL(cuptiPmSamplingGetCounterDataInfo, &info);
  harvest.samples = samples_in(bytes, info.numCompletedSamples);
  // A busy GPU's counters are written out between samples too, so decoding stops inside one. Its
  // counts so far go into the next image, which would show the rest as if it were all of them.
  unfinished_ = image.unfinished_after(info.numCompletedSamples);
  // A CUPTI with another layout loses that sample, and the job says so.
  if (harvest.is_cut_short || !image.has_places()) {
    unfinished_.clear();
    next_is_whole_ = next_is_whole_ && !harvest.is_cut_short &&
                     info.numPopulatedSamples == info.numCompletedSamples;
  }
  return harvest;
}

std::vector<wire::Sample> PmSession::samples_in(SampleImage::Span image, std::size_t count) {
  std::vector<wire::Sample> samples;
  for (std::size_t range = 0; range < count; ++range) {
    if (!std::exchange(next_is_whole_, true)) continue;
    auto params = NVIDIA_PARAMS(CUpti_PmSampling_CounterData_GetSampleInfo_Params, endTimestamp);
    params.pPmSamplingObject = sampler_.get();
    params.pCounterDataImage = image.data();
    params.counterDataImageSize = image.size();
    params.sampleIndex = range;
    CUPTI_CALL(cuptiPmSamplingCounterDataGetSampleInfo, &params);
    const auto start = static_cast<std::int64_t>(params.startTimestamp);
    const auto end = static_cast<std::int64_t>(params.endTimestamp);
    // One that spans a missed trigger may lack some of its counts.
    if (end <= start || (keeps_time_ && end - start > timing_.interval_ns * 3 / 2)) continue;
    samples.push_back({range, start, end});
  }
  return samples;
}

}  // namespace counterbook::profiler
