#pragma once

#include <functional>
#include <span>

#include "profiler/wire/frame.hpp"

namespace counterbook::profiler {

// A counter image that PM samples are decoded into again and again. It has a head, and then a
// place for each sample, to which decoding adds.
//
// CUPTI initializes an image so slowly that samples would pile up meanwhile. So it does that once,
// and what a decoding has used is then restored from a copy.
class SampleImage {
 public:
  using Span = std::span<std::uint8_t>;
  struct Layout {
    std::size_t size = 0;  // with the head
    std::size_t places = 0;
    std::size_t place_size = 0;
  };

  // Touches its pages, which is slow for fresh ones.
  explicit SampleImage(std::size_t largest_size = 0) : bytes_(largest_size) {}

  void initialize(const Layout& layout, const std::function<void(Span)>& make_blank);

  // An image whose blank places are not alike has another layout, and is treated as all head.
  bool has_places() const { return !blank_place_.empty(); }

  // For a decoding, with the places that the last one left unfinished.
  Span resume(const wire::Bytes& unfinished);
  // After it. Gives those that follow the completed ones, and hold counts.
  wire::Bytes unfinished_after(std::size_t completed);

  // CUPTI evaluates an image without the places that follow.
  std::span<const std::uint8_t> used() const { return std::span(bytes_).first(used_size_); }
  void clear();

 private:
  wire::Bytes bytes_;
  wire::Bytes blank_head_;
  wire::Bytes blank_place_;
  std::size_t used_size_ = 0;
};

}  // namespace counterbook::profiler
