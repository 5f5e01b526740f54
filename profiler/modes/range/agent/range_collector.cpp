// Mode range: the counters run from a range's first launch to its end, and nothing in it is
// touched.
#include <algorithm>
#include <map>
#include <optional>

#include "profiler/agent/collectors.hpp"
#include "profiler/agent/launches/launch_watcher.hpp"
#include "profiler/agent/nvtx/nvtx_ranges.hpp"
#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/kernel/agent/counter_collector.hpp"
#include "profiler/modes/kernel/agent/range_session.hpp"
#include "profiler/modes/range/messages.hpp"

namespace counterbook::profiler::agent {

namespace {

// No kernel has this id, so a range that lasts long is not taken for one that hangs.
constexpr std::int64_t no_kernel = (1 << 24) - 1;

class RangeCollector : public LaunchCollector {
 public:
  explicit RangeCollector(JobLink& link) : link_(link), counters_(link, range_sessions(link)) {}

  void before_launch(const PendingLaunch& launch) override {
    if (!launch.is_enabled) return;
    std::optional<Range> range = range_around(launch);
    // A span stands for the program's ranges only until it shows one.
    if (open_ && open_->nvtx == 0 && range && range->nvtx != 0) end({}, /*is_withdrawn=*/true);
    if (!open_ && range && (range->nvtx == 0 || range->nvtx != last_nvtx_)) begin(*range, launch);
    if (!open_) return;
    if (launch.context != open_->whole.context) {
      end("its launches went to several contexts");
      return;
    }
    ++open_->launches;
    open_->last_kernel = launch.kernel;
    if (!range || range->nvtx != open_->nvtx) open_->has_strangers = true;
  }

  void after_launch(const PendingLaunch& /*launch*/, const std::string& /*error*/) override {
    if (open_ && open_->begin.kind == "graph") end();
  }

  void after_range(std::int64_t id) override {
    if (open_ && open_->nvtx == id) end();
  }

  void on_profiling(bool is_on) override {
    is_in_span_ = is_on;
    if (open_ && !is_on) end(open_->nvtx == 0 ? "" : "cudaProfilerStop came inside it");
  }

  void stand_aside() override {
    end("a stream was captured inside it");
    counters_.stand_aside();
  }

  void after_synchronize() override {
    if (!is_measuring()) counters_.after_synchronize();
  }

  void before_context_ends(Context context) override {
    if (open_ && open_->whole.context == context) end("its context ended inside it");
    counters_.before_context_ends(context);
  }

  void tick() override {
    if (!is_measuring()) counters_.tick();
  }

  // A span needs no cudaProfilerStop.
  void finish() override {
    if (open_) end(open_->nvtx == 0 ? "" : "it was still open when its process ended");
    counters_.finish();
  }

 private:
  struct Range {
    wire::RangeBegin begin;
    std::string common_name;
    std::int64_t nvtx = 0;  // its id, if it is one
    PendingLaunch whole;
    std::int64_t launches = 0;
    std::int64_t last_kernel = 0;
    bool has_strangers = false;
  };

  struct Shape {
    std::int64_t id = 0;
    std::int64_t ranges = 0;
  };

  bool is_measuring() const { return open_ && open_->whole.is_selected(); }

  std::optional<Range> range_around(const PendingLaunch& launch) {
    const NvtxScope nvtx(link_);
    if (const NvtxScope::Range* outermost = nvtx.outermost_match()) {
      const wire::NvtxBegin& its = outermost->begin;
      has_nvtx_ = true;
      if (open_ && open_->nvtx == its.id) return Range{.nvtx = its.id};
      return Range{{.kind = "nvtx", .name = its.name, .domain = its.domain},
                   its.domain + '\n' + outermost->match->common_name,
                   its.id};
    }
    if (has_nvtx_) return std::nullopt;
    if (is_in_span_) return Range{{.kind = "profiler"}};
    if (!launch.is_graph) return std::nullopt;
    return Range{{.kind = "graph", .kernel = launch.kernel}, std::to_string(launch.kernel)};
  }

  void begin(Range range, const PendingLaunch& first) {
    last_nvtx_ = range.nvtx;
    range.whole = {.context = first.context, .kernel = no_kernel, .is_graph = true};
    Shape& shape = shapes_.try_emplace(range.common_name, std::ssize(shapes_)).first->second;
    const std::int64_t place = ranges_[range.begin.kind]++ - limits_.skip;
    if (place >= 0 && place < limits_.count && ++shape.ranges <= limits_.of_each &&
        counters_.wants(shape.id)) {
      range.whole.id = range.begin.id = next_id_++;
      range.whole.shape = range.begin.shape = shape.id;
      link_.channel.send(range.begin);
      counters_.before_launch(range.whole);
    }
    open_ = std::move(range);
  }

  void end(const std::string& failure = {}, bool is_withdrawn = false) {
    std::optional<Range> range = std::exchange(open_, std::nullopt);
    if (!range || !range->whole.is_selected()) return;
    PendingLaunch& whole = range->whole;
    if (!is_withdrawn) {
      link_.channel.send(wire::RangeEnd{whole.id, range->launches, range->has_strangers});
    }
    if (!failure.empty()) link_.report_unmeasured({whole.id}, failure);
    if (!failure.empty() || is_withdrawn) whole.id = wire::unselected;
    whole.kernel = range->last_kernel;
    counters_.after_launch(whole, {});
  }

  JobLink& link_;
  CounterCollector counters_;
  wire::RangeSettings limits_ = link_.settings.of_mode.get<wire::RangeSettings>();
  std::optional<Range> open_;
  std::int64_t last_nvtx_ = 0;  // which is not begun again, if it was broken off
  bool has_nvtx_ = !link_.settings.request.get(options::ranges).empty();
  bool is_in_span_ = false;
  std::map<std::string, Shape> shapes_;
  std::map<std::string, std::int64_t> ranges_;  // by kind
  std::int64_t next_id_ = 0;
};

}  // namespace

std::unique_ptr<Collector> range_collector(JobLink& link) {
  cuda::use_cupti(link.settings.cupti_path);
  return watch_launches(link, std::make_unique<RangeCollector>(link));
}

}  // namespace counterbook::profiler::agent
