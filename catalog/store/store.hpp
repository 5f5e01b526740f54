#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/store/cache_file.hpp"
#include "catalog/tables/listing.hpp"

namespace counterbook::catalog {

// Two for each entry of a listing, by List.
using PassTable = std::vector<std::int16_t>;

enum class TextColumn { name, description };

// The catalog's tables. Each save is one transaction, so a build can be killed at any point. A read
// gives nothing for what is not there, or was lost with a damaged file.
class Store {
 public:
  explicit Store(const std::filesystem::path& data_dir);

  void save_chip_list(const ChipList& chip_list);
  std::optional<std::vector<ChipCounts>> chips();
  std::optional<std::string_view> chips_listing(std::string_view base);  // separated by spaces

  // Chips with one fingerprint share one listing and one table of passes.
  void save_listing(const std::string& chip, std::uint64_t fingerprint, const Listing& listing);
  std::optional<std::uint64_t> fingerprint(const std::string& chip);
  std::optional<Listing> listing(std::uint64_t fingerprint);

  void save_passes(std::uint64_t fingerprint, const PassTable& passes);
  std::optional<PassTable> passes(std::uint64_t fingerprint);
  std::vector<std::string> finished_chips();

  // The positions in a listing of the entries that hold a word with this stem or, in a description,
  // one that starts with it. `word` is one of words_of().
  std::optional<std::vector<int>> matches(std::uint64_t fingerprint, TextColumn column,
                                          const std::string& word);

  // Reads everything, so that any damage is found now.
  void verify();

  // The files of other CUPTI releases and schemas.
  void remove_stale_files();

  void require_saved() { file_.require_saved(); }
  int generation() const { return file_.generation(); }

 private:
  CacheFile file_;
  bool has_read_a_listing_ = false;  // guarded by the file's lock
};

}  // namespace counterbook::catalog
