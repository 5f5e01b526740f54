#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "catalog/catalog.hpp"
#include "profiler/profiler.hpp"
#include "server/api/answer_cache.hpp"
#include "server/api/gate.hpp"
#include "server/api/operation.hpp"
#include "server/api/rendered_rows.hpp"
#include "translator/translator.hpp"

namespace counterbook::api {

// What operations work on: one data folder. Each part is opened when it is first used, so a
// command pays only for what it needs. Safe to share between threads.
class Service {
 public:
  explicit Service(std::filesystem::path data_dir, bool profiling = true);

  // A call that had to wait its turn is dropped if `caller_left` then says that no one wants it.
  Answer call(const Operation& operation, const Arguments& arguments,
              const std::function<bool()>& caller_left = {});

  // Ends the wait of calls that have not had their turn.
  void stop_planning();

  const std::filesystem::path& data_dir() const { return data_dir_; }
  bool profiling() const { return profiling_; }

  catalog::Catalog& catalog();
  translator::Translator& translator();
  RenderedRows<catalog::Metric>& metric_rows() { return metric_rows_; }

  // These throw an Error where profiling is off.
  profiler::Profiler& profiler();
  profiler::Machine machine();  // as it was at most a few seconds ago

  // The chip's own name for an argument that may be missing.
  std::optional<std::string> chip(const Arguments& arguments, const std::string& name = "chip");

 private:
  template <typename Part>
  class Lazy {
   public:
    template <typename Make>
    Part& get(Make make) {
      const std::lock_guard lock(mutex_);
      if (!part_) part_ = make();
      return *part_;
    }

   private:
    std::mutex mutex_;
    std::unique_ptr<Part> part_;
  };

  void need_profiling() const;

  std::filesystem::path data_dir_;
  bool profiling_;
  Lazy<catalog::Catalog> catalog_;
  Lazy<translator::Translator> translator_;
  Lazy<profiler::Profiler> profiler_;
  RenderedRows<catalog::Metric> metric_rows_;
  AnswerCache answers_;
  Gate short_plans_;
  Gate long_plans_;
  std::mutex machine_mutex_;
  profiler::Machine machine_;
  std::chrono::steady_clock::time_point machine_stale_at_;
};

}  // namespace counterbook::api
