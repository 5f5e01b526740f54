#include "catalog/store/cache_file.hpp"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <cstdio>

#include "base/error.hpp"
#include "base/terminal/terminal.hpp"

namespace counterbook::catalog {

namespace {

namespace fs = std::filesystem;

constexpr int busy_timeout_ms = 30'000;
constexpr int max_attempts = 4;

void in_transaction(SQLite::Database& database, const char* begin, const CacheFile::Work& work) {
  database.exec(begin);
  try {
    work(database);
    database.exec("COMMIT");
  } catch (...) {
    database.tryExec("ROLLBACK");
    throw;
  }
}

// Whether another process has already removed or replaced the file.
bool has_moved(SQLite::Database& database) {
  int moved = 0;
  sqlite3_file_control(database.getHandle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

bool means_damage(int code) {
  // A damaged schema shows as a plain error, such as "no such table".
  return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
         code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH || code == SQLITE_TOOBIG;
}

}  // namespace

CacheFile::CacheFile(fs::path path, std::string schema)
    : path_(std::move(path)), schema_(std::move(schema)) {}

CacheFile::~CacheFile() = default;

void CacheFile::read(const Work& work) { run("BEGIN", work); }
void CacheFile::write(const Work& work) { run("BEGIN IMMEDIATE", work); }

void CacheFile::require_saved() {
  const std::scoped_lock lock(mutex_);
  if (unsaved_because_.empty()) return;
  throw Error(Error::Kind::unavailable, "catalog_not_saved",
              fmt::format("The catalog cannot be saved in {}: {}. Free some space, or choose a "
                          "folder that can be written with --data-dir.",
                          path_.parent_path().string(), unsaved_because_));
}

void CacheFile::run(const char* begin, const Work& work) {
  const std::scoped_lock lock(mutex_);
  for (int attempt = 1;; ++attempt) {
    try {
      if (!database_) open();
      in_transaction(*database_, begin, work);
      return;
    } catch (const Damaged& damage) {
      if (attempt == max_attempts) throw;
      discard(damage.what());
    } catch (const SQLite::Exception& error) {
      if (attempt == max_attempts) throw;
      if (means_damage(error.getErrorCode())) {
        discard(error.what());
      } else if (database_ && has_moved(*database_)) {
        database_.reset();
      } else {
        move_to_memory(error.what());
      }
    }
  }
}

void CacheFile::open() {
  ++generation_;
  const bool on_disk = unsaved_because_.empty();
  std::error_code reported_by_sqlite;
  if (on_disk) fs::create_directories(path_.parent_path(), reported_by_sqlite);
  database_ = std::make_unique<SQLite::Database>(
      on_disk ? path_.string() : ":memory:",
      SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX, busy_timeout_ms);

  // The rollback journal stays: a write-ahead log fails in read-only and network folders.
  // Rows are read once and kept by the caller, so a page cache would only cost page faults.
  database_->exec("PRAGMA cache_size = -256");
  const auto is_empty = [](SQLite::Database& database) {
    return database.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0;
  };
  if (!is_empty(*database_)) return;
  in_transaction(*database_, "BEGIN IMMEDIATE", [&](SQLite::Database& database) {
    if (is_empty(database)) database.exec(schema_);
  });
}

void CacheFile::discard(const std::string& cause) {
  const bool already_replaced = database_ && has_moved(*database_);
  database_.reset();
  if (already_replaced || !unsaved_because_.empty()) return;
  print_note(fmt::format("{} is damaged ({}), and will be built again.", path_.string(), cause));
  std::error_code error;
  fs::remove(path_.string() + "-journal", error);
  if (!fs::remove(path_, error) && error) move_to_memory(error.message());
}

void CacheFile::move_to_memory(const std::string& cause) {
  print_note(fmt::format("{} cannot be written ({}), so what it lacks is computed on each run.",
                         path_.string(), cause));
  unsaved_because_ = cause;
  const std::unique_ptr<SQLite::Database> file = std::move(database_);
  open();
  try {
    if (file && file->execAndGet("SELECT count(*) FROM sqlite_schema").getInt() > 0) {
      SQLite::Backup(*database_, *file).executeStep();
    }
  } catch (const SQLite::Exception&) {
    database_.reset();  // it cannot be read either, so start from nothing
  }
}

}  // namespace counterbook::catalog
