// Frames that arrive whole and make no sense: the input picks a job, and then bends and shuffles
// what its agents say. Recorders run as they are, on stand-ins for NVIDIA's tools and the database.
// The seeds are the choices that play each kind of job as it should go.
#include <SQLiteCpp/Database.h>

#include <array>

#include "profiler/mode.hpp"
#include "profiler/modes/explain/options.hpp"
#include "profiler/modes/kernel/witnesses.hpp"
#include "profiler/modes/range/messages.hpp"
#include "profiler/modes/sample/messages.hpp"
#include "profiler/modes/sample/options.hpp"
#include "profiler/modes/sm/messages.hpp"
#include "profiler/modes/sm/sm_tally.hpp"
#include "profiler/modes/source/messages.hpp"
#include "profiler/modes/source/worker/disassembly.hpp"
#include "profiler/modes/stalls/messages.hpp"
#include "profiler/modes/survey/messages.hpp"
#include "profiler/modes/trace/messages.hpp"
#include "profiler/worker/evaluator.hpp"
#include "profiler/worker/worker_part.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tests/support/folders.hpp"

namespace counterbook::results {

RowWriter::RowWriter(std::filesystem::path data_dir, std::int64_t job, KeyList keys)
    : data_dir_(std::move(data_dir)), job_(job), keys_(std::move(keys)) {}
RowWriter::~RowWriter() = default;
std::int64_t RowWriter::name_id(const RowName& /*name*/) { return 1; }
void RowWriter::flush() {}
void RowWriter::put(Series series, SortKey sort_key, StoredRow row) {
  unsaved_.rows[{series, sort_key}] = std::move(row);
}
StoredRow& RowWriter::change(Series series, SortKey sort_key) {
  testing::require(unsaved_.rows.contains({series, sort_key}));
  return unsaved_.rows[{series, sort_key}];
}

}  // namespace counterbook::results

namespace counterbook::profiler {

// With no child, pid_ is free to hold the number of metrics.
Evaluator::Evaluator(const std::string& /*cupti_path*/, const Setup& setup)
    : pid_(static_cast<pid_t>(setup.metrics.size())) {}
Evaluator::~Evaluator() = default;
std::vector<double> Evaluator::take_sum(std::int64_t /*sum*/) { return evaluate({}, {0}); }
wire::Frame Evaluator::witnessed_passes(
    const std::vector<std::vector<std::string>>& /*witnesses*/) {
  return wire::Frame::of(wire::Schedule());
}
void Evaluator::add_to_means(const wire::Bytes& /*image*/,
                             const std::vector<std::vector<std::int64_t>>& /*means*/) {}
void Evaluator::add_to_sums(const wire::Bytes& /*image*/,
                            const std::vector<std::vector<std::int64_t>>& /*sums*/) {}
std::vector<double> Evaluator::evaluate(const wire::Bytes& /*image*/,
                                        const std::vector<std::size_t>& ranges) {
  std::vector<double> values(ranges.size() * pid_, 1);
  return values;
}

Disassembly disassemble(const std::string& /*nvdisasm*/, const std::filesystem::path& /*cubin*/,
                        const std::set<std::string>& /*symbols*/) {
  return {{"_Z1kv", {{0, "EXIT", "EXIT"}}}};
}

namespace {

using wire::Frame;

// Reads the input as a series of choices. Past its end each is 0.
struct Choices {
  std::string_view rest;

