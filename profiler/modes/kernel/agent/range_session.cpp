#include "profiler/modes/kernel/agent/range_session.hpp"

#include <cupti_range_profiler.h>

#include <algorithm>
#include <future>
#include <map>
#include <optional>

#include "profiler/cuda/counter_config.hpp"
#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/kernel/agent/cache_flusher.hpp"
#include "profiler/modes/kernel/agent/checkpoint.hpp"

namespace counterbook::profiler::agent {

namespace {

// A range of an image can take 700 KB. A new session for each batch is worth larger ones.
constexpr std::size_t batch_bytes = 16 << 20;
constexpr std::size_t carried_batch_bytes = 64 << 20;

// Asking takes 80 ms, and an attached agent configures for each block.
const wire::Bytes& availability(const std::string& device_uuid, Context context) {
  static auto* const known = new std::map<std::string, wire::Bytes>;
  wire::Bytes& image = (*known)[device_uuid];
  if (image.empty()) image = cuda::counter_availability(context);
  return image;
}

cuda::CounterConfig configure(JobLink& link, Context context) {
  const wire::Settings& settings = link.settings;
  // The worker makes it meanwhile.
  std::future<wire::Frame> wanted;
  if (settings.replay == "rotate") {
    wanted = std::async(std::launch::async, [&link, path = cuda::cupti_path()] {
      return link.channel.ask(wire::ScheduleWanted{path});
    });
  }
  cuda::initialize_profiler();
  // Device-level metrics do not configure against the availability image.
  auto config = cuda::configure_counters(
      CUPTI_PROFILER_TYPE_RANGE_PROFILER, settings.chip, settings.metrics,
      settings.device_level ? wire::Bytes() : availability(settings.device_uuid, context));
  if (config.passes > 1 && settings.replay == "none") {
    throw ProblemError({"needs_replay",
                        "On this GPU the metrics take " + std::to_string(config.passes) +
                            " passes, though they take one on the whole chip.",
                        "Use replay 'application', or ask for fewer metrics."});
  }
  if (!wanted.valid()) return config;
  wire::Frame schedule = wanted.get();
  return {std::move(schedule.blob), schedule.as<wire::Schedule>().passes};
}

void disable(CUpti_RangeProfiler_Object* profiler) {
  auto params = NVIDIA_PARAMS(CUpti_RangeProfiler_Disable_Params, pRangeProfilerObject);
  params.pRangeProfilerObject = profiler;
  CUPTI(cuptiRangeProfilerDisable)(&params);
}

class RangeSession : public CounterSession {
 public:
  RangeSession(JobLink& link, const cuda::CounterConfig& config, const SessionNeeds& needs)
      : link_(link), settings_(link.settings), config_(config), needs_(needs) {
    enable();
    const std::size_t bytes = carries_passes() ? carried_batch_bytes : batch_bytes;
    if ((!needs.for_graphs || settings_.runs_as_is) && settings_.replay != "kernel") {
      capacity_ = std::clamp<std::size_t>(bytes / image_size(1), 1, settings_.most_ranges);
    }
    blank_.resize(image_size(capacity_));
    auto params =
        NVIDIA_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, pCounterData);
    params.pRangeProfilerObject = profiler_.get();
    params.counterDataSize = blank_.size();
    params.pCounterData = blank_.data();
    CUPTI_CALL(cuptiRangeProfilerCounterDataImageInitialize, &params);
  }

  std::size_t capacity() const override { return capacity_; }

  int passes() const override { return config_.passes; }

  void begin_batch(const wire::Bytes& carried, int pass) override {
    // CUPTI heeds the pass index only in a new session, and from there counts on by itself.
    if (has_started_ && carries_passes()) enable();
    const bool goes_round = has_started_ && settings_.replay == "rotate";
    for (int skipped = 0; goes_round && next_pass_ != pass; ++skipped) {
      if (skipped == passes()) throw std::logic_error("CUPTI's passes do not come round");
      start();
      stop();
    }
    image_ = carried.empty() ? blank_ : carried;
    auto params = NVIDIA_PARAMS(CUpti_RangeProfiler_SetConfig_Params, targetNestingLevel);
    params.pRangeProfilerObject = profiler_.get();
    params.configSize = config_.image.size();
    params.pConfig = config_.image.data();
    params.counterDataImageSize = image_.size();
    params.pCounterDataImage = image_.data();
    // A range pushed around each launch would inflate its duration.
    params.range = needs_.for_graphs ? CUPTI_UserRange : CUPTI_AutoRange;
    // CUPTI's own replay warms the caches, repeats printf, and breaks kernels in graphs.
    params.replayMode = CUPTI_UserReplay;
    params.maxRangesPerPass = capacity_;
    params.numNestingLevels = params.minNestingLevel = params.targetNestingLevel = 1;
    params.passIndex = pass;
    CUPTI_CALL(cuptiRangeProfilerSetConfig, &params);
  }

  void start() override {
    auto params = NVIDIA_PARAMS(CUpti_RangeProfiler_Start_Params, pRangeProfilerObject);
    params.pRangeProfilerObject = profiler_.get();
    CUPTI_CALL(cuptiRangeProfilerStart, &params);
    if (!std::exchange(has_started_, true)) finish_at_exit();
  }

