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
// Shares of the interval that a sample may take on either core: the most before the interval is
// lengthened, and what it then takes. A busy GPU's samples can cost more than those that are timed.
constexpr double most_load = 0.8;
constexpr double usual_load = 2.0 / 3;
constexpr double fastest_clock_ghz = 2;  // of the GPUs that count the interval in cycles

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

class Sampling {
 public:
  Sampling(agent::JobLink& link, const Deliver& deliver)
      : link_(link), deliver_(deliver), timing_(link.settings.of_mode.get<wire::SampleSettings>()) {
    const auto take_image = [this] { return SampleImage(timing_.largest_image); };
    std::array images{std::async(std::launch::async, take_image),
                      std::async(std::launch::async, take_image)};
    device_ = device_with(link.settings.device_uuid);
    cuda::use_cupti(link.settings.cupti_path);
    cuda::initialize_profiler();
    warm_up_sampling(link.settings, device_);
    deliver_(link, {}, {});  // whatever it has to load, before there is any hurry
    decoded_image_ = images[0].get();
    delivered_image_ = images[1].get();
    open_session();
    if (timing_.may_lengthen_interval) fit_interval_to_host();
    link.shared->sample_interval = interval();
  }

  void run() {
    const nanoseconds longest_sample = interval() * (session_->keeps_time() ? 1 : 4);
    // The first sample is useless, and the program is started when it is over.
    std::this_thread::sleep_for(longest_sample);
    link_.channel.send(wire::Session{cuda::cupti_path(), cuda::cupti_version(), 1});

    const nanoseconds duration(timing_.duration_ns);
    const auto deadline = duration > 0ns ? Clock::now() + duration : Clock::time_point::max();
    while (true) {
      std::this_thread::sleep_until(std::min(deadline, decoded_at_ + pause()));
      if (link_.shared->stop_requested || Clock::now() >= deadline) break;
      link_.shared->sampler_due = Clock::now() + pause() * 5 / 4;
      hand_over();
    }
    std::this_thread::sleep_for(longest_sample + 1ms);  // for the one under way
    hand_over();
    await_delivery();
  }

 private:
  nanoseconds interval() const { return nanoseconds(timing_.interval_ns); }
  nanoseconds pause() const { return std::min(longest_pause, interval() * samples_per_pause); }

  // Before the program starts, because no samples come for half a second while a session opens.
  void fit_interval_to_host() {
    std::array<nanoseconds, 3> costs{};  // of a sample, to decode or to deliver
    for (nanoseconds& cost : costs) {
      std::this_thread::sleep_until(decoded_at_ + pause());
      const std::int64_t count = hand_over();
      const auto handed_at = Clock::now();
      await_delivery();
      if (count > 0) cost = std::max(handed_at - decoded_at_, Clock::now() - handed_at) / count;
    }
    std::ranges::sort(costs);  // for the median, which one delay does not move
    const auto cost = costs[1] * (session_->keeps_time() ? 1 : fastest_clock_ghz);
    if (cost <= interval() * most_load) return;
    timing_.interval_ns =
        1000 * std::chrono::ceil<std::chrono::microseconds>(cost / usual_load).count();
    open_session();
  }

  void open_session() {
    await_delivery();
    session_.reset();
    session_ = std::make_unique<PmSession>(link_.settings, timing_, device_);
    session_->initialize(decoded_image_);
    delivered_image_ = decoded_image_;
    session_->start();
    sampled_at_ = decoded_at_ = Clock::now();
  }

  // Returns how many samples it has decoded.
  std::int64_t hand_over() {
    const auto now = Clock::now();
    const auto since = std::exchange(decoded_at_, now);
    auto harvest = session_->decode(decoded_image_);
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

    const std::int64_t count = std::ssize(harvest.samples);
    wire::Samples message{std::move(harvest.samples)};
    if (harvest.has_overflowed || harvest.is_cut_short) {
      const nanoseconds lost = decoded_at_ - since - interval() * count;
      message.lost_ns = std::max(lost, 0ns).count();
    }
    drop_late(message.samples);
    deliver(std::move(message));
    return count;
  }

  // Meanwhile, decoding goes on in the other image.
  void deliver(wire::Samples message) {
    await_delivery();
    std::swap(decoded_image_, delivered_image_);
    delivery_ = std::async(std::launch::async, [this, message = std::move(message)] {
      deliver_(link_, message, delivered_image_.used());
      delivered_image_.clear();
    });
  }

  void await_delivery() {
    if (delivery_.valid()) delivery_.get();
  }

  void drop_late(std::vector<wire::Sample>& samples) {
    const std::int64_t duration_ns = timing_.duration_ns;
    if (samples.empty() || duration_ns == 0) return;
    // Half a sample early, because the GPU's clock may run a little fast.
    const std::int64_t length_ns = timing_.interval_ns;
    if (!end_ns_)
      end_ns_ = samples.front().start_ns + std::max(duration_ns, length_ns) - length_ns / 2;
    std::erase_if(samples, [&](const wire::Sample& sample) { return sample.start_ns >= *end_ns_; });
  }

  agent::JobLink& link_;
  const Deliver& deliver_;
  int device_ = 0;
  wire::SampleSettings timing_;
  std::unique_ptr<PmSession> session_;
  Clock::time_point decoded_at_;
  Clock::time_point sampled_at_;  // when a decoding last gave samples
  std::optional<std::int64_t> end_ns_;
  SampleImage decoded_image_;
  SampleImage delivered_image_;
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
