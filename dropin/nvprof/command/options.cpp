#include "dropin/nvprof/command/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "profiler/mode.hpp"
#include "profiler/rank.hpp"
#include "translator/name_list.hpp"

namespace counterbook::nvprof {

namespace {

namespace job = profiler::options;

class Reader {
 public:
  Options read(std::span<const std::string> words) {
    const NvprofArguments arguments = parse_nvprof_arguments(words);
    options_.request.set(job::command, arguments.command);
    options_.warnings = arguments.repairs;
    for (const NvprofOption& option : arguments.options) take(option);
    close_scope();
    settle_job();
    settle_report();
    return options_;
  }

 private:
  void warn(std::string text) { options_.warnings.push_back(std::move(text)); }
  bool given(const std::string& flag) const { return values_.contains(flag); }

  std::string value_of(const std::string& flag, const std::string& otherwise) const {
    return given(flag) ? values_.at(flag) : otherwise;
  }

  void take(const NvprofOption& option) {
    if (!option.problem.empty()) throw invalid_arguments(option.problem);
    const std::string& flag = option.flag->name;
    if (option.status() == FlagStatus::refused) {
      throw invalid_arguments(fmt::format("{} is not supported. {}", flag, option.note()));
    }
    if (option.status() == FlagStatus::ignored) {
      warn(fmt::format("{} has no effect. {}", flag, option.note()));
    } else if (flag == "--kernels") {
      close_scope();
      scope_.kernels = parse_kernel_filter(option.value);
      unused_filter_ = option.value;
    } else if (flag == "--devices") {
      if (option.value != "all") values_[flag] = option.value;
      choose_device(option.value);
    } else if (flag == "--metrics" || flag == "--events") {
      add_names(option, flag == "--events" ? "event:" : "");
    } else {
      values_[flag] = option.value;
    }
  }

  void choose_device(const std::string& list) {
    devices_.clear();
    if (list == "all") return;
    for (const std::string& item : translator::split_list({list})) {
      int index = -1;
      const char* end = std::from_chars(item.data(), item.data() + item.size(), index).ptr;
      if (index < 0 || *end != '\0') {
        throw invalid_arguments("--devices takes `all` or the GPUs' numbers, not " +
                                quoted_excerpt(list) + '.');
      }
      devices_.push_back(index);
    }
    if (devices_.size() > 1) {
      warn("One run profiles one GPU. Run it again with --devices for each of the others.");
    }
  }

  void add_names(const NvprofOption& option, const std::string& prefix) {
    unused_filter_.reset();
    if (!device_) device_ = devices_.empty() ? 0 : devices_.front();
    if (!devices_.empty() && std::ranges::count(devices_, *device_) == 0) {
      warn(fmt::format("{} {} is skipped: it is for another GPU, and this run profiles device {}.",
                       option.typed, option.value, *device_));
      return;
    }
    const std::vector<std::string> names = translator::split_list({option.value});
    if (names.empty()) throw invalid_arguments(option.typed + " needs at least one name.");
    for (const std::string& name : names) {
      scope_.names.push_back(name.starts_with(prefix) ? name : prefix + name);
    }
  }

  void close_scope() {
    if (unused_filter_) {
      warn(fmt::format("--kernels {} has no effect: it applies to --metrics and --events after it.",
                       quoted_excerpt(*unused_filter_)));
    }
    if (!scope_.names.empty()) options_.scopes.push_back(scope_);
    scope_ = {};
  }

  void settle_job() {
    options_.log_file = value_of("--log-file", options_.log_file);
    options_.quiet = given("--quiet");
    options_.child_processes = given("--profile-child-processes");
    options_.query_metrics = given("--query-metrics");
    options_.query_events = given("--query-events");
    options_.help = given("--help");
    options_.version = given("--version");

    profiler::JobRequest& request = options_.request;
    const bool times = options_.scopes.empty();
    request.set(job::mode,
                std::string((times ? profiler::trace_mode() : profiler::kernel_mode()).name()));
    if (!device_ && !devices_.empty()) device_ = devices_.front();
    if (device_ && given("--devices")) request.set(job::device, *device_);
    request.set(job::profile_from_start, value_of("--profile-from-start", "on") == "on");
    if (const double seconds = std::stod(value_of("--timeout", "0")); seconds > 0) {
      request.set(job::timeout_s, seconds);
    }
    const std::string replay = value_of("--replay-mode", "");
    if (times) {
      if (given("--replay-mode")) warn("--replay-mode has no effect: timing needs no replay.");
    } else if (!replay.empty() || profiler::rank_in_environment()) {
      // A rank's passes would rotate, and leave no row for a launch.
      request.set(job::replay,
                  enum_named<profiler::Replay>(replay).value_or(profiler::Replay::none));
    }
  }

  void settle_report() {
    ReportOptions& report = options_.report;
    report.layout = {.csv = given("--csv"),
                     .time_unit = value_of("--normalized-time-unit", "auto"),
                     .demangle = value_of("--demangling", "on") == "on"};
    report.per_gpu = given("--print-summary-per-gpu");
    const bool gpu_trace = given("--print-gpu-trace");
    const bool api_trace = given("--print-api-trace");
    const bool gpu_summary =
        given("--print-gpu-summary") || given("--print-summary") || report.per_gpu;
    const bool api_summary = given("--print-api-summary") || given("--print-summary");
    if ((gpu_trace || api_trace) && (gpu_summary || api_summary)) {
      throw invalid_arguments("Ask for a summary or for a trace: one run prints one.");
    }

    if (!options_.scopes.empty()) {
      report.trace = gpu_trace;
      for (const char* flag : {"--print-api-trace", "--print-api-summary"}) {
        if (given(flag)) warn(fmt::format("{} has no effect beside --metrics or --events.", flag));
      }
      return;
    }
    const bool by_default = !gpu_trace && !api_trace && !gpu_summary && !api_summary;
    const std::string traced = value_of("--trace", "gpu,api");
    const std::string calls = value_of("--profile-api-trace", "all");
    const bool api = (by_default || api_trace || api_summary) && traced.find("api") != traced.npos;
    report.trace = gpu_trace || api_trace;
    report.gpu = (by_default || gpu_trace || gpu_summary) && traced.find("gpu") != traced.npos;
    report.runtime_calls = api && (calls == "all" || calls == "runtime");
    report.driver_calls = api && (calls == "all" || calls == "driver");
  }

  Options options_;
  std::map<std::string, std::string> values_;  // of the flags whose place does not matter
  Scope scope_;
  std::optional<std::string> unused_filter_;
  std::vector<int> devices_;  // those in scope; none for all
  std::optional<int> device_;
};

}  // namespace

Options read_options(std::span<const std::string> words) { return Reader().read(words); }

}  // namespace counterbook::nvprof
