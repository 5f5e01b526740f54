#include "profiler/modes/sample/worker/sample_image.hpp"

#include <algorithm>

namespace counterbook::profiler {

void SampleImage::initialize(const Layout& layout, const std::function<void(Span)>& make_blank) {
  bytes_.assign(layout.size, 0);
  make_blank(bytes_);
  Span places = Span(bytes_).last(layout.places * layout.place_size);
  const Span later = places.subspan(layout.place_size);
  if (!std::ranges::equal(later, places.first(later.size()))) places = places.last(0);

  const Span place = places.first(std::min(places.size(), layout.place_size));
  blank_place_.assign(place.begin(), place.end());
  blank_head_.assign(bytes_.data(), places.data());
  used_size_ = blank_head_.size();
}

SampleImage::Span SampleImage::resume(const wire::Bytes& unfinished) {
  std::ranges::copy(unfinished, bytes_.data() + blank_head_.size());
  return bytes_;
}

// CUPTI 13.1 does not count an unfinished sample as populated, so its place has to tell.
wire::Bytes SampleImage::unfinished_after(std::size_t completed) {
  const std::size_t start = blank_head_.size() + completed * blank_place_.size();
  used_size_ = start;
  while (used_size_ < bytes_.size() &&
         !std::equal(blank_place_.begin(), blank_place_.end(), &bytes_[used_size_])) {
    used_size_ += blank_place_.size();
  }
  return {bytes_.data() + start, bytes_.data() + used_size_};
}

void SampleImage::clear() {
  std::ranges::copy(blank_head_, bytes_.begin());
  while (used_size_ > blank_head_.size()) {
    used_size_ -= blank_place_.size();
    std::ranges::copy(blank_place_, &bytes_[used_size_]);
  }
}

}  // namespace counterbook::profiler
