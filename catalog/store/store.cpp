#include "catalog/store/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "catalog/cupti_release.hpp"
#include "catalog/store/digest.hpp"
#include "catalog/tables/text_pool.hpp"

namespace counterbook::catalog {

namespace {

namespace fs = std::filesystem;
using SQLite::Database;
using SQLite::Statement;

// Raise it when the tables change, or what is put in them.
constexpr int schema_version = 1;

constexpr const char* schema = R"(
  CREATE TABLE chips (
    position INTEGER PRIMARY KEY, name TEXT NOT NULL, metric_count INTEGER NOT NULL,
    sample_metric_count INTEGER NOT NULL, digest INTEGER NOT NULL);
  CREATE TABLE bases (
    name TEXT PRIMARY KEY, chips TEXT NOT NULL, digest INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE chip_listings (
    chip TEXT PRIMARY KEY, fingerprint INTEGER NOT NULL, digest INTEGER NOT NULL) WITHOUT ROWID;

  -- A listing's metrics are the `size` rows from `first_metric` on.
  CREATE TABLE listings (
    fingerprint INTEGER PRIMARY KEY, first_metric INTEGER NOT NULL, size INTEGER NOT NULL,
    digest INTEGER NOT NULL);
  CREATE TABLE metrics (
    id INTEGER PRIMARY KEY, name TEXT, type INTEGER, scope INTEGER, in_range_list INTEGER,
    in_sample_list INTEGER, hardware_unit TEXT, unit TEXT, description TEXT, range_counters TEXT,
    sample_counters TEXT, parts TEXT);
  CREATE VIRTUAL TABLE metric_words USING fts5(
    name, description, content = '', columnsize = 0, detail = column, tokenize = 'porter ascii');

  CREATE TABLE passes (
    fingerprint INTEGER PRIMARY KEY, counts BLOB NOT NULL, digest INTEGER NOT NULL);
)";

constexpr std::string_view file_prefix = "catalog-v";

std::int64_t stored(std::uint64_t digest) { return static_cast<std::int64_t>(digest); }

void expect(bool intact, const char* what) {
  if (!intact) throw CacheFile::Damaged(fmt::format("its {} do not match their checksum", what));
}

std::string_view text_at(Statement& row, int index) {
  const SQLite::Column column = row.getColumn(index);
  const auto* bytes = static_cast<const char*>(column.getBlob());
  return {bytes, static_cast<std::size_t>(column.getBytes())};
}

template <typename Value>
Value bindable(Value value) {
  return value;
}

std::string bindable(std::string_view text) { return std::string(text); }

template <typename... Values>
void insert(Statement& statement, const Values&... values) {
  SQLite::bind(statement, bindable(values)...);
  statement.exec();
  statement.reset();
}

// The number of chips is in each row's checksum, so that a lost row is noticed.
std::int64_t chip_digest(const ChipCounts& chip, std::size_t position, std::size_t chip_count) {
  return stored(digest_of(fmt::format("{} {} {} {} {}", chip.name, chip.metric_count,
                                      chip.sample_metric_count, position, chip_count)));
}

bool has_chip_list(Database& database) {
  return database.execAndGet("SELECT EXISTS (SELECT * FROM chips)").getInt() != 0;
}

struct Span {
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t digest = 0;
};

std::optional<Span> span_of(Database& database, std::uint64_t fingerprint) {
  Statement row(database,
                "SELECT first_metric, first_metric + size - 1, digest FROM listings "
                "WHERE fingerprint = ?");
  row.bind(1, stored(fingerprint));
  if (!row.executeStep()) return std::nullopt;
  return Span{row.getColumn(0).getInt64(), row.getColumn(1).getInt64(),
              row.getColumn(2).getInt64()};
}

void insert_listing(Database& database, std::uint64_t fingerprint, const Listing& listing) {
  std::int64_t id = database.execAndGet("SELECT coalesce(max(id), 0) + 1 FROM metrics").getInt64();
  Statement header(database, "INSERT INTO listings VALUES (?, ?, ?, ?)");
  insert(header, stored(fingerprint), id, std::ssize(listing), stored(digest_of(listing)));
  Statement metric(database, "INSERT INTO metrics VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement words(database, "INSERT INTO metric_words (rowid, name, description) VALUES (?, ?, ?)");
  for (const Entry& entry : listing) {
    insert(metric, id, entry.name, static_cast<int>(entry.type), static_cast<int>(entry.scope),
           static_cast<int>(entry.listed[0]), static_cast<int>(entry.listed[1]),
           entry.hardware_unit, entry.unit, entry.description, entry.counters[0], entry.counters[1],
           entry.parts);
    insert(words, id++, entry.name, entry.description);
  }
}

// Many texts are empty or those of the row before, which is cheap to see.
Entry entry_at(Statement& row, const Entry& before, std::string_view (*keep)(std::string_view)) {
  const auto text = [&](int index, std::string_view likely) {
    const std::string_view found = text_at(row, index);
    return found == likely ? likely : keep(found);
  };
  const auto number = [&](int index) { return row.getColumn(index).getInt(); };
  const std::string_view range_counters = text(9, "");
  return {.name = text(1, ""),
          .type = static_cast<MetricType>(number(2)),
          .scope = static_cast<Scope>(number(3)),
          .listed = {number(4) != 0, number(5) != 0},
          .hardware_unit = text(6, before.hardware_unit),
          .unit = text(7, before.unit),
          .description = text(8, before.description),
          .counters = {range_counters, text(10, range_counters)},
          .parts = text(11, "")};
}

}  // namespace

Store::Store(const fs::path& data_dir)
    : file_(data_dir / fmt::format("{}{}-{}.sqlite", file_prefix, schema_version, cupti_identity()),
            schema) {}

void Store::save_chip_list(const ChipList& chip_list) {
  file_.write([&](Database& database) {
    if (has_chip_list(database)) return;
    Statement chip_row(database, "INSERT INTO chips VALUES (?, ?, ?, ?, ?)");
    for (std::size_t i = 0; i < chip_list.chips.size(); ++i) {
      const ChipCounts& chip = chip_list.chips[i];
      insert(chip_row, static_cast<int>(i), chip.name, chip.metric_count, chip.sample_metric_count,
             chip_digest(chip, i, chip_list.chips.size()));
    }
    Statement base_row(database, "INSERT INTO bases VALUES (?, ?, ?)");
    for (const auto& [base, chips] : chip_list.chips_by_base) {
      insert(base_row, base, chips, stored(digest_of(chips, digest_of(base))));
    }
  });
}

std::optional<std::vector<ChipCounts>> Store::chips() {
  std::vector<ChipCounts> chips;
  file_.read([&](Database& database) {
    chips.clear();
    std::vector<std::int64_t> digests;
    Statement row(database,
                  "SELECT name, metric_count, sample_metric_count, digest FROM chips "
                  "ORDER BY position");
    while (row.executeStep()) {
      chips.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2)});
      digests.push_back(row.getColumn(3).getInt64());
    }
    for (std::size_t i = 0; i < chips.size(); ++i) {
      expect(digests[i] == chip_digest(chips[i], i, chips.size()), "chips");
    }
  });
  if (chips.empty()) return std::nullopt;
  return chips;
}

