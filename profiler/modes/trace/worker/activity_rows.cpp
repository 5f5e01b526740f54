#include "profiler/modes/trace/worker/activity_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "profiler/modes/trace/keys.hpp"
#include "profiler/worker/rows/launch_row.hpp"

namespace counterbook::profiler {

namespace {

using wire::Activity;

// "cudaLaunchKernel_ptsz_v7000" and "cuMemAlloc_v2" are versions of what the program's source says.
std::string function_name(const std::string& symbol) { return symbol.substr(0, symbol.find('_')); }

bool is_duration(const std::string& input) {
  return input == "duration" || input == "gpu__time_duration.sum";
}

results::Keys& add_keys(TracedActivity& traced) {
  results::Keys& its = traced.row.keys;
  its.set(keys::index, {}).set(keys::name, {}).set(keys::start_ns, {});
  its.set(keys::kind, traced.activity.kind).set(keys::pid, traced.pid);
  return its.set(keys::correlation, traced.activity.correlation);
}

results::Keys& add_gpu_keys(TracedActivity& traced) {
  results::Keys& its = add_keys(traced);
  its.set(keys::context, traced.activity.context).set(keys::stream, traced.activity.stream);
  return its.set(keys::grid, {}).set(keys::block, {});
}

}  // namespace

ActivityRows::ActivityRows(JobContext& job, const JobRequest& request, results::Series of_gpu,
                           OnKernel on_kernel)
    : job_(job),
      of_gpu_(of_gpu),
      on_kernel_(std::move(on_kernel)),
      pattern_(request),
      needs_range_(!request.get(options::ranges).empty()),
      most_of_shape_(request.get(options::launches_per_shape)),
      values_(job.plan),
      duration_input_(std::ranges::find_if(job.plan.inputs, is_duration) - job.plan.inputs.begin()),
      window_(request.get(options::launch_skip), request.get(options::launch_count),
              [this](TracedActivity kernel) { add_kernel(std::move(kernel)); }) {}

std::vector<TracedActivity> ActivityRows::unpack(const Agent& agent, const wire::Frame& frame) {
  if (frame.is<wire::ParentKernel>()) {
    job_.warn_of_missing(fmt::format(
        "Child kernels are missing: {} can launch kernels from the GPU, and CUPTI does not trace "
        "those.",
        demangled(frame.as<wire::ParentKernel>().symbol)));
  }
  if (!frame.is<wire::Activities>()) return {};
  auto message = frame.as<wire::Activities>();
  job_.status.cupti_version = message.cupti_version;
  if (!std::in_range<std::uint32_t>(message.dropped)) throw std::out_of_range("no record count");
  dropped_ += message.dropped;
  std::vector<TracedActivity> all;
  all.reserve(message.activities.size());
  for (Activity& activity : message.activities) {
    const int list = message.ranges_of.empty() ? -1 : message.ranges_of.at(all.size());
    TracedActivity& traced =
        all.emplace_back(std::move(activity), agent.number, agent.hello.pid, !needs_range_);
    if (list < 0) continue;
    const std::vector<wire::NvtxBegin>& ranges = message.ranges.at(list);
    if (const auto* range = innermost(ranges)) traced.row.keys.set(keys::range, range->name);
    traced.is_in_wanted_range = !needs_range_ || std::ranges::any_of(ranges, [&](const auto& each) {
      return pattern_.matches_range(each.name);
    });
  }
  return all;
}

void ActivityRows::add(TracedActivity traced) {
  const std::string& kind = traced.activity.kind;
  if (kind == "runtime" || kind == "driver") {
    add_call(std::move(traced));
  } else if (kind == "kernel") {
    offer_kernel(std::move(traced));
  } else if (kind == "graph") {
    add_graph(std::move(traced));
  } else {
    add_transfer(std::move(traced));
  }
}

void ActivityRows::on_gone(const Agent& agent) {
  if (agent.said_goodbye) return;
  job_.warn_of_missing(fmt::format(
      "Process {} ended without running its exit handlers, so the end of its trace is missing.",
      agent.hello.pid));
}

void ActivityRows::finish() {
  window_.finish();
  if (dropped_ > 0) job_.warn_of_missing(fmt::format("CUPTI dropped {} records.", dropped_));
  if (untimed_ > 0) {
    job_.warn_of_missing(
        fmt::format("{} activities have no times: they had not ended when the program did, or the "
                    "GPU had no memory left for their records.",
                    untimed_));
  }
  if (matched_ > 0) return;
  if (needs_range_) job_.warn("No kernel matched inside `ranges`.");
  if (!job_.request.get(options::kernels).empty()) job_.warn("No kernel matched `kernels`.");
}

void ActivityRows::offer_kernel(TracedActivity traced) {
  const std::string& symbol = traced.activity.name;
  const auto [entry, is_new] = kernels_.try_emplace(symbol);
  KnownKernel& known = entry->second;
  if (is_new) {
    const results::RowName name{demangled(symbol), symbol};
    known = {job_.rows.name_id(name), name, pattern_.matches(symbol)};
    kernels_by_name_[known.id] = &known;
  }
  if (!known.matches || !traced.is_in_wanted_range) return;
  ++matched_;
  traced.row.name = known.id;
  std::string().swap(traced.activity.name);  // many may be held, and symbols are long
  window_.add(std::move(traced));
}

void ActivityRows::add_kernel(TracedActivity traced) {
  const Activity& activity = traced.activity;
  const Shape shape{traced.process, traced.row.name, activity.grid, activity.block,
                    activity.dynamic_shared};
  if (most_of_shape_ && ++launches_of_shape_[shape] > *most_of_shape_) return;
  if (on_kernel_) on_kernel_(traced, kernels_by_name_.at(traced.row.name)->name);
  results::Keys& its = add_gpu_keys(traced);
  its.set(keys::symbol, {}).set(keys::grid, activity.grid).set(keys::block, activity.block);
  its.set(keys::registers, activity.registers).set(keys::static_shared, activity.static_shared);
  its.set(keys::dynamic_shared, activity.dynamic_shared);
  auto supplied =
      values_.of_launch({.registers = activity.registers, .static_shared = activity.static_shared},
                        {0, 0, activity.context, activity.stream, activity.grid, activity.block,
                         activity.cluster, activity.dynamic_shared});
  store(of_gpu_, std::move(traced), std::move(supplied));
}

// It is named by its kernels, and selected if one of them is.
void ActivityRows::add_graph(TracedActivity traced) {
  const auto [known, is_new] = graphs_.try_emplace(traced.activity.name);
  if (is_new) {
    std::string name;
    bool matches = traced.activity.name.empty();
    std::istringstream symbols(traced.activity.name);
    for (std::string symbol; symbols >> symbol;) {
      name += (name.empty() ? " " : "; ") + demangled(symbol);
      matches = matches || pattern_.matches(symbol);
    }
    known->second = {job_.rows.name_id({"[CUDA graph]" + name}), {}, matches};
  }
  if (!known->second.matches || !traced.is_in_wanted_range) return;
  ++matched_;
  add_gpu_keys(traced);
  add_other(of_gpu_, std::move(traced), known->second.id);
}

void ActivityRows::add_transfer(TracedActivity traced) {
  const Activity& activity = traced.activity;
  const bool copies = activity.kind == "memcpy";
  const std::string name = copies ? "[CUDA memcpy " + activity.name + "]" : "[CUDA memset]";
  results::Keys& its = add_gpu_keys(traced);
  its.set(keys::bytes, activity.bytes).set(keys::source_memory, activity.source_memory);
  its.set(keys::destination_memory,
          copies ? std::optional(activity.destination_memory) : std::nullopt);
  add_other(of_gpu_, std::move(traced), job_.rows.name_id({name}));
}

void ActivityRows::add_call(TracedActivity traced) {
  add_keys(traced).set(keys::thread, traced.activity.thread);
  const std::int64_t name = job_.rows.name_id({function_name(traced.activity.name)});
  add_other(results::call_series, std::move(traced), name);
}

void ActivityRows::add_other(results::Series series, TracedActivity traced, std::int64_t name) {
  traced.row.name = name;
  if (traced.row.reason.empty() && job_.plan.inputs.size() > 1) {
    traced.row.reason = "this is not a kernel";
  }
  store(series, std::move(traced), values_.of_device());
}

void ActivityRows::store(results::Series series, TracedActivity traced,
                         std::vector<double> supplied) {
  const Activity& activity = traced.activity;
  StoredRow& row = traced.row;
  for (std::size_t input = 0; input < row.inputs.size(); ++input) {
    if (std::isnan(supplied.at(input))) supplied[input] = row.inputs[input];
  }
  row.inputs = std::move(supplied);
  results::SortKey sort_key{activity.start_ns, job_.status.progress.rows++};
  if (activity.start_ns > 0 && activity.end_ns >= activity.start_ns) {
    row.inputs.at(duration_input_) = static_cast<double>(activity.end_ns - activity.start_ns);
    ++job_.status.progress.collected;
  } else {
    row.reason = "it had not ended when the program did, or the GPU had no memory for its times";
    ++untimed_;
  }
  if (activity.start_ns <= 0) sort_key.position = results::unknown_start;
  job_.rows.put(series, sort_key, std::move(row));
}

}  // namespace counterbook::profiler
