#include "profiler/modes/sm/agent/context_tallies.hpp"

#include <algorithm>

#include "profiler/modes/sm/messages.hpp"

namespace counterbook::profiler::agent {

namespace {

Sanitizer_StreamHandle own_stream(CUcontext context) {
  CUstream stream = nullptr;
  DRIVER_CALL(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  Sanitizer_StreamHandle handle = nullptr;
  SANITIZER_CALL(sanitizerGetStreamHandle, context, stream, &handle);
  return handle;
}

// For its life, this thread's waits leave the program's stream captures intact.
class BesideCaptures {
 public:
  BesideCaptures() { exchange_(&mode_); }
  ~BesideCaptures() { exchange_(&mode_); }
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;

 private:
  decltype(cuThreadExchangeStreamCaptureMode)* exchange_ =
      DRIVER(cuThreadExchangeStreamCaptureMode);
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace

ContextTallies::ContextTallies(JobLink& link, CUcontext context)
    : link_(link),
      context_(context),
      stream_(own_stream(context)),
      tallies_(context, stream_),
      graphs_(context, stream_) {}

wire::LaunchTally* ContextTallies::add_flight(std::int64_t id, const Sanitizer_LaunchData& launch) {
  flights_.push_back({id, tallies_.take(), launching_graph_,
                      std::uint64_t{launch.gridDim_x} * launch.gridDim_y * launch.gridDim_z,
                      std::uint64_t{launch.blockDim_x} * launch.blockDim_y * launch.blockDim_z});
  return flights_.back().tally;
}

const void* ContextTallies::add_launch(std::int64_t id, const Sanitizer_LaunchData& launch) {
  return id != wire::unselected ? add_flight(id, launch) : nullptr;
}

void ContextTallies::begin_graph() {
  launching_graph_ = graphs_.take();
  flights_of_graph_[launching_graph_] = 0;
  grids_of_graph_.reset();
}

// Unselected kernels are followed too, because they read the graph's table until they end.
const void* ContextTallies::add_graph_kernel(std::int64_t id, const Sanitizer_LaunchData& launch) {
  if (launching_graph_ == nullptr) begin_graph();
  const void* table = reinterpret_cast<char*>(launching_graph_) + wire::graph_mark;
  const std::size_t place = launch.gridId % wire::most_graph_kernels;
  if (grids_of_graph_.test(place)) {
    link_.report_unmeasured(
        {id}, "its graph has over " + std::to_string(wire::most_graph_kernels) + " kernels");
    return table;
  }
  grids_of_graph_.set(place);
  wire::LaunchTally* tally = add_flight(id, launch);
  ++flights_of_graph_[launching_graph_];
  SANITIZER_CALL(sanitizerMemcpyHostToDeviceAsync,
                 static_cast<void*>(&launching_graph_->of_grid[place]), static_cast<void*>(&tally),
                 sizeof(void*), stream_);
  SANITIZER_CALL(sanitizerStreamSynchronize, stream_);
  return table;
}

void ContextTallies::end_graph() { launching_graph_ = nullptr; }

void ContextTallies::make_room() {
  if (tallies_.is_empty()) hand_over();
}

void ContextTallies::hand_over() {
  if (flights_.empty()) return;
  const cuda::CurrentContext current(context_);
  const BesideCaptures beside_captures;
  try {
    report_flights();
  } catch (const ProblemError&) {
    for (const Flight& flight : std::exchange(flights_, {})) {
      link_.report_unmeasured({flight.id}, "its context failed, as it does after a kernel's fault");
    }
  }
}

void ContextTallies::report_flights() {
  std::vector<wire::LaunchTally*> slots;
  slots.reserve(flights_.size());
  for (const Flight& flight : flights_) slots.push_back(flight.tally);
  const std::vector<wire::LaunchTally> copies = tallies_.read(slots);

  std::vector<Flight> running;
  slots.clear();
  for (std::size_t index = 0; index < copies.size(); ++index) {
    Flight& flight = flights_[index];
    if (!report(flight, copies[index])) {
      running.push_back(flight);
      continue;
    }
    if (flight.tally != nullptr) slots.push_back(flight.tally);
    if (flight.graph != nullptr) --flights_of_graph_[flight.graph];
  }
  flights_ = std::move(running);
  tallies_.give_back(slots);
  release_idle_graphs();
}

// True once the launch is done with. A copy is no snapshot, but counts only grow, so one that has
// every block and thread is whole.
bool ContextTallies::report(Flight& flight, const wire::LaunchTally& tally) {
  std::uint64_t blocks = 0;
  std::uint64_t threads_ended = 0;
  for (const wire::SmTally& sm : tally.sms) {
    blocks += sm.blocks;
    threads_ended += sm.threads_ended;
  }
  const std::uint64_t threads = flight.blocks * flight.threads_per_block;
  if (blocks > flight.blocks || threads_ended > threads) {
    link_.report_unmeasured({flight.id},
                            "kernels that the GPU launched by itself were counted with it");
    flight.tally = nullptr;  // they may still be writing there
    return true;
  }

  const std::span places(tally.sm_of_block,
                         std::min<std::uint64_t>(flight.blocks, wire::most_placed_blocks));
  const bool has_ended =
      blocks == flight.blocks && threads_ended == threads && std::ranges::count(places, 0) == 0;
  const bool has_news = std::exchange(flight.blocks_reported, blocks) != blocks || has_ended;
  if (has_news && flight.id != wire::unselected) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&tally);
    link_.channel.send(wire::SmReport{flight.id, has_ended},
                       {bytes, bytes + sizeof tally.sms + places.size_bytes()});
  }
  return has_ended;
}

void ContextTallies::release_idle_graphs() {
  std::vector<wire::GraphTallies*> idle;
  for (const auto& [graph, flights] : flights_of_graph_) {
    if (flights == 0) idle.push_back(graph);
  }
  for (wire::GraphTallies* graph : idle) flights_of_graph_.erase(graph);
  graphs_.give_back(idle);
}

}  // namespace counterbook::profiler::agent