std::optional<std::string_view> Store::chips_listing(std::string_view base) {
  std::optional<std::string_view> chips;
  file_.read([&](Database& database) {
    chips.reset();
    Statement row(database, "SELECT chips, digest FROM bases WHERE name = ?");
    row.bind(1, std::string(base));
    if (row.executeStep()) {
      const std::string_view text = text_at(row, 0);
      expect(row.getColumn(1).getInt64() == stored(digest_of(text, digest_of(base))), "names");
      chips = pooled(text);
    } else if (has_chip_list(database)) {
      chips.emplace();
    }
  });
  return chips;
}

void Store::save_listing(const std::string& chip, std::uint64_t fingerprint,
                         const Listing& listing) {
  file_.write([&](Database& database) {
    if (!span_of(database, fingerprint)) insert_listing(database, fingerprint, listing);
    Statement link(database, "INSERT OR REPLACE INTO chip_listings VALUES (?, ?, ?)");
    insert(link, chip, stored(fingerprint), stored(digest_of(chip, fingerprint)));
  });
}

std::optional<std::uint64_t> Store::fingerprint(const std::string& chip) {
  std::optional<std::uint64_t> found;
  file_.read([&](Database& database) {
    found.reset();
    Statement row(database, "SELECT fingerprint, digest FROM chip_listings WHERE chip = ?");
    row.bind(1, chip);
    if (!row.executeStep()) return;
    found = row.getColumn(0).getInt64();
    expect(row.getColumn(1).getInt64() == stored(digest_of(chip, *found)), "chips");
  });
  return found;
}

