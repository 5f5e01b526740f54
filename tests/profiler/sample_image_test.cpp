#include "profiler/modes/sample/worker/sample_image.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

using namespace counterbook::profiler;
using wire::Bytes;

namespace {

Bytes copy_of(std::span<const std::uint8_t> bytes) { return {bytes.begin(), bytes.end()}; }

// It has a head of one byte, and four places of two.
SampleImage image_of(const Bytes& blank) {
  SampleImage image(64);
  image.initialize({blank.size(), 4, 2},
                   [&](SampleImage::Span bytes) { std::ranges::copy(blank, bytes.begin()); });
  return image;
}

const Bytes blank{9, 7, 0, 7, 0, 7, 0, 7, 0};

}  // namespace

TEST_CASE("An image of samples carries an unfinished one over, and is blank again when cleared") {
  SampleImage image = image_of(blank);
  SampleImage other = image;
  std::ranges::copy(Bytes{1, 7, 50, 7, 20}, image.resume({}).begin());
  const Bytes unfinished = image.unfinished_after(1);
  CHECK(copy_of(image.used()) == Bytes{1, 7, 50, 7, 20});
  image.clear();
  CHECK(copy_of(image.resume({})) == blank);

  CHECK(copy_of(other.resume(unfinished)) == Bytes{9, 7, 20, 7, 0, 7, 0, 7, 0});
  CHECK(other.unfinished_after(0) == Bytes{7, 20});
  other.clear();
  CHECK(copy_of(other.resume({})) == blank);
}

TEST_CASE("An image of samples is cleared past those that counted nothing, to its end") {
  SampleImage image = image_of(blank);
  image.resume({}).back() = 30;
  CHECK(image.unfinished_after(4).empty());
  CHECK(image.used().size() == blank.size());
  image.clear();
  CHECK(copy_of(image.resume({})) == blank);
}

TEST_CASE("An image of samples with another layout is given and cleared whole") {
  const Bytes unlike{9, 7, 7, 7, 7, 0, 0, 0, 0};
  SampleImage image = image_of(unlike);
  CHECK_FALSE(image.has_places());
  image.resume({}).back() = 30;
  CHECK(image.unfinished_after(1).empty());
  CHECK(image.used().back() == 30);
  image.clear();
  CHECK(copy_of(image.resume({})) == unlike);
}
