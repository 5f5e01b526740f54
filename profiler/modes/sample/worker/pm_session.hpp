#pragma once

#include <cupti_pmsampling.h>

#include <memory>

#include "profiler/modes/sample/messages.hpp"
#include "profiler/modes/sample/worker/sample_image.hpp"

namespace counterbook::profiler {

// CUPTI's PM sampling of one GPU, from start() to destruction. It needs no context, and sees
// every process's work. Throws ProblemError.
//
//   PmSession session(settings, timing, device);
//   session.initialize(image);
//   session.start();
//   ...wait...
//   PmSession::Harvest harvest = session.decode(image);
class PmSession {
 public:
  struct Harvest {
    std::vector<wire::Sample> samples;
    bool is_cut_short = false;    // the image was too small, and the later samples are gone
    bool has_overflowed = false;  // all are gone, and the session gives no more
  };

  PmSession(const wire::Settings& settings, const wire::SampleSettings& timing, int device);

  // Turing and GA100 count the interval in cycles of a clock that changes its rate.
  bool keeps_time() const { return keeps_time_; }

  void initialize(SampleImage& image);  // with as many places as `largest_image` holds
  void start();
  Harvest decode(SampleImage& image);  // into one that is clear

 private:
  static void disable(CUpti_PmSampling_Object* sampler);

  void configure(int device);
  std::size_t image_size(std::size_t samples) const;
  std::vector<wire::Sample> samples_in(SampleImage::Span image, std::size_t count);

  const wire::Settings& settings_;
  wire::SampleSettings timing_;
  bool keeps_time_;
  wire::Bytes config_;          // CUPTI keeps a pointer to it
  wire::Bytes unfinished_;      // the places of the samples that the last decoding stopped inside
  bool next_is_whole_ = false;  // a session's first sample has no true start
  std::unique_ptr<CUpti_PmSampling_Object, decltype(&disable)> sampler_{nullptr, disable};
};

}  // namespace counterbook::profiler