  void about_to_launch() override {
    if (!needs_.for_graphs) return;
    DRIVER_CALL(cuCtxSynchronize);  // earlier work would fall in the range
    // A range is known by its name, in every pass.
    const std::string name = capacity_ == 1 ? "graph" : std::to_string(pushed_++);
    auto push = NVIDIA_PARAMS(CUpti_RangeProfiler_PushRange_Params, pRangeName);
    push.pRangeProfilerObject = profiler_.get();
    push.pRangeName = name.c_str();
    CUPTI_CALL(cuptiRangeProfilerPushRange, &push);
    is_in_range_ = true;
  }

  void launched(const PendingLaunch& launch) override {
    // A fault stays with the context, and stop() reports it.
    if (needs_.for_graphs && settings_.runs_as_is) {
      const cuda::CurrentContext current(needs_.context);
      const Awaiting awaiting(link_, launch.kernel);
      if (DRIVER(cuCtxSynchronize)() == CUDA_SUCCESS) leave_range();
    }
    CUevent done = nullptr;
    if (needs_.for_graphs || DRIVER(cuEventCreate)(&done, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
      return;
    DRIVER(cuEventRecord)(done, launch.stream);
    running_.emplace_back(launch.kernel, done);
  }

  void await_launches() override {
    const cuda::CurrentContext current(needs_.context);
    for (const auto& [kernel, done] : std::exchange(running_, {})) {
      const Awaiting awaiting(link_, kernel);
      DRIVER(cuEventSynchronize)(done);
      DRIVER(cuEventDestroy)(done);
    }
  }

  void stop() override {
    await_launches();
    const cuda::CurrentContext current(needs_.context);
    leave_range();
    // This names a kernel's fault, for which CUPTI has only "unknown".
    DRIVER_CALL(cuCtxSynchronize);
    auto params = NVIDIA_PARAMS(CUpti_RangeProfiler_Stop_Params, isAllPassSubmitted);
    params.pRangeProfilerObject = profiler_.get();
    CUPTI_CALL(cuptiRangeProfilerStop, &params);
    next_pass_ = params.isAllPassSubmitted != 0 ? 0 : static_cast<int>(params.passIndex);
  }

  Harvest end_batch() override {
    const cuda::CurrentContext current(needs_.context);
    auto decode = NVIDIA_PARAMS(CUpti_RangeProfiler_DecodeData_Params, numOfRangeDropped);
    decode.pRangeProfilerObject = profiler_.get();
    CUPTI_CALL(cuptiRangeProfilerDecodeData, &decode);

    auto info = NVIDIA_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params, numTotalRanges);
    info.pCounterDataImage = image_.data();
    info.counterDataImageSize = image_.size();
    CUPTI_CALL(cuptiRangeProfilerGetCounterDataInfo, &info);
    return {image_, info.numTotalRanges + decode.numOfRangeDropped, next_pass_};
  }

  void flush_cache() override { flusher().flush(); }

  std::unique_ptr<Checkpoint> save_memory() override {
    flusher();  // nothing may be allocated between a save and its restore
    return make_checkpoint(needs_.context);
  }

 private:
  bool carries_passes() const { return settings_.replay == "application" && config_.passes > 1; }
  CacheFlusher& flusher() { return flusher_ ? *flusher_ : flusher_.emplace(needs_.context); }

  void leave_range() {
    if (!std::exchange(is_in_range_, false)) return;
    auto pop = NVIDIA_PARAMS(CUpti_RangeProfiler_PopRange_Params, pRangeProfilerObject);
    pop.pRangeProfilerObject = profiler_.get();
    CUPTI_CALL(cuptiRangeProfilerPopRange, &pop);
  }

  void enable() {
    profiler_.reset();
    auto params = NVIDIA_PARAMS(CUpti_RangeProfiler_Enable_Params, pRangeProfilerObject);
    params.ctx = needs_.context;
    CUPTI_CALL(cuptiRangeProfilerEnable, &params);
    profiler_.reset(params.pRangeProfilerObject);
  }

  std::size_t image_size(std::size_t ranges) const {
    auto names = cuda::c_strings(settings_.metrics);
    auto params = NVIDIA_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params, counterDataSize);
    params.pRangeProfilerObject = profiler_.get();
    params.pMetricNames = names.data();
    params.numMetrics = names.size();
    params.maxNumOfRanges = ranges;
    params.maxNumRangeTreeNodes = ranges;
    CUPTI_CALL(cuptiRangeProfilerGetCounterDataSize, &params);
    return params.counterDataSize;
  }

  JobLink& link_;
  const wire::Settings& settings_;
  const cuda::CounterConfig& config_;
  SessionNeeds needs_;
  std::size_t capacity_ = 1;
  std::vector<std::pair<std::int64_t, CUevent>> running_;  // each kernel, and the mark of its end
  wire::Bytes blank_;
  wire::Bytes image_;  // CUPTI writes to it, so it has to outlive the profiler
  int next_pass_ = 0;
  std::int64_t pushed_ = 0;
  bool is_in_range_ = false;
  bool has_started_ = false;
  std::optional<CacheFlusher> flusher_;
  std::unique_ptr<CUpti_RangeProfiler_Object, decltype(&disable)> profiler_{nullptr, disable};
};

}  // namespace

OpenSession range_sessions(JobLink& link) {
  return [&link, config = std::optional<cuda::CounterConfig>()](const SessionNeeds& needs) mutable {
    const bool first = !config;
    if (first) config = configure(link, needs.context);
    auto session = std::make_unique<RangeSession>(link, *config, needs);
    if (first) {
      link.channel.send(wire::Session{cuda::cupti_path(), cuda::cupti_version(), config->passes});
    }
    return session;
  };
}

}  // namespace counterbook::profiler::agent
