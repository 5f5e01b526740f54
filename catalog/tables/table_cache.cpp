#include "catalog/tables/table_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <future>
#include <set>
#include <thread>

#include "base/error.hpp"
#include "base/process/descriptor.hpp"

namespace counterbook::catalog {

namespace {

// Each thread costs memory, and there are only a dozen tables.
constexpr int max_build_threads = 4;

int build_thread_count() {
  cpu_set_t usable;
  if (sched_getaffinity(0, sizeof usable, &usable) != 0) return 1;
  return std::min(CPU_COUNT(&usable), max_build_threads);
}

// Keeps a second process from repeating a build. The store is safe without it.
class BuildLock {
 public:
  explicit BuildLock(const std::filesystem::path& data_dir)
      : descriptor_(open((data_dir / "catalog.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  }

  // Takes the lock if no one else has it.
  bool held_elsewhere() const {
    return flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  }

 private:
  Descriptor descriptor_;
};

}  // namespace

TableCache::TableCache(const std::filesystem::path& data_dir)
    : data_dir_(data_dir), store_(data_dir), chips_(stored_chips()), slots_(chips_.size()) {}

std::vector<ChipCounts> TableCache::stored_chips() {
  if (auto chips = store_.chips()) return std::move(*chips);
  ChipList chip_list = read_chip_list();
  store_.save_chip_list(chip_list);
  return std::move(chip_list.chips);
}

const ChipCounts& TableCache::counts(const std::string& chip) const {
  const auto found = std::ranges::find(chips_, chip, &ChipCounts::name);
  if (found != chips_.end()) return *found;
  throw Error(
      Error::Kind::not_found, "unknown_chip",
      fmt::format("This CUPTI has no chip named '{}'. `counterbook chips` lists its chips.", chip));
}

std::string_view TableCache::chips_listing(std::string_view base) {
  if (const auto chips = store_.chips_listing(base)) return *chips;
  stored_chips();  // the file was replaced
  return store_.chips_listing(base).value_or("");
}

MetricTable& TableCache::table(const std::string& chip) {
  Slot& slot = slots_[&counts(chip) - chips_.data()];
  if (slot.table == nullptr) {
    const std::scoped_lock lock(slot.loading);
    if (slot.table == nullptr) slot.table = &load(chip);
  }
  return *slot.table;
}

MetricTable& TableCache::load(const std::string& chip) {
  std::optional<std::uint64_t> fingerprint = store_.fingerprint(chip);
  std::optional<Listing> listing;
  if (fingerprint) {
    {
      const std::scoped_lock lock(tables_mutex_);
      if (const auto twin = tables_.find(*fingerprint); twin != tables_.end()) {
        return *twin->second;
      }
    }
    listing = store_.listing(*fingerprint);
  }
  if (!listing) {
    listing = read_listing(chip);
    fingerprint = fingerprint_of(chip, *listing);
    store_.save_listing(chip, *fingerprint, *listing);
  }
  auto table = std::make_unique<MetricTable>(chip, *fingerprint, std::move(*listing), store_);
  const std::scoped_lock lock(tables_mutex_);
  return *tables_.try_emplace(*fingerprint, std::move(table)).first->second;
}

std::vector<std::string> TableCache::unfinished_chips() {
  const std::vector<std::string> finished = store_.finished_chips();
  std::vector<std::string> chips;
  for (const ChipCounts& chip : chips_) {
    if (std::ranges::count(finished, chip.name) == 0) chips.push_back(chip.name);
  }
  return chips;
}

BuildStatus TableCache::build_status() {
  const int total = static_cast<int>(chips_.size());
  const int generation = store_.generation();
  const int left =
      generation == complete_generation_ ? 0 : static_cast<int>(unfinished_chips().size());
  if (left == 0) complete_generation_ = generation;
  return {.complete = left == 0, .chips_done = total - left, .chips_total = total};
}

void TableCache::build(const std::function<void(const BuildStatus&)>& on_progress,
                       const std::stop_token& stop) {
  std::mutex reporting;
  int reported = -1;
  const auto report = [&] {
    const std::scoped_lock lock(reporting);
    const BuildStatus status = build_status();
    if (std::exchange(reported, status.chips_done) != status.chips_done && on_progress) {
      on_progress(status);
    }
    return status.complete;
  };

  store_.verify();
  const BuildLock lock(data_dir_);
  while (!report()) {
    if (stop.stop_requested()) return;
    if (lock.held_elsewhere()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    } else {
      stored_chips();
      build_chips(unfinished_chips(), report, stop);
    }
  }
  store_.remove_stale_files();
}

void TableCache::build_chips(const std::vector<std::string>& chips,
                             const std::function<void()>& on_chip, const std::stop_token& stop) {
  std::atomic<std::size_t> next = 0;
  std::mutex claiming;
  std::set<const MetricTable*> claimed;
  const auto work = [&] {
    for (std::size_t i = next++; i < chips.size() && !stop.stop_requested(); i = next++) {
      store_.require_saved();
      MetricTable& shared = table(chips[i]);
      // Again, for a table that outlived the file that it came from.
      store_.save_listing(chips[i], shared.fingerprint(), shared.entries());
      // A twin of a chip that another thread is counting is finished along with it.
      std::unique_lock lock(claiming);
      const bool is_ours = claimed.insert(&shared).second;
      lock.unlock();
      if (is_ours) shared.finish(stop);
      on_chip();
    }
    store_.require_saved();
  };

  std::vector<std::future<void>> threads(build_thread_count());
  for (auto& thread : threads) thread = std::async(std::launch::async, work);
  for (auto& thread : threads) thread.get();
}

}  // namespace counterbook::catalog
