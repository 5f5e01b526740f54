#include "catalog/text_pool.hpp"

#include <memory_resource>
#include <mutex>
#include <unordered_set>

namespace counterbook::catalog {

namespace {

struct Pool {
  std::mutex mutex;
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_set<std::string_view> texts{1 << 15, &memory};
};

}  // namespace

std::string_view pooled(std::string_view text) {
  if (text.empty()) return "";
  static Pool& pool = *new Pool;  // never destroyed, since other statics hold its texts
  const std::scoped_lock lock(pool.mutex);
  if (const auto known = pool.texts.find(text); known != pool.texts.end()) return *known;
  auto* copy = static_cast<char*>(pool.memory.allocate(text.size(), 1));
  return *pool.texts.emplace(copy, text.copy(copy, text.size())).first;
}

}  // namespace counterbook::catalog
