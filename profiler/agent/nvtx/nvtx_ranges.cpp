#include "profiler/agent/nvtx/nvtx_ranges.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "profiler/agent/nvtx/thread_origins.hpp"

namespace counterbook::profiler::agent {

namespace {

using Range = NvtxScope::Range;

constexpr long whole_process = 0;

struct OpenRanges {
  std::mutex mutex;
  std::map<long, std::vector<Range>> by_thread;
  std::function<void(std::int64_t)> on_end;  // set once
};

// Never destroyed, because other libraries pop ranges while the process exits.
OpenRanges& open_ranges() {
  static auto* const ranges = new OpenRanges;
  return *ranges;
}

const wire::NvtxBegin& open(long thread, std::string name, std::string domain) {
  auto& ranges = open_ranges().by_thread[thread];
  const auto depth = std::ranges::count_if(ranges, [&](const Range& range) {
    return thread != whole_process && range.begin.domain == domain;
  });
  ranges.push_back({{++last_range_id(), std::move(name), std::move(domain), depth, thread}});
  return ranges.back().begin;
}

template <typename Which>
int close_last(long thread, const Which& which) {
  std::unique_lock lock(open_ranges().mutex);
  auto& ranges = open_ranges().by_thread[thread];
  const auto found = std::ranges::find_if(ranges | std::views::reverse, which, &Range::begin);
  int level = -1;
  std::int64_t watched = 0;
  if (found != ranges.rend()) {
    level = static_cast<int>(found->begin.depth);
    if (JobLink* link = found->announced_to) {
      link->attempt([&] { link->channel.send(wire::NvtxEnd{found->begin.id}); });
    }
    if (found->match && open_ranges().on_end) watched = found->begin.id;
    ranges.erase(std::next(found).base());
  }
  if (ranges.empty()) open_ranges().by_thread.erase(thread);
  lock.unlock();  // a launch takes the handler's lock first, and then this one
  if (watched != 0) open_ranges().on_end(watched);
  return level;
}

}  // namespace

int push_range(std::string name, std::string domain) {
  watch_new_threads();
  const std::scoped_lock lock(open_ranges().mutex);
  return static_cast<int>(open(this_thread(), std::move(name), std::move(domain)).depth);
}

int pop_range(const std::string& domain) {
  return close_last(this_thread(), [&](const auto& range) { return range.domain == domain; });
}

std::int64_t start_range(std::string name, std::string domain) {
  const std::scoped_lock lock(open_ranges().mutex);
  return open(whole_process, std::move(name), std::move(domain)).id;
}

void end_range(std::int64_t id) {
  close_last(whole_process, [&](const auto& range) { return range.id == id; });
}

void on_range_end(std::function<void(std::int64_t)> handler) {
  const std::scoped_lock lock(open_ranges().mutex);
  open_ranges().on_end = std::move(handler);
}

NvtxScope::NvtxScope(JobLink& link) : link_(link), lock_(open_ranges().mutex) {
  const auto& by_thread = open_ranges().by_thread;
  if (by_thread.empty()) return;
  const auto add_ranges_of = [&](long thread, std::int64_t last_id) {
    if (!by_thread.contains(thread)) return;
    for (Range& range : open_ranges().by_thread.at(thread)) {
      if (range.begin.id <= last_id) ranges_.push_back(&range);
    }
  };
  add_ranges_of(whole_process, all_ranges);
  add_ranges_of(this_thread(), all_ranges);
  for (const Employer& employer : employers()) add_ranges_of(employer.thread, employer.last_range);
  std::ranges::sort(ranges_, {}, [](const Range* range) { return range->begin.id; });
  ranges_.erase(std::ranges::unique(ranges_).begin(), ranges_.end());
}

const Range* NvtxScope::outermost_match() const {
  for (Range* range : ranges_) {
    if (!range->match) {
      range->match = link_.channel.ask(wire::RangeName{range->begin.name}).as<wire::RangeMatch>();
      // Libraries push ranges in domains of their own.
      if (!range->begin.domain.empty() && link_.settings.request.get(options::ranges).empty()) {
        range->match->matches = false;
      }
    }
    if (range->match->matches) return range;
  }
  return nullptr;
}

std::vector<std::int64_t> NvtxScope::announce_ranges() const {
  std::vector<std::int64_t> ids;
  for (Range* range : ranges_) {
    if (std::exchange(range->announced_to, &link_) == nullptr) link_.channel.send(range->begin);
    ids.push_back(range->begin.id);
  }
  return ids;
}

}  // namespace counterbook::profiler::agent
