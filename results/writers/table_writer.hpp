#pragma once

#include <cstdio>
#include <map>
#include <set>
#include <span>
#include <string>

#include "base/terminal/panels.hpp"
#include "results/kernel_names.hpp"
#include "results/writers/writer.hpp"

namespace counterbook::results {

// For people to read. Rows are aligned a few thousand at a time.
class TableWriter : public Writer {
 public:
  TableWriter(const Heading& heading, std::FILE* to) : heading_(heading), to_(to) {}

  void add(const Row& row) override;
  void flush() override;

  // Also says why values are missing or may be off, and the conditions, if there was a row.
  void finish() override;

 private:
  const std::string& name_in(const Row& row);
  Panels panels_of(const KeyList& leading, std::span<const Row> rows);
  void print_under_titles();
  void print_block(const KeyList& leading, const Row& row);
  void print_timeline();
  std::string marked(const Row& row, std::size_t column);

  const Heading& heading_;
  std::FILE* to_;
  std::vector<Row> held_;
  bool has_printed_ = false;
  std::map<KernelId, std::string> names_;  // as they are shown
  std::map<std::string, int> uses_of_name_;
  std::map<std::size_t, std::set<std::string>> reasons_;  // by column
  std::vector<std::string_view> cautions_;                // each has a letter, in this order
};

}  // namespace counterbook::results