  std::size_t below(std::size_t count) {
    if (rest.empty()) return 0;
    const auto byte = static_cast<unsigned char>(rest.front());
    rest.remove_prefix(1);
    return byte % count;
  }
};

std::vector<Frame> messages_of(std::string_view mode) {
  const auto launch = Frame::of(wire::Launch{.id = 0, .grid = {1, 1, 1}, .nvtx_ranges = {0}});
  const auto session = Frame::of(wire::Session{.passes = 1});
  const auto unmeasured = Frame::of(wire::Unmeasured{{0}, "why"});
  if (mode == "explain") {
    std::vector all{Frame::of(wire::ShapeCounts{{3}})};
    for (const char* part : {"trace", "stalls", "kernel"}) {
      std::ranges::move(messages_of(part), std::back_inserter(all));
    }
    return all;
  }
  if (mode == "source") {
    return {launch, unmeasured,
            Frame::of(wire::InstructionCounts{{0}, {{0, "_Z1kv", {{0, 0, 1}}}}})};
  }
  if (mode == "sm") {
    wire::Bytes tally(sizeof wire::LaunchTally::sms + 2);
    tally.front() = tally[sizeof wire::LaunchTally::sms] = 1;
    return {launch, unmeasured, Frame::of(wire::SmReport{0, true}, tally)};
  }
  if (mode == "sample") return {session, Frame::of(wire::Samples{{{0, 5, 9}}}, {0, 0, 0})};
  if (mode == "trace" || mode == "survey") {
    const std::array<double, 6> samples{0, 6, 1, 6, 12, 1};
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(samples.data());
    auto settled = Frame::of(wire::Activities{{{"kernel", "_Z1kv", 7, 8}}});
    settled.fields["complete_until_ns"] = 1'000'000'000;
    return {Frame::of(wire::Activities{{{"kernel", "_Z1kv", 5, 9}}}),
            Frame::of(wire::Activities{{{"memcpy", "HtoD", 1, 2}, {"driver", "cuInit", 1, 2}}}),
            settled, Frame::of(wire::SampleValues{1}, {bytes, bytes + sizeof samples})};
  }
  if (mode == "stalls") {
    return {session, Frame::of(wire::PcSamples{{"smsp__pcsamp_warps_issue_stalled_wait"},
                                               {{0, "_Z1kv", {{0, 0, 1}}}}})};
  }
  return {launch,
          session,
          Frame::of(wire::Batch{{0}}),
          unmeasured,
          Frame::of(wire::NvtxBegin()),
          Frame::of(wire::NvtxEnd()),
          Frame::of(wire::EarlierBatchWanted()),
          Frame::of(wire::Launch{.id = 1, .grid = {1, 1, 1}}),
          Frame::of(wire::Batch{.launches = {1}, .pass = 1}),
          Frame::of(wire::RangeBegin{.kind = "graph"}),
          Frame::of(wire::RangeEnd())};
}

void bend(Json& value, Choices& choices) {
  static const Json others{1, 2, 0, -1, INT32_MAX, INT64_MAX, INT64_MIN, "", "\xFF", nullptr};
  if (value.is_binary() && choices.below(8) != 1) {
    auto activities = value.get<std::vector<wire::Activity>>();
    std::size_t place = choices.below(17);
    wire::Activity::for_each_field(activities.front(), [&](auto& field) {
      if (place-- != 0) return;
      Json bent = field;
      bend(bent, choices);
      try {
        bent.get_to(field);
      } catch (const Json::exception&) {
        field = {};
      }
    });
    value = activities;
  } else if (value.is_primitive() || value == Json::object()) {
    value = others[choices.below(others.size())];
  } else if (value.is_array() && (value.empty() || choices.below(2) == 1)) {
    value.insert(value.end(), value.empty() ? Json(0) : Json(value.back()));
    if (choices.below(4) == 1) value.clear();
  } else {
    const auto part = std::next(value.begin(), static_cast<int>(choices.below(value.size())));
    if (!value.is_object() || part.key() != "type") bend(*part, choices);
  }
}

JobPlan plan_from(Choices& choices) {
  constexpr std::array modes{"kernel", "nvtx",   "trace",  "source", "sm",
                             "sample", "survey", "stalls", "range",  "explain"};
  JobPlan plan{.mode = modes.at(choices.below(modes.size())),
               .inputs = {"duration", "launch__waves_per_multiprocessor"}};
  plan.device.attributes["device__attribute_multiprocessor_count"] = 2;
  if (plan.mode == "source" || plan.mode == "sample") {
    plan.inputs = {"m"};
    plan.collections = {{plan.inputs, false, 1}};
  }
  if (plan.mode == "survey") {
    plan.inputs = {"duration", "sm__inst_executed.sum"};
    plan.collections = {{{plan.inputs.back()}, false, 1}};
  }
  if (plan.mode == "stalls") plan.inputs = {"smsp__pcsamp_warps_issue_stalled_wait"};
  if (plan.mode == "explain") {
    plan.inputs = {"m", witness::instructions, witness::duration};
    plan.collections = {{plan.inputs, false, 2}};
  }
  if (plan.mode != "kernel" && plan.mode != "nvtx" && plan.mode != "range") return plan;
  for (std::size_t count = choices.below(3); count > 0; --count) {
    plan.collections.push_back({{plan.inputs.emplace_back(count, 'm')}, false, 1});
  }
  if (plan.collections.size() > 1 || (!plan.collections.empty() && choices.below(2) == 1)) {
    plan.replay = "application";
  }
  if (plan.mode == "range" || (plan.mode == "kernel" && choices.below(4) == 3)) {
    plan.inputs = {"m", witness::instructions, witness::duration};
    plan.collections = {{plan.inputs, false, 2}};
    plan.replay = choices.below(2) == 0 ? "rotate" : "none";
  }
  return plan;
}

// Any other exception would reach the user as an error of ours.
template <typename Work>
bool is_accepted(const Work& work) {
  try {
    work();
    return true;
  } catch (const ProblemError&) {
    return false;
  } catch (const Json::exception&) {
    return false;
  } catch (const std::out_of_range&) {
    return false;
  }
}

bool play_run(JobContext& job, Recorder& recorder, Choices& choices) {
  wire::Settings settings{.run = ++job.status.progress.run};
  recorder.begin_run(settings);
  std::array agents{Agent(Descriptor()), Agent(Descriptor())};
  for (int number = 0; Agent& agent : agents) {
    agent.number = ++number;
    agent.kernels = {{0, {0, "_Z1kv"}}, {1, {1, "other"}}};
    recorder.on_frame(agent, Frame::of(agent.hello));
  }

  static std::map<std::string, std::vector<Frame>> known;
  std::vector<Frame>& messages = known[job.plan.mode];
  if (messages.empty()) messages = messages_of(job.plan.mode);
  bool accepted = true;
  while (const std::size_t choice = accepted ? choices.below(messages.size() + 1) : 0) {
    Frame frame = messages[choice - 1];
    if (!frame.blob.empty()) frame.blob.back() = static_cast<std::uint8_t>(choices.below(3));
    for (std::size_t bends = choices.below(4); bends > 0; --bends) bend(frame.fields, choices);
    accepted = is_accepted([&] { recorder.on_frame(agents.at(choices.below(2)), frame); });
  }
  for (Agent& agent : agents) accepted &= is_accepted([&] { recorder.on_gone(agent); });
  return accepted;
}

}  // namespace

}  // namespace counterbook::profiler

void counterbook::testing::fuzz(std::string_view input) {
  using namespace profiler;
  Choices choices{input};
  const JobPlan plan = plan_from(choices);
  JobRequest request;
  if (plan.mode == "sample" && choices.below(2) == 1) request.set(options::interval_ms, 1000);
  if (plan.mode == "explain") request.set(options::once, choices.below(2) == 1);
  static const ScratchDir folder;
  const auto scratch = folder.path() / "job";
  std::filesystem::remove_all(scratch);
  results::RowWriter rows({}, 1, {});
  JobStatus status;
  JobContext job{request, plan, rows, status, scratch};

  const auto recorder = worker_part(plan.mode).make_recorder(job);
  for (bool again = true; again;) {
    again = play_run(job, *recorder, choices);
    if (again && !is_accepted([&] { again = recorder->end_run(); })) again = false;
  }
  recorder->finish();
  require(status.progress.collected >= 0 && status.progress.collected <= status.progress.rows);
}
