#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <filesystem>
#include <memory>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/process/deferred_stop.hpp"

// The jobs database. It holds the jobs as well as their rows. It is the user's data: a file that
// cannot be read is left as it is.
namespace counterbook::results {

// Creates the file, or brings it up to this version.
std::unique_ptr<SQLite::Database> open_jobs_database(const std::filesystem::path& data_dir);

// Keeps room for the journal, so that jobs can be removed from a full disk.
void reserve_journal(const std::filesystem::path& data_dir);

Error storage_error(const SQLite::Exception& failure, const std::filesystem::path& data_dir);

// Runs work that locks the file. SQLite's failures become ones that name the cause and the fix.
template <typename Work>
auto explained(const std::filesystem::path& data_dir, const Work& work) {
  const DeferredStop until_unlocked;
  try {
    return work();
  } catch (const SQLite::Exception& failure) {
    throw storage_error(failure, data_dir);
  } catch (const Json::exception& failure) {
    throw storage_error(SQLite::Exception(failure.what(), 11 /* SQLITE_CORRUPT */), data_dir);
  }
}

// As MessagePack, because arguments and names need not be UTF-8.
void bind_packed(SQLite::Statement& statement, int index, const Json& value);
Json unpacked(const SQLite::Column& column);

}  // namespace counterbook::results