std::optional<Listing> Store::listing(std::uint64_t fingerprint) {
  std::optional<Listing> listing;
  file_.read([&](Database& database) {
    listing.reset();
    const auto span = span_of(database, fingerprint);
    if (!span) return;
    constexpr std::int64_t plausible_size = 1 << 16;
    listing.emplace().reserve(
        std::clamp<std::int64_t>(span->last - span->first + 1, 0, plausible_size));
    // A command reads only one listing, and would spend a sixth of its time looking for twins.
    const auto keep = std::exchange(has_read_a_listing_, true) ? pooled : kept;
    Statement row(database, "SELECT * FROM metrics WHERE id BETWEEN ? AND ?");
    SQLite::bind(row, span->first, span->last);
    while (row.executeStep())
      listing->push_back(entry_at(row, listing->empty() ? Entry() : listing->back(), keep));
    expect(span->digest == stored(digest_of(*listing)), "metrics");
  });
  return listing;
}

void Store::save_passes(std::uint64_t fingerprint, const PassTable& passes) {
  const std::string_view bytes(reinterpret_cast<const char*>(passes.data()),
                               passes.size() * sizeof(passes[0]));
  file_.write([&](Database& database) {
    Statement row(database, "INSERT OR REPLACE INTO passes VALUES (?, ?, ?)");
    row.bind(1, stored(fingerprint));
    row.bind(2, static_cast<const void*>(bytes.data()), static_cast<int>(bytes.size()));
    row.bind(3, stored(digest_of(bytes, fingerprint)));
    row.exec();
  });
}

std::optional<PassTable> Store::passes(std::uint64_t fingerprint) {
  std::optional<PassTable> passes;
  file_.read([&](Database& database) {
    passes.reset();
    Statement row(database, "SELECT counts, digest FROM passes WHERE fingerprint = ?");
    row.bind(1, stored(fingerprint));
    if (!row.executeStep()) return;
    const std::string_view bytes = text_at(row, 0);
    expect(row.getColumn(1).getInt64() == stored(digest_of(bytes, fingerprint)), "passes");
    passes.emplace(bytes.size() / sizeof(PassTable::value_type));
    std::memcpy(passes->data(), bytes.data(), bytes.size());
  });
  return passes;
}

std::vector<std::string> Store::finished_chips() {
  std::vector<std::string> chips;
  file_.read([&](Database& database) {
    chips.clear();
    Statement row(database,
                  "SELECT chip FROM chip_listings JOIN listings USING (fingerprint) "
                  "JOIN passes USING (fingerprint) JOIN chips ON chips.name = chip");
    while (row.executeStep()) chips.push_back(row.getColumn(0));
  });
  return chips;
}

std::optional<std::vector<int>> Store::matches(std::uint64_t fingerprint, TextColumn column,
                                               const std::string& word) {
  const std::string query =
      fmt::format(R"({}: "{}"{})", column == TextColumn::name ? "name" : "description", word,
                  column == TextColumn::name ? "" : "*");
  std::optional<std::vector<int>> positions;
  file_.read([&](Database& database) {
    positions.reset();
    const auto span = span_of(database, fingerprint);
    if (!span) return;
    Statement row(database,
                  "SELECT rowid - ?2 FROM metric_words "
                  "WHERE metric_words MATCH ?1 AND rowid BETWEEN ?2 AND ?3");
    SQLite::bind(row, query, span->first, span->last);
    positions.emplace();
    while (row.executeStep()) positions->push_back(row.getColumn(0).getInt());
  });
  return positions;
}

void Store::verify() {
  std::vector<std::uint64_t> fingerprints;
  file_.read([&](Database& database) {
    fingerprints.clear();
    const std::string report = database.execAndGet("PRAGMA integrity_check(1)");
    if (report != "ok") throw CacheFile::Damaged("it fails SQLite's integrity check");
    Statement base(database, "SELECT name, chips, digest FROM bases");
    while (base.executeStep()) {
      const std::uint64_t digest = digest_of(text_at(base, 1), digest_of(text_at(base, 0)));
      expect(base.getColumn(2).getInt64() == stored(digest), "names");
    }
    Statement row(database, "SELECT fingerprint FROM listings");
    while (row.executeStep()) fingerprints.push_back(row.getColumn(0).getInt64());
  });
  for (const ChipCounts& chip : chips().value_or(std::vector<ChipCounts>())) fingerprint(chip.name);
  for (const std::uint64_t each : fingerprints) {
    listing(each);
    passes(each);
  }
}

void Store::remove_stale_files() {
  const std::string ours = file_.path().filename();
  std::error_code ignored;
  for (const auto& file : fs::directory_iterator(file_.path().parent_path(), ignored)) {
    const std::string name = file.path().filename();
    const bool is_catalog = name.starts_with(file_prefix) &&
                            (name.ends_with(".sqlite") || name.ends_with(".sqlite-journal"));
    if (is_catalog && !name.starts_with(ours)) fs::remove(file.path(), ignored);
  }
}

}  // namespace counterbook::catalog
