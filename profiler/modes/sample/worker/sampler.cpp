#include "profiler/modes/sample/worker/sampler.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <thread>

#include "profiler/agent/job_link.hpp"
#include "profiler/cuda/counter_config.hpp"
#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/sample/worker/pm_session.hpp"
#include "profiler/modes/sample/worker/warm_up.hpp"

namespace counterbook::profiler {

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using std::chrono::nanoseconds;

constexpr nanoseconds longest_pause = 100ms;
constexpr nanoseconds longest_silence = 150ms;
constexpr int samples_per_pause = 200;
constexpr auto time_to_decode = 25ms;  // during which more samples come

int device_with(const std::string& uuid) {
  int count = 0;
  DRIVER_CALL(cuInit, 0);
  DRIVER_CALL(cuDeviceGetCount, &count);
  for (int index = 0; index < count; ++index) {
    CUdevice device = 0;
    DRIVER_CALL(cuDeviceGet, &device, index);
    if (cuda::uuid_of(device) == uuid) return index;
  }
  throw ProblemError({"no_such_device", "The job's GPU is no longer there.",
                      "Choose one from 'counterbook devices'."});
}

// Fresh pages are slow to touch, and samples do not wait. So this is done beforehand, for as many
// as a slow decoding leaves waiting, and the memory then stays as it is.
std::future<wire::Bytes> touched_image(const wire::SampleSettings& timing) {
  constexpr std::size_t sample_size = 40 << 10;  // a survey's, on an H100
  constexpr nanoseconds backlog = 500ms;
  const std::size_t samples = backlog.count() / timing.interval_ns;
  return std::async(std::launch::async, [samples, largest = timing.largest_image] {
    wire::Bytes image;
    image.reserve(largest);
    image.resize(std::min(largest, samples * sample_size));
    return image;
  });
}

class Sampling {
 public:
  Sampling(agent::JobLink& link, const Deliver& deliver)
      : link_(link),
        deliver_(deliver),
        timing_(link.settings.of_mode.get<wire::SampleSettings>()),
        interval_(timing_.interval_ns) {
    std::array images{touched_image(timing_), touched_image(timing_)};
    device_ = device_with(link.settings.device_uuid);
    cuda::use_cupti(link.settings.cupti_path);
    cuda::initialize_profiler();
    warm_up_sampling(link.settings, device_);
    deliver_(link, {}, {});  // whatever it has to load, before there is any hurry
    decoded_image_ = images[0].get();
    delivered_image_ = images[1].get();
    open_session();
  }

  void run() {
    const nanoseconds longest_sample = interval_ * (session_->keeps_time() ? 1 : 4);
    // The first sample is useless, and the program is started when it is over.
    std::this_thread::sleep_for(longest_sample);
    link_.channel.send(wire::Session{cuda::cupti_path(), cuda::cupti_version(), 1});

    const nanoseconds duration(timing_.duration_ns);
    const auto deadline = duration > 0ns ? Clock::now() + duration : Clock::time_point::max();
    const nanoseconds pause = std::min(longest_pause, interval_ * samples_per_pause);
    while (true) {
      std::this_thread::sleep_until(std::min(deadline, decoded_at_ + pause));
      if (link_.shared->stop_requested || Clock::now() >= deadline) break;
      link_.shared->sampler_due = Clock::now() + pause * 5 / 4;
      hand_over();
    }
    std::this_thread::sleep_for(longest_sample + 1ms);  // for the one under way
    hand_over();
    if (delivery_.valid()) delivery_.get();
  }

 private:
  void open_session() {
    session_.reset();
    session_ = std::make_unique<PmSession>(link_.settings, device_);
    sampled_at_ = decoded_at_ = Clock::now();
  }

  // CUPTI drops the samples that an image has no room for, so it is sized by the time gone by.
  void hand_over() {
    const auto now = Clock::now();
    const auto since = std::exchange(decoded_at_, now);
    // More come while the image is cleared, which takes the longer the larger it is.
    const std::size_t expected = ((now - since) * 5 / 4 + time_to_decode) / interval_;
    auto harvest =
        session_->decode(expected * (session_->keeps_time() ? 1 : 2) + 3, decoded_image_);
    if (harvest.has_overflowed) {
      open_session();
    } else if (!harvest.samples.empty()) {
      sampled_at_ = now;
    } else if (now - sampled_at_ > longest_silence) {
      // No new session is opened, because the first one after a fault may miscount.
      throw ProblemError(
          {"sampling_stopped",
           "The GPU stopped giving samples, as it does after a kernel's fault in any process.",
           "What was collected is kept. Sample again."});
    }

    wire::Samples message{std::move(harvest.samples)};
    if (harvest.has_overflowed || harvest.is_cut_short) {
      const nanoseconds lost = decoded_at_ - since - interval_ * std::ssize(message.samples);
      message.lost_ns = std::max(lost, 0ns).count();
    }
    drop_late(message.samples);
    if (!message.samples.empty() || message.lost_ns > 0) deliver(std::move(message));
  }

  // Meanwhile, decoding goes on in the other image.
  void deliver(wire::Samples message) {
    if (delivery_.valid()) delivery_.get();
    decoded_image_.swap(delivered_image_);
    delivery_ = std::async(std::launch::async, std::cref(deliver_), std::ref(link_),
                           std::move(message), std::cref(delivered_image_));
  }

  void drop_late(std::vector<wire::Sample>& samples) {
    const std::int64_t duration_ns = timing_.duration_ns;
    if (samples.empty() || duration_ns == 0) return;
    // Half a sample early, because the GPU's clock may run a little fast.
    const std::int64_t length_ns = interval_.count();
    if (!end_ns_)
      end_ns_ = samples.front().start_ns + std::max(duration_ns, length_ns) - length_ns / 2;
    std::erase_if(samples, [&](const wire::Sample& sample) { return sample.start_ns >= *end_ns_; });
  }

  agent::JobLink& link_;
  const Deliver& deliver_;
  int device_ = 0;
  wire::SampleSettings timing_;
  nanoseconds interval_;
  std::unique_ptr<PmSession> session_;
  Clock::time_point decoded_at_;
  Clock::time_point sampled_at_;  // when a decoding last gave samples
  std::optional<std::int64_t> end_ns_;
  wire::Bytes decoded_image_;
  wire::Bytes delivered_image_;
  std::future<void> delivery_;  // last, so that it ends before its image does
};

}  // namespace

void sample_for_job(const Deliver& deliver) {
  const char* address = std::getenv(wire::address_variable);
  agent::JobLink link(wire::connect_to(address != nullptr ? address : ""), {getpid(), "sampler"});
  link.attempt([&] {
    Sampling(link, deliver).run();
    link.channel.send(wire::Goodbye{link.shared->stop_requested});
  });
}

}  // namespace counterbook::profiler
