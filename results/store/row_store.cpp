#include "results/store/row_store.hpp"

#include <SQLiteCpp/VariadicBind.h>

#include <cstring>

#include "results/store/database.hpp"
#include "results/store/packed_keys.hpp"

namespace counterbook::results {

namespace {

using SQLite::Statement;

constexpr std::size_t most_unsaved_rows = 16384;
constexpr int rows_per_query = 2000;

const std::string select_rows =
    "SELECT name, inputs, reason, keys, position, tie FROM result_rows WHERE job = ? AND series = "
    "? ";

std::string_view packed_keys_in(const Statement& query) {
  const SQLite::Column keys = query.getColumn(3);
  return {static_cast<const char*>(keys.getBlob()), static_cast<std::size_t>(keys.getBytes())};
}

void read_all_but_keys(const Statement& query, StoredRow& row) {
  row.name = query.getColumn(0).getInt64();
  const SQLite::Column inputs = query.getColumn(1);
  row.inputs.resize(inputs.getBytes() / sizeof(double));
  if (!row.inputs.empty()) {
    std::memcpy(row.inputs.data(), inputs.getBlob(), row.inputs.size() * sizeof(double));
  }
  row.reason = query.getColumn(2).getString();
  row.cautions = unpack_cautions(packed_keys_in(query));
}

struct PackedBatch {
  struct Row {
    Series series;
    SortKey sort_key;
    std::int64_t name;
    std::string reason;
    std::size_t keys_size;
    std::size_t inputs_size;
  };

