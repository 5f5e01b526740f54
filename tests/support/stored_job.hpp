#pragma once

#include "profiler/jobs/job_store.hpp"
#include "profiler/mode.hpp"
#include "results/store/row_store.hpp"
#include "tests/support/process.hpp"

namespace counterbook::testing {

struct StoredLaunch {
  std::string name;
  std::vector<double> inputs;
  std::int64_t blocks = 1;
  std::int64_t start_ns = 0;  // in a trace
  std::string symbol;         // the default is its name
};

// Stores a finished job of these launches, and returns its id. Each input is a column, unless
// `plan` has its own.
inline std::string store_job(const std::filesystem::path& data_dir, profiler::JobPlan plan,
                             const std::vector<StoredLaunch>& launches) {
  namespace keys = results::keys;
  if (plan.mode.empty()) plan.mode = "kernel";
  for (const std::string& input : plan.columns.empty() ? plan.inputs : std::vector<std::string>()) {
    const bool is_time = input.find("duration") != input.npos;
    plan.columns.push_back({input, input, "exact", is_time ? "nanosecond" : "", input});
  }
  profiler::JobStore store(data_dir);
  const auto id = store.add(profiler::JobRequest(Json{{"mode", plan.mode}}), plan);
  results::RowWriter rows(data_dir, id, profiler::all_keys());
  for (std::int64_t index = 0; const StoredLaunch& launch : launches) {
    results::Keys its;
    its.set(keys::index, {}).set(keys::name, {}).set(keys::symbol, {}).set(keys::start_ns, {});
    its.set(keys::grid, results::Dimensions{launch.blocks, 1, 1});
    if (launch.name.starts_with('[')) its.set(keys::kind, "memcpy");
    rows.put(results::launch_series, {launch.start_ns, index++},
             {rows.name_id({launch.name, launch.symbol.empty() ? launch.name : launch.symbol}), its,
              launch.inputs});
  }
  rows.flush();
  store.finish(id, profiler::JobState::succeeded, {.complete = true});
  return std::to_string(id);
}

// A data folder to store jobs in and ask about.
struct StoredJobs {
  std::string add(const std::vector<std::string>& inputs,
                  const std::vector<StoredLaunch>& launches) const {
    return store_job(data.path(), {.inputs = inputs}, launches);
  }

  Outcome run(const std::vector<std::string>& words, const Launch& launch = {}) const {
    return run_counterbook(words, data.path(), launch);
  }

  Json ask(std::vector<std::string> words) const {
    words.emplace_back("--json");
    return Json::parse(run(words).out);
  }

  DataDir data;
};

}  // namespace counterbook::testing
