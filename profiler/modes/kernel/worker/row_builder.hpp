#pragma once

#include <memory>

#include "profiler/modes/kernel/worker/replay_ledger.hpp"
#include "profiler/worker/evaluator.hpp"
#include "profiler/worker/rows/counter_rows.hpp"

namespace counterbook::profiler {

// Turns one process's launches, in one run, into rows.
class RowBuilder {
 public:
  struct Context {
    JobContext& job;
    CounterRows& rows;
    ReplayLedger* ledger;  // under application replay
    Agent& agent;
  };

  explicit RowBuilder(const Context& context) : context_(context) {}
  virtual ~RowBuilder() = default;

  virtual void on_launch(const wire::Launch& /*launch*/) {}
  virtual void on_other_frame(const wire::Frame& /*frame*/) {}
  virtual void on_range_begin(const wire::NvtxBegin& /*range*/) {}
  virtual void on_range_end(std::int64_t /*id*/) {}

  // A launch ends in one of these three ways, unless its process ends first.
  virtual void on_counters(const wire::Batch& batch, const wire::Bytes& image,
                           Evaluator& evaluator) = 0;
  virtual void on_pass_done(std::int64_t launch) = 0;
  virtual void on_unmeasured(std::int64_t launch, const std::string& reason) = 0;

  virtual void on_gone(const std::string& reason) = 0;

 protected:
  // A later run finds the row that the first one made.
  template <typename MakeRow>
  std::int64_t row_for(std::int64_t id, const MakeRow& make_row) {
    if (context_.ledger == nullptr) return context_.rows.add(make_row());
    std::int64_t& position = context_.ledger->row_of(context_.agent, id);
    if (is_first_run()) position = context_.rows.add(make_row());
    return position;
  }

  bool is_first_run() const { return job().status.progress.run == 1; }
  JobContext& job() const { return context_.job; }
  CounterRows& rows() const { return context_.rows; }
  Agent& agent() const { return context_.agent; }

 private:
  Context context_;
};

template <typename Builder>
std::unique_ptr<RowBuilder> make_builder(const RowBuilder::Context& context) {
  return std::make_unique<Builder>(context);
}

}  // namespace counterbook::profiler
