#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "results/grouping.hpp"
#include "results/row.hpp"

namespace SQLite {
class Database;
}

namespace counterbook::results {

// Orders the rows of a series. The position is a count, or in a trace a time.
struct SortKey {
  std::int64_t position = 0;
  std::int64_t tie_breaker = 0;
  int rank = 0;  // in a group, which is read one rank after another

  auto operator<=>(const SortKey&) const = default;
};

inline constexpr std::int64_t unknown_start = INT64_MAX;  // a position

struct RowName {
  std::string name;
  std::string symbol;

  auto operator<=>(const RowName&) const = default;
};

// Gathers a job's rows, and stores them in short transactions. One thread at a time.
class RowWriter {
 public:
  RowWriter(std::filesystem::path data_dir, std::int64_t job, KeyList keys);  // all that it may get
  ~RowWriter();

  std::int64_t name_id(const RowName& name);
  void put(Series series, SortKey sort_key, StoredRow row);
  StoredRow& change(Series series, SortKey sort_key);  // good until the next call
  void flush();

 private:
  struct Batch {
    std::vector<std::pair<std::int64_t, RowName>> names;
    std::map<std::pair<Series, SortKey>, StoredRow> rows;
  };

  void save(const Batch& batch);
  void finish_saving();

  std::filesystem::path data_dir_;
  std::int64_t job_;
  KeyList keys_;
  std::unique_ptr<SQLite::Database> database_;
  std::map<RowName, std::int64_t> names_;
  Batch unsaved_;
  std::future<void> saving_;  // a full batch is stored while the next one fills
};

// One job's share of the rows that are read. A group has one for each rank.
struct Part {
  std::int64_t job = 0;
  std::string host;
  std::optional<int> rank;
  std::map<std::int64_t, int> ranks_by_pid;  // where the job ran the launcher
};

// One thread at a time.
class RowReader {
 public:
  // Keys are costly to unpack and seldom needed for a summary, so `row` comes without them.
  struct Item {
    SortKey sort_key;
    StoredRow row;
    std::function<Keys()> keys;
  };

  // The parts are in the order of their ranks. Names get ids that hold for all of them.
  RowReader(std::filesystem::path data_dir, std::vector<Part> parts, KeyList wanted_keys);
  ~RowReader();

  // Returning false ends the scan.
  void scan(Series series, std::optional<SortKey> after, const std::function<bool(Item&)>& visit);

  const RowName& name(std::int64_t id) const { return *names_.at(id); }
  std::int64_t earliest_position(std::span<const Series> all_series);

 private:
  std::optional<int> scan_step(const Part& part, Series series, SortKey& after,
                               const std::function<bool(Item&)>& visit);
  Keys keys_in(const Part& part, std::string_view packed) const;
  std::int64_t id_of(const Part& part, std::int64_t stored_id);

  std::filesystem::path data_dir_;
  std::vector<Part> parts_;
  KeyList keys_;
  bool wants_ranks_;
  std::unique_ptr<SQLite::Database> database_;
  std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> ids_;  // by job and stored id
  std::map<RowName, std::int64_t> ids_by_name_;
  std::vector<const RowName*> names_;
};

}  // namespace counterbook::results
