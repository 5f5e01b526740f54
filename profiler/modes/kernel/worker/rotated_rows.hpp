#pragma once

#include <map>

#include "profiler/modes/kernel/worker/alike_launches.hpp"
#include "profiler/worker/evaluator.hpp"
#include "profiler/worker/rows/counter_rows.hpp"

namespace counterbook::profiler {

// One process's rows under rotation. A launch keeps the counts of its own pass, and gets its other
// values from the launches that were like it. A shape's rows are stored once it needs no more.
class RotatedRows {
 public:
  RotatedRows(JobContext& job, CounterRows& rows, int process);

  void expect(std::int64_t launch, std::int64_t shape, StoredRow row);
  void take(const wire::Batch& batch, const wire::Bytes& image, Evaluator& evaluator);
  wire::Rotation news();
  void leave_empty(std::int64_t launch, const std::string& reason);
  void finish(const std::string& reason);  // for the launches that are still expected

 private:
  using Values = std::vector<double>;  // one for each of the collection's metrics

  struct Member {
    StoredRow row;
    Values own;
  };

  struct Group {
    std::int64_t mean = 0;  // in the evaluator
    std::vector<Member> members;
  };

  struct Shape {
    AlikeLaunches launches;
    std::vector<Group> groups;
    bool is_closed = false;
  };

  std::optional<AlikeLaunches::Launch> witnesses_in(const Values& values, int pass) const;
  void close(Shape& shape);
  void store(Member& member, Values values, const AlikeLaunches& launches,
             const AlikeLaunches::Group& group);

  JobContext& job_;
  CounterRows& rows_;
  const std::vector<std::string>& metrics_;
  std::vector<bool> is_count_;
  Evaluator* evaluator_ = nullptr;
  std::int64_t next_mean_;
  std::map<std::int64_t, std::pair<std::int64_t, StoredRow>> expected_;  // with their shapes
  std::map<std::int64_t, Shape> shapes_;
  std::map<std::int64_t, wire::Rotation::Need> news_;  // by shape
};

}  // namespace counterbook::profiler
