#include "profiler/mode.hpp"
#include "profiler/modes/kernel/passes.hpp"
#include "profiler/modes/nvtx/keys.hpp"

namespace counterbook::profiler {

namespace {

void refuse_rotation(const JobRequest& request) {
  if (request.get(options::replay) != Replay::rotate) return;
  throw Error(
      Error::Kind::unmet, "cannot_rotate",
      "Mode nvtx needs every pass of every kernel, so it cannot rotate them, as a rank does "
      "by default. The mode range takes its passes from a range's repeats.");
}

}  // namespace

Mode nvtx_mode() {
  using namespace results::keys;
  // Ranges nest, so a rank's do not add up.
  results::Grouping of_each_rank =
      results::summary_of(results::launch_series, "rank", {&rank, &host});
  of_each_rank.apart = {&rank};
  return {.traits = {"nvtx", catalog::List::range, true},
          .summary = "Counters for each NVTX range, added up over its kernels",
          .options = options::all_of(
              {options::for_names(), options::for_launches(), options::for_replay()}),
          .groupings = {results::by_launch({&results::keys::index, &name, &domain, &depth,
                                            &launches, &pid, &context, &stream, &grid, &block}),
                        results::by_kernel({&domain}), results::by_range(name), of_each_rank},
          .needs_names = true,
          .check = refuse_rotation,
          .add_collections = plan_passes};
}

}  // namespace counterbook::profiler
