#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/heading.hpp"
#include "results/row.hpp"
#include "results/store/row_store.hpp"

namespace counterbook::results {

// Where a job's rows are, and what they hold.
struct Source {
  std::filesystem::path data_dir;
  std::vector<Part> parts;
  std::vector<std::string> inputs;  // the names of a stored row's numbers
  std::vector<Series> series;       // those on the job's timeline
  bool is_final = false;            // the job has ended
};

// Which rows to read.
struct Selection {
  std::optional<std::int64_t> limit;  // of a page; none for all rows
  std::string after;
  std::string sort;                 // a column, whose largest values then come first
  std::optional<std::int64_t> top;  // no more rows than this, on all pages together
};

// Throws an Error that lists the job's columns.
const translator::Column& column_named(const Heading& heading, const std::string& name);

// Gives a job's rows one at a time. Memory does not grow with them, except that summaries are all
// made at once, and that sorting keeps 40 bytes for each row that it gives. It holds no lock
// between calls. Throws Error.
class Reader {
 public:
  Reader(Heading heading, Source source, const Selection& selection = {});
  ~Reader();
  Reader(Reader&&) noexcept;

  const Heading& heading() const;

  // None at the end. While the job runs, a later call gives the rows that were added after that.
  std::optional<Row> next_row();

  std::vector<Row> rest();

  // At the end of a page, the `after` of the following one, if there is one.
  std::optional<std::string> next_page() const;

 private:
  class Scan;
  std::unique_ptr<Scan> scan_;
};

}  // namespace counterbook::results
