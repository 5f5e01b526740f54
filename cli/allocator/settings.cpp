#include <gperftools/malloc_extension_c.h>

namespace {

// A server has hundreds of threads, and by default each keeps memory back.
[[gnu::constructor]] void keep_little_back() {
  MallocExtension_SetNumericProperty("tcmalloc.min_per_thread_cache_bytes", 32 << 10);
  MallocExtension_SetNumericProperty("tcmalloc.max_total_thread_cache_bytes", 4 << 20);
  MallocExtension_SetMemoryReleaseRate(10);
}

}  // namespace
