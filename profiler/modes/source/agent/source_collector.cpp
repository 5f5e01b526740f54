// Mode source: CUPTI's SASS Metrics API, switched on around each selected launch.
#include <cupti_sass_metrics.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "profiler/agent/collectors.hpp"
#include "profiler/agent/driver_hooks.hpp"
#include "profiler/agent/launches/launch_watcher.hpp"
#include "profiler/cuda/counter_config.hpp"
#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/source/agent/cubin_sender.hpp"

namespace counterbook::profiler::agent {

namespace {

std::uint64_t id_of_metric(const std::string& chip, const std::string& name) {
  auto params = NVIDIA_PARAMS(CUpti_SassMetrics_GetProperties_Params, metric);
  params.pChipName = chip.c_str();
  params.pMetricName = name.c_str();
  const CUptiResult status = CUPTI(cuptiSassMetricsGetProperties)(&params);
  if (status == CUPTI_ERROR_INVALID_PARAMETER || status == CUPTI_ERROR_INVALID_METRIC_NAME) {
    throw ProblemError({"not_on_chip",
                        "CUPTI does not count " + name + " for each instruction on " + chip + ".",
                        "Leave out the names that need it."});
  }
  cuda::check(status, "cuptiSassMetricsGetProperties");
  return params.metric.metricId;
}

class SourceCollector : public LaunchCollector {
 public:
  explicit SourceCollector(JobLink& link) : link_(link) {}

  // This comes for the code that a launch or a graph is about to use.
  void add_hooks(DriverHooks& hooks) override {
    hooks.on_resource(CUPTI_CBID_RESOURCE_MODULE_PROFILED, [this](const auto& resource) {
      if (!DriverHooks::is_inside_locked_call() || enabled_ == nullptr) return;
      const auto& module =
          *static_cast<const CUpti_ModuleResourceData*>(resource.resourceDescriptor);
      if (modules_.emplace(module.moduleId, module.pCubin).second) cubins_.send(cubin_of(resource));
    });
  }

  void before_launch(const PendingLaunch& launch) override {
    stand_aside();
    if (!launch.is_selected()) return;
    awaiting_.emplace(link_, launch.kernel);
    enable(launch.context);
  }

  void after_launch(const PendingLaunch& launch, const std::string& error) override {
    if (!awaiting_) return;
    if (!error.empty()) {
      link_.report_unmeasured({launch.id}, "the launch failed with " + error);
    } else if (const CUresult status = DRIVER(cuCtxSynchronize)(); status != CUDA_SUCCESS) {
      link_.report_unmeasured({launch.id}, "its context failed with " + cuda::name_of(status));
    } else {
      link_.channel.send(wire::InstructionCounts{{launch.id}, flush()});
    }
    awaiting_.reset();
    stand_aside();
  }

  // A graph that is built while patching is off is never patched.
  void before_graph_is_built(Context context) override {
    stand_aside();
    enable(context);
  }

  // This drops what was not flushed. It fails only in a context that has failed already.
  void stand_aside() override {
    if (enabled_ == nullptr) return;
    auto params = NVIDIA_PARAMS(CUpti_SassMetricsDisable_Params, numOfDroppedRecords);
    params.ctx = std::exchange(enabled_, nullptr);
    CUPTI(cuptiSassMetricsDisable)(&params);
  }

  void before_context_ends(Context /*context*/) override {
    stand_aside();
    modules_.clear();
  }

  void finish() override { stand_aside(); }

 private:
  // Once, because CUPTI refuses a second configuration in a process.
  void configure() {
    cuda::initialize_profiler();
    for (const std::string& name : link_.settings.metrics) {
      configs_.push_back(
          {id_of_metric(link_.settings.chip, name), CUPTI_SASS_METRICS_OUTPUT_GRANULARITY_GPU});
    }
    CUdevice device = 0;
    DRIVER_CALL(cuCtxGetDevice, &device);
    auto params = NVIDIA_PARAMS(CUpti_SassMetricsSetConfig_Params, deviceIndex);
    params.numOfMetricConfig = configs_.size();
    params.pConfigs = configs_.data();
    params.deviceIndex = device;
    CUPTI_CALL(cuptiSassMetricsSetConfig, &params);
    finish_at_exit();
    link_.channel.send(wire::Session{cuda::cupti_path(), cuda::cupti_version(), 1});
  }

  void enable(Context context) {
    if (configs_.empty()) configure();
    auto params = NVIDIA_PARAMS(CUpti_SassMetricsEnable_Params, enableLazyPatching);
    params.ctx = context;
    params.enableLazyPatching = 1;
    CUPTI_CALL(cuptiSassMetricsEnable, &params);
    enabled_ = context;
  }

  // There is a record for each instruction and each metric that can apply to it.
  std::vector<wire::FunctionCounts> flush() {
    auto size = NVIDIA_PARAMS(CUpti_SassMetricsGetDataProperties_Params, numOfInstances);
    size.ctx = enabled_;
    CUPTI_CALL(cuptiSassMetricsGetDataProperties, &size);
    std::vector<CUpti_SassMetrics_Data> records(size.numOfPatchedInstructionRecords);
    if (records.empty()) return {};
    std::vector<CUpti_SassMetrics_InstanceValue> values(records.size() * size.numOfInstances);
    for (std::size_t index = 0; index < records.size(); ++index) {
      records[index].structSize = sizeof(CUpti_SassMetrics_Data);
      records[index].pInstanceValues = &values.at(index * size.numOfInstances);
    }
    auto params = NVIDIA_PARAMS(CUpti_SassMetricsFlushData_Params, numOfInstances);
    params.ctx = enabled_;
    params.numOfPatchedInstructionRecords = records.size();
    params.numOfInstances = size.numOfInstances;
    params.pMetricsData = records.data();
    CUPTI_CALL(cuptiSassMetricsFlushData, &params);
    return by_function(records);
  }

  std::vector<wire::FunctionCounts> by_function(
      const std::vector<CUpti_SassMetrics_Data>& records) const {
    std::vector<wire::FunctionCounts> functions;
    std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> places;
    for (const CUpti_SassMetrics_Data& record : records) {
      const char* symbol = record.functionName != nullptr ? record.functionName : "";
      const auto [place, is_new] = places.try_emplace({record.cubinCrc, symbol}, functions.size());
      if (is_new) functions.push_back({record.cubinCrc, symbol});
      const auto [id, count] = *record.pInstanceValues;
      if (count == 0) continue;
      const std::uint64_t metric =
          std::ranges::find(configs_, id, &CUpti_SassMetrics_Config::metricId) - configs_.begin();
      functions[place->second].counts.push_back({record.pcOffset, metric, count});
    }
    return functions;
  }

  JobLink& link_;
  std::vector<CUpti_SassMetrics_Config> configs_;
  Context enabled_ = nullptr;
  std::optional<Awaiting> awaiting_;
  std::set<std::pair<std::uint32_t, const void*>> modules_;  // those whose cubin has been sent
  CubinSender cubins_{link_};
};

}  // namespace

std::unique_ptr<Collector> source_collector(JobLink& link) {
  cuda::use_cupti(link.settings.cupti_path);
  return watch_launches(link, std::make_unique<SourceCollector>(link));
}

}  // namespace counterbook::profiler::agent
