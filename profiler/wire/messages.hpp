#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "profiler/options.hpp"
#include "profiler/problem.hpp"
#include "profiler/rank.hpp"

// What an agent and its job's worker say to each other. A missing field keeps its default, so a
// recording outlives the addition of a field.
#define WIRE_MESSAGE(Name, ...)                   \
  static constexpr std::string_view type = #Name; \
  NLOHMANN_DEFINE_TYPE_INTRUSIVE_WITH_DEFAULT(Name, __VA_ARGS__)

namespace counterbook::profiler::wire {

using Dimensions = std::array<std::int64_t, 3>;

// Names a kernel with its grid, block and dynamic shared memory.
inline std::string shape_name(const std::string& symbol, const Dimensions& grid,
                              const Dimensions& block, std::int64_t dynamic_shared) {
  return Json{symbol, grid, block, dynamic_shared}.dump(-1, ' ', false,
                                                        Json::error_handler_t::replace);
}

// An agent's first message. The answer is Settings.
struct Hello {
  int pid = 0;
  std::string command;
  std::string launch;  // these three are of its Rank, if it has one
  int rank = 0;
  int ranks = 0;
  WIRE_MESSAGE(Hello, pid, command, launch, rank, ranks)

  Hello& with_own_rank() {
    if (const auto own = rank_in_environment())
      std::tie(launch, rank, ranks) = std::tie(own->launch, own->number, own->of);
    return *this;
  }
};

struct Settings {
  int run = 1;
  std::string mode;
  std::string device_uuid;
  std::string chip;
  std::string cupti_path;
  std::string shared_state_path;
  std::string turns_path;
  std::vector<std::string> metrics;
  bool device_level = false;
  std::string replay;           // "none", "kernel", "application" or "rotate"
  int pass = 0;                 // under application replay, the one that this run collects
  std::size_t most_ranges = 0;  // in a batch
  bool sees_ranges = false;
  bool only_in_ranges = false;  // launches outside every NVTX range are not selected
  bool runs_as_is = false;      // no launch is serialised or reported, and graphs run whole
  bool wants_launch_facts = false;
  bool is_attached = false;         // the agent comes into a running process, and leaves it again
  std::vector<std::string> shapes;  // if any, only these are selected: see shape_name()
  JobRequest request;
  Json of_mode;  // what only this mode's agent needs
  WIRE_MESSAGE(Settings, run, mode, device_uuid, chip, cupti_path, shared_state_path, turns_path,
               metrics, device_level, replay, pass, most_ranges, sees_ranges, only_in_ranges,
               runs_as_is, wants_launch_facts, is_attached, shapes, request, of_mode)
};

// Comes before a function's first launch. The answer is a KernelMatch.
struct Kernel {
  std::int64_t id = 0;
  std::string symbol;
  std::int64_t registers = 0;
  std::int64_t static_shared = 0;
  int carveout = -1;  // the percentage of shared memory that it prefers, if any
  bool launches_children = false;
  bool is_graph = false;  // it stands for a graph that runs as a whole
  WIRE_MESSAGE(Kernel, id, symbol, registers, static_shared, carveout, launches_children, is_graph)
};

struct KernelMatch {
  bool matches = false;    // the job's kernel pattern
  bool is_spared = false;  // it talks to other ranks, so it may not run alone or twice
  WIRE_MESSAGE(KernelMatch, matches, is_spared)
};

// Asks what the job makes of an NVTX range. The answer is a RangeMatch.
struct RangeName {
  std::string name;
  WIRE_MESSAGE(RangeName, name)
};

struct RangeMatch {
  bool matches = false;     // the job's `ranges`
  std::string common_name;  // without running numbers, so that its repeats share it
  WIRE_MESSAGE(RangeMatch, matches, common_name)
};

// The id of a launch that the job did not select.
inline constexpr std::int64_t unselected = -1;

// Sent before the kernel runs, so that a crash leaves word of what is missing.
struct Launch {
  std::int64_t id = unselected;  // counts a process's selected launches from 0
  std::int64_t kernel = 0;
  std::int64_t context = 0;
  std::int64_t stream = 0;
  Dimensions grid{};
  Dimensions block{};
  Dimensions cluster{};  // zeros for none
  std::int64_t dynamic_shared = 0;
  std::vector<std::int64_t> nvtx_ranges;  // those that it is inside
  std::int64_t invocation = 0;            // counts its kernel's launches in this process, from 1
  std::int64_t correlation = 0;           // CUPTI's id of the API call
  int resident_blocks = 0;                // that fit an SM, if the driver says
  int green_sms = 0;                      // in a green context, its SMs
  std::int64_t shape = 0;                 // counts a process's shapes from 0
  std::map<std::string, double> facts;    // more launch metrics, if the Settings want them
  WIRE_MESSAGE(Launch, id, kernel, context, stream, grid, block, cluster, dynamic_shared,
               nvtx_ranges, invocation, correlation, resident_blocks, green_sms, shape, facts)
};

// How often the program launched each shape, measured or not. Sent at the end.
struct ShapeCounts {
  std::vector<std::int64_t> launches;  // by Launch::shape
  WIRE_MESSAGE(ShapeCounts, launches)
};

// Says how counters are being collected.
struct Session {
  std::string cupti_path;
  int cupti_version = 0;
  int passes = 0;
  WIRE_MESSAGE(Session, cupti_path, cupti_version, passes)
};

// The blob is a counter image with one range for each of the launches. Under rotation it holds one
// pass.
struct Batch {
  std::vector<std::int64_t> launches;
  int next_pass = 0;  // 0 when the image holds every pass
  int pass = 0;       // under rotation
  WIRE_MESSAGE(Batch, launches, next_pass, pass)
};

// Asks for a schedule that has a rotation's witnesses in every pass. The answer is a Schedule.
struct ScheduleWanted {
  std::string cupti_path;
  WIRE_MESSAGE(ScheduleWanted, cupti_path)
};

// The blob is its config image.
struct Schedule {
  int passes = 0;
  WIRE_MESSAGE(Schedule, passes)
};

// The answer is a Rotation.
struct RotationWanted {
  int pass = 0;  // the next
  WIRE_MESSAGE(RotationWanted, pass)
};

// What the shapes that were measured since the last answer still lack.
struct Rotation {
  struct Need {
    std::int64_t shape = 0;
    std::vector<int> passes;  // none once it has its values
    int launches = 1;         // in each of them, because its launches do several kinds of work
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(Need, shape, passes, launches)
  };
  std::vector<Need> needs;
  WIRE_MESSAGE(Rotation, needs)
};

// Under application replay, asks for the Batch that began with this launch in the run before.
// The answer has no launches if there was none.
struct EarlierBatchWanted {
  std::int64_t first_launch = 0;
  WIRE_MESSAGE(EarlierBatchWanted, first_launch)
};

struct Unmeasured {
  std::vector<std::int64_t> launches;
  std::string reason;
  WIRE_MESSAGE(Unmeasured, launches, reason)
};

// Comes before the first launch inside the range.
struct NvtxBegin {
  std::int64_t id = 0;
  std::string name;
  std::string domain;
  std::int64_t depth = 0;
  std::int64_t thread = 0;  // that pushed it; 0 for one that was started
  WIRE_MESSAGE(NvtxBegin, id, name, domain, depth, thread)
};

struct NvtxEnd {
  std::int64_t id = 0;
  WIRE_MESSAGE(NvtxEnd, id)
};

struct Warning {
  std::string text;
  WIRE_MESSAGE(Warning, text)
};

// The agent collects no more. The program goes on.
struct Failure {
  Problem problem;
  WIRE_MESSAGE(Failure, problem)
};

// Everything has been handed over.
struct Goodbye {
  bool stopped = false;  // because the worker asked, and not because the program ended
  WIRE_MESSAGE(Goodbye, stopped)
};

}  // namespace counterbook::profiler::wire
