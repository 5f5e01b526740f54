#include "profiler/wire/frame.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>

#include "profiler/problem.hpp"

namespace counterbook::profiler::wire {

namespace {

constexpr std::uint64_t max_fields_size = 64ULL << 20;
constexpr std::uint64_t max_blob_size = 4ULL << 30;

struct Header {
  std::uint64_t fields_size;
  std::uint64_t blob_size;
  std::uint64_t body_checksum;
  std::uint64_t own_checksum;  // so that a damaged size is never allocated

  std::uint64_t checksum() const { return XXH3_64bits(this, offsetof(Header, own_checksum)); }
};
using HeaderBytes = std::array<std::uint8_t, sizeof(Header)>;

std::uint64_t checksum(const Bytes& fields, std::span<const std::uint8_t> blob) {
  return XXH3_64bits_withSeed(blob.data(), blob.size(), XXH3_64bits(fields.data(), fields.size()));
}

[[noreturn]] void damaged(const std::string& how) {
  throw ProblemError({"stream_damaged", "The data from the program " + how + ".", fix_for_damage});
}

[[noreturn]] void cut_off() {
  throw ProblemError({"stream_cut_off", "The program ended in the middle of handing over data.",
                      "Let the program end by itself."});
}

Bytes take(const Source& source, std::uint64_t size) {
  Bytes bytes(size);
  if (source(bytes) != size) cut_off();
  return bytes;
}

}  // namespace

Bytes encode_head(const Json& message, std::span<const std::uint8_t> blob) {
  const Bytes fields = Json::to_msgpack(message);
  Header header{fields.size(), blob.size(), checksum(fields, blob), 0};
  header.own_checksum = header.checksum();

  Bytes bytes(sizeof header + fields.size());
  std::ranges::copy(fields,
                    std::ranges::copy(std::bit_cast<HeaderBytes>(header), bytes.begin()).out);
  return bytes;
}

Bytes encode(const Frame& frame) {
  Bytes bytes = encode_head(frame.fields, frame.blob);
  bytes.insert(bytes.end(), frame.blob.begin(), frame.blob.end());
  return bytes;
}

std::optional<Frame> decode(const Source& source) {
  HeaderBytes header_bytes{};
  const std::size_t received = source(header_bytes);
  if (received == 0) return std::nullopt;
  if (received < header_bytes.size()) cut_off();

  const auto header = std::bit_cast<Header>(header_bytes);
  if (header.own_checksum != header.checksum()) damaged("has a damaged header");
  if (header.fields_size > max_fields_size || header.blob_size > max_blob_size) {
    damaged("is too large");
  }
  const Bytes fields = take(source, header.fields_size);
  Frame frame{.blob = take(source, header.blob_size)};
  if (header.body_checksum != checksum(fields, frame.blob)) damaged("fails its checksum");

  frame.fields = Json::from_msgpack(fields, true, false);
  if (!frame.fields.is_object() || !frame.fields["type"].is_string()) damaged("is no message");
  return frame;
}

std::optional<Frame> decode(std::istream& stream) {
  return decode([&](std::span<std::uint8_t> buffer) -> std::size_t {
    return stream.read(reinterpret_cast<char*>(buffer.data()), std::ssize(buffer)).gcount();
  });
}

}  // namespace counterbook::profiler::wire
