#include "catalog/store/digest.hpp"

#include <xxhash.h>

namespace counterbook::catalog {

std::uint64_t digest_of(std::string_view bytes, std::uint64_t seed) {
  return XXH64(bytes.data(), bytes.size(), seed);
}

std::uint64_t digest_of(const Listing& listing) {
  std::uint64_t digest = 0;
  for (const Entry& entry : listing) {
    const std::array flags{static_cast<char>(entry.type), static_cast<char>(entry.scope),
                           static_cast<char>(entry.listed[0]), static_cast<char>(entry.listed[1])};
    digest = digest_of({flags.data(), flags.size()}, digest);
    for (const std::string_view text :
         {entry.name, entry.hardware_unit, entry.unit, entry.description, entry.counters[0],
          entry.counters[1], entry.parts}) {
      digest = digest_of(text, digest);
    }
  }
  return digest;
}

}  // namespace counterbook::catalog
