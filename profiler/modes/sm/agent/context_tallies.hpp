#pragma once

#include <bitset>
#include <map>

#include "profiler/agent/job_link.hpp"
#include "profiler/modes/sm/agent/slot_pool.hpp"
#include "profiler/modes/sm/sm_tally.hpp"

namespace counterbook::profiler::agent {

// Gives each launch in one context a tally, and hands it over once it shows that every thread has
// ended. Nothing waits for a kernel, so kernels run beside each other as they would. One thread at
// a time.
class ContextTallies {
 public:
  ContextTallies(JobLink& link, CUcontext context);  // the context has to be current

  // `id` is a Launch's, or wire::unselected. Both return what the launch's patches are to get.
  const void* add_launch(std::int64_t id, const Sanitizer_LaunchData& launch);
  const void* add_graph_kernel(std::int64_t id, const Sanitizer_LaunchData& launch);
  void end_graph();  // the driver call that launched it, if any, is over

  void hand_over();
  void make_room();

 private:
  struct Flight {
    std::int64_t id = 0;
    wire::LaunchTally* tally = nullptr;
    wire::GraphTallies* graph = nullptr;
    std::uint64_t blocks = 0;
    std::uint64_t threads_per_block = 0;
    std::uint64_t blocks_reported = 0;
  };

  wire::LaunchTally* add_flight(std::int64_t id, const Sanitizer_LaunchData& launch);
  void report_flights();
  bool report(Flight& flight, const wire::LaunchTally& tally);

  void begin_graph();
  void release_idle_graphs();

  JobLink& link_;
  CUcontext context_;
  Sanitizer_StreamHandle stream_;
  SlotPool<wire::LaunchTally> tallies_;
  SlotPool<wire::GraphTallies> graphs_;
  std::vector<Flight> flights_;
  std::map<wire::GraphTallies*, std::size_t> flights_of_graph_;
  wire::GraphTallies* launching_graph_ = nullptr;
  std::bitset<wire::most_graph_kernels> grids_of_graph_;
};

}  // namespace counterbook::profiler::agent
