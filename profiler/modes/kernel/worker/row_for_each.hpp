#pragma once

#include <map>
#include <optional>

#include "profiler/modes/kernel/worker/rotated_rows.hpp"
#include "profiler/modes/kernel/worker/row_builder.hpp"

namespace counterbook::profiler {

// Builds one row for each range of an image.
class RowForEach : public RowBuilder {
 public:
  explicit RowForEach(const Context& context);

  void on_counters(const wire::Batch& batch, const wire::Bytes& image,
                   Evaluator& evaluator) override;
  void on_other_frame(const wire::Frame& frame) override;
  void on_pass_done(std::int64_t launch) override;
  void on_unmeasured(std::int64_t launch, const std::string& reason) override;
  void on_gone(const std::string& reason) override;

 protected:
  void expect(std::int64_t launch, std::int64_t shape, const std::function<StoredRow()>& make_row);

 private:
  std::int64_t take(std::int64_t launch);

  std::optional<RotatedRows> rotated_;
  std::map<std::int64_t, std::int64_t> waiting_;  // the rows of launches that lack counters
};

}  // namespace counterbook::profiler