  std::vector<std::pair<std::int64_t, RowName>> names;
  std::vector<Row> rows;
  std::string bytes;  // each row's keys, and then its inputs
};

void insert(SQLite::Database& database, std::int64_t job, const PackedBatch& batch) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  Statement add_name(database, "INSERT INTO names VALUES (?, ?, ?, ?)");
  for (const auto& [id, name] : batch.names) {
    SQLite::bind(add_name, job, id, name.name, name.symbol);
    add_name.exec();
    add_name.reset();
  }
  Statement put_row(
      database,
      "REPLACE INTO result_rows (job, series, position, tie, name, reason, keys, inputs)"
      " VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  const char* bytes = batch.bytes.data();
  for (const auto& row : batch.rows) {
    SQLite::bind(put_row, job, std::string(row.series), row.sort_key.position,
                 row.sort_key.tie_breaker, row.name, row.reason);
    for (int place = 7; const std::size_t size : {row.keys_size, row.inputs_size}) {
      put_row.bindNoCopy(place++, bytes, static_cast<int>(size));
      bytes += size;
    }
    put_row.exec();
    put_row.reset();
  }
  transaction.commit();
}

}  // namespace

RowWriter::RowWriter(std::filesystem::path data_dir, std::int64_t job, KeyList keys)
    : data_dir_(std::move(data_dir)),
      job_(job),
      keys_(std::move(keys)),
      database_(open_jobs_database(data_dir_)) {}

RowWriter::~RowWriter() = default;

std::int64_t RowWriter::name_id(const RowName& name) {
  const auto [entry, added] = names_.try_emplace(name, names_.size() + 1);
  if (added) unsaved_.names.emplace_back(entry->second, name);
  return entry->second;
}

void RowWriter::put(Series series, SortKey sort_key, StoredRow row) {
  if (unsaved_.rows.size() >= most_unsaved_rows) save(std::exchange(unsaved_, {}));
  unsaved_.rows[{series, sort_key}] = std::move(row);
}

StoredRow& RowWriter::change(Series series, SortKey sort_key) {
  if (!unsaved_.rows.contains({series, sort_key})) {
    finish_saving();
    put(series, sort_key, explained(data_dir_, [&] {
          Statement query(*database_, select_rows + "AND position = ? AND tie = ?");
          SQLite::bind(query, job_, std::string(series), sort_key.position, sort_key.tie_breaker);
          query.executeStep();
          StoredRow row{.keys = unpack_keys(packed_keys_in(query), keys_)};
          read_all_but_keys(query, row);
          return row;
        }));
  }
  return unsaved_.rows.at({series, sort_key});
}

void RowWriter::flush() {
  if (!unsaved_.rows.empty()) save(std::exchange(unsaved_, {}));
  finish_saving();
}

void RowWriter::finish_saving() {
  if (saving_.valid()) saving_.get();
}

void RowWriter::save(const Batch& batch) {
  PackedBatch packed{batch.names};
  packed.rows.reserve(batch.rows.size());
  for (const auto& [where, row] : batch.rows) {
    const std::size_t start = packed.bytes.size();
    packed.bytes += pack(row.keys, row.cautions);
    const std::size_t keys_size = packed.bytes.size() - start;
    const std::size_t inputs_size = row.inputs.size() * sizeof(double);
    packed.bytes.append(reinterpret_cast<const char*>(row.inputs.data()), inputs_size);
    packed.rows.push_back(
        {where.first, where.second, row.name, row.reason, keys_size, inputs_size});
  }
  finish_saving();
  saving_ = std::async(std::launch::async, [this, all = std::move(packed)] {
    explained(data_dir_, [&] { insert(*database_, job_, all); });
  });
}

RowReader::RowReader(std::filesystem::path data_dir, std::vector<Part> parts, KeyList wanted_keys)
    : data_dir_(std::move(data_dir)),
      parts_(std::move(parts)),
      keys_(std::move(wanted_keys)),
      wants_ranks_(std::ranges::count(keys_, &keys::rank) > 0),
      database_(open_jobs_database(data_dir_)) {
  if (wants_ranks_) keys_.push_back(&keys::pid);
}

RowReader::~RowReader() = default;

void RowReader::scan(Series series, std::optional<SortKey> after,
                     const std::function<bool(Item&)>& visit) {
  const auto rank_of = [](const Part& part) { return part.rank.value_or(0); };
  auto part = std::ranges::lower_bound(parts_, after ? after->rank : 0, {}, rank_of);
  for (; part != parts_.end(); ++part) {
    const bool has_begun = after && after->rank == rank_of(*part);
    SortKey from = has_begun ? *after : SortKey{INT64_MIN, INT64_MIN, rank_of(*part)};
    // In steps, because no job can store anything while a query runs.
    for (std::optional count = rows_per_query; count == rows_per_query;) {
      count = explained(data_dir_, [&] { return scan_step(*part, series, from, visit); });
      if (!count) return;
    }
  }
}

// Moves `after` on. Gives the number of rows, or none if `visit` ended the scan.
std::optional<int> RowReader::scan_step(const Part& part, Series series, SortKey& after,
                                        const std::function<bool(Item&)>& visit) {
  Statement query(*database_,
                  select_rows + "AND (position, tie) > (?, ?) ORDER BY position, tie LIMIT ?");
  SQLite::bind(query, part.job, std::string(series), after.position, after.tie_breaker,
               rows_per_query);
  Item item{.keys = [&] { return keys_in(part, packed_keys_in(query)); }};
  int count = 0;
  for (; query.executeStep(); ++count) {
    after = {query.getColumn(4).getInt64(), query.getColumn(5).getInt64(), after.rank};
    item.sort_key = after;
    read_all_but_keys(query, item.row);
    item.row.name = id_of(part, item.row.name);
    if (!visit(item)) return std::nullopt;
  }
  return count;
}

Keys RowReader::keys_in(const Part& part, std::string_view packed) const {
  Keys its = unpack_keys(packed, keys_);
  if (!wants_ranks_) return its;
  const auto of_process = part.ranks_by_pid.find(its.get(keys::pid).value_or(0));
  if (of_process != part.ranks_by_pid.end()) its.set(keys::rank, of_process->second);
  if (part.rank) its.set(keys::rank, *part.rank);
  if (!part.host.empty()) its.set(keys::host, part.host);
  return its;
}

std::int64_t RowReader::id_of(const Part& part, std::int64_t stored_id) {
  if (const auto known = ids_.find({part.job, stored_id}); known != ids_.end())
    return known->second;
  Statement query(*database_, "SELECT name, symbol FROM names WHERE job = ? AND id = ?");
  SQLite::bind(query, part.job, stored_id);
  RowName name;
  if (query.executeStep()) name = {query.getColumn(0).getString(), query.getColumn(1).getString()};
  const auto [entry, is_new] = ids_by_name_.try_emplace(std::move(name), names_.size());
  if (is_new) names_.push_back(&entry->first);
  return ids_[{part.job, stored_id}] = entry->second;
}

std::int64_t RowReader::earliest_position(std::span<const Series> all_series) {
  std::int64_t earliest = INT64_MAX;
  const auto take_first = [&](const Item& item) {
    earliest = std::min(earliest, item.sort_key.position);
    return false;
  };
  for (const Part& part : parts_) {
    for (const Series series : all_series) {
      SortKey start{INT64_MIN, INT64_MIN};
      explained(data_dir_, [&] { scan_step(part, series, start, take_first); });
    }
  }
  return earliest;
}

}  // namespace counterbook::results
