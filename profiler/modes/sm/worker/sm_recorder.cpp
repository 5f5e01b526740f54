#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "profiler/modes/sm/keys.hpp"
#include "profiler/modes/sm/messages.hpp"
#include "profiler/modes/sm/sanitizer_tool.hpp"
#include "profiler/modes/sm/sm_tally.hpp"
#include "profiler/worker/rows/launch_row.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

constexpr const char* still_running = "the kernel has not ended";

double cycles_of(const wire::SmTally& sm) {
  return sm.blocks == 0 ? 0 : static_cast<double>(sm.last_clock - ~sm.first_clock_inverted);
}

// For each SM, its blocks' numbers with spaces between them, and "..." where it ran more.
std::vector<std::string> block_lists(const wire::LaunchTally& tally) {
  std::vector<std::string> lists(wire::most_sms);
  std::vector<std::uint64_t> listed(wire::most_sms);
  for (unsigned block = 0; block < wire::most_placed_blocks; ++block) {
    if (tally.sm_of_block[block] == 0) continue;
    const unsigned smid = tally.sm_of_block[block] - 1;
    lists.at(smid) += (listed.at(smid)++ > 0 ? " " : "") + std::to_string(block);
  }
  for (unsigned smid = 0; smid < wire::most_sms; ++smid) {
    if (listed[smid] < tally.sms[smid].blocks) lists[smid] += listed[smid] > 0 ? " ..." : "...";
  }
  return lists;
}

// The plan's inputs are blocks, cycles and imbalance. A row by launch has all the blocks, and the
// cycles and imbalance of the busiest SM.
class SmRecorder : public Recorder {
 public:
  explicit SmRecorder(JobContext& job)
      : job_(job),
        sm_count_(job.plan.device.attributes.at("device__attribute_multiprocessor_count")) {}

  void begin_run(wire::Settings& settings) override {
    settings.of_mode = wire::SmSettings{find_tool(sanitizer_tool).path, patches_path()};
  }

  void on_frame(Agent& agent, const wire::Frame& frame) override {
    if (frame.is<wire::Launch>()) {
      add_launch(agent, frame.as<wire::Launch>());
    } else if (frame.is<wire::SmReport>()) {
      add_report(agent, frame.as<wire::SmReport>(), frame.blob);
    } else if (frame.is<wire::Unmeasured>()) {
      const auto message = frame.as<wire::Unmeasured>();
      for (const auto id : message.launches) {
        leave_empty(waiting_[agent.number].at(id), message.reason);
        waiting_[agent.number].erase(id);
      }
    }
  }

  void on_gone(Agent& agent) override {
    for (const auto& [id, launch] : waiting_[agent.number]) {
      leave_empty(launch, !agent.said_goodbye    ? "the process ended before it handed them over"
                          : launch.smids.empty() ? "the kernel had not begun when the job ended"
                                                 : "the kernel had not ended when the job did");
    }
    waiting_.erase(agent.number);
  }

  void finish() override {
    for (const auto& [reason, count] : empty_by_reason_) {
      job_.warn_of_missing(fmt::format("Cycles are missing for {} of {} launches: {}.", count,
                                       job_.status.progress.rows, reason));
    }
  }

 private:
  struct Waiting {
    std::int64_t position = 0;
    std::int64_t name = 0;
    std::vector<unsigned> smids;  // those that have a row
  };

  void add_launch(const Agent& agent, const wire::Launch& launch) {
    StoredRow row = launch_row(job_, agent, launch);
    row.keys.set(keys::sms, {});
    const std::int64_t position = job_.status.progress.rows++;
    waiting_[agent.number][launch.id] = {position, row.name};
    job_.rows.put(results::launch_series, {position}, std::move(row));
  }

  void add_report(const Agent& agent, const wire::SmReport& report, const wire::Bytes& bytes) {
    Waiting& launch = waiting_[agent.number].at(report.launch);
    wire::LaunchTally tally{};
    if (bytes.size() < sizeof tally.sms || bytes.size() > sizeof tally) {
      throw std::out_of_range("no tally");
    }
    std::memcpy(&tally, bytes.data(), bytes.size());

    double blocks = 0;
    double all_cycles = 0;
    double most_cycles = 0;
    for (const wire::SmTally& sm : tally.sms) {
      blocks += static_cast<double>(sm.blocks);
      all_cycles += cycles_of(sm);
      most_cycles = std::max(most_cycles, cycles_of(sm));
    }
    const auto inputs = [&](double its_blocks, double cycles) -> std::vector<double> {
      if (!report.has_ended) return {its_blocks, not_collected, not_collected};
      return {its_blocks, cycles, cycles / (all_cycles / sm_count_)};
    };
    const std::string reason = report.has_ended ? "" : still_running;

    if (launch.smids.empty()) ++job_.status.progress.collected;
    launch.smids.clear();
    const std::vector<std::string> lists = block_lists(tally);
    for (unsigned smid = 0; smid < wire::most_sms; ++smid) {
      const wire::SmTally& sm = tally.sms[smid];
      if (sm.blocks == 0) continue;
      launch.smids.push_back(smid);
      StoredRow row{launch.name, {}, inputs(static_cast<double>(sm.blocks), cycles_of(sm)), reason};
      row.keys.set(keys::index, launch.position).set(keys::name, {}).set(keys::symbol, {});
      row.keys.set(keys::smid, smid).set(keys::block_ids, lists[smid]);
      job_.rows.put(results::sm_series, {launch.position, smid}, std::move(row));
    }
    StoredRow& row = job_.rows.change(results::launch_series, {launch.position});
    row.keys.set(keys::sms, launch.smids.size());
    row.inputs = inputs(blocks, most_cycles);
    row.reason = reason;
    if (report.has_ended) waiting_[agent.number].erase(report.launch);
  }

  void leave_empty(const Waiting& launch, const std::string& reason) {
    ++empty_by_reason_[reason];
    job_.rows.change(results::launch_series, {launch.position}).reason = reason;
    for (const unsigned smid : launch.smids) {
      job_.rows.change(results::sm_series, {launch.position, smid}).reason = reason;
    }
  }

  JobContext& job_;
  double sm_count_;
  std::map<int, std::map<std::int64_t, Waiting>> waiting_;  // by agent, then by launch
  std::map<std::string, std::int64_t> empty_by_reason_;
};

}  // namespace

WorkerPart sm_worker() { return {make<SmRecorder>}; }

}  // namespace counterbook::profiler
