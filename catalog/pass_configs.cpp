#include "catalog/pass_configs.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "catalog/cupti/undeclared.hpp"

namespace counterbook::catalog {

namespace {

using namespace undeclared;
using Names = std::vector<std::string>;

struct Create {
  Head head;
  const char* chip = nullptr;
  const std::uint8_t* availability = nullptr;
  std::uint32_t activity = 1;  // the range profiler
  void* config = nullptr;
};

struct Domains {
  Head head;
  void* config = nullptr;
  std::size_t count = 0;
  std::uint32_t* domains = nullptr;
};

struct Request {
  void* reserved = nullptr;
  const char* counter = nullptr;
  std::uint32_t domain = 0;  // any
  bool keeps_instances = true;
};

struct Add {
  Head head;
  void* config = nullptr;
  std::size_t request_size = offsetof(Request, keeps_instances) + 1;
  std::size_t count = 1;
  const Request* requests = nullptr;
  bool without_more_passes = true;  // these two only for asking whether it fits
  bool fits = false;
};

struct Image {
  Head head;
  void* config = nullptr;
  std::size_t capacity = 0;
  std::uint8_t* bytes = nullptr;
  std::size_t size = 0;
};

class Schedule {
 public:
  explicit Schedule(const std::string& chip)
      : config_(
            owned(call("NVPW_CUDA_RawCounterConfig_Create", Create{.chip = chip.c_str()}).config,
                  "NVPW_RawCounterConfig_Destroy")),
        all_(call("NVPW_RawCounterConfig_GetAllAvailableRawCounterDomains",
                  Domains{{}, config_.get(), domains_.size(), domains_.data()})) {}
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;

  void begin_pass() { call("NVPW_RawCounterConfig_BeginPassGroup", all_); }
  void end_pass() { call("NVPW_RawCounterConfig_EndPassGroup", all_); }

  void add(const std::string& counter) { ask("NVPW_RawCounterConfig_AddRawCounters", counter); }

  bool add_if_it_fits(const std::string& counter) {
    if (!ask("NVPW_RawCounterConfig_AreRawCountersSchedulable", counter)) return false;
    add(counter);
    return true;
  }

  std::vector<std::uint8_t> image() {
    call("NVPW_RawCounterConfig_GenerateConfigImage", Object{.object = config_.get()});
    constexpr const char* get = "NVPW_RawCounterConfig_GetConfigImage";
    std::vector<std::uint8_t> image(call(get, Image{.config = config_.get()}).size);
    call(get, Image{{}, config_.get(), image.size(), image.data()});
    return image;
  }

 private:
  bool ask(const char* name, const std::string& counter) {
    const Request request{.counter = counter.c_str()};
    return call(name, Add{.config = config_.get(), .requests = &request}).fits;
  }

  std::shared_ptr<void> config_;
  std::array<std::uint32_t, 64> domains_{};
  Domains all_;
};

}  // namespace

WitnessedPasses witnessed_passes(const std::string& chip, const Names& metrics,
                                 const std::vector<Names>& witnesses) {
  Perfworks perfworks(chip, List::range);
  const auto counters_of = [&](const Names& names) {
    UniqueNames counters;
    for (const std::string& name : names) {
      for (const auto& id : perfworks.raw_counters(name, /*with_optional=*/false)) counters.add(id);
    }
    return counters.list();
  };
  Names left = counters_of(metrics);
  Schedule all(chip);
  int passes = 0;
  for (const Names& witness : witnesses) {
    const Names repeated = counters_of(witness);
    while (!left.empty()) {
      Schedule trial(chip);
      trial.begin_pass();
      Names placed = repeated;
      for (const std::string& counter : repeated) trial.add(counter);
      const auto place = [&](const std::string& counter) {
        if (std::ranges::count(repeated, counter) > 0) return true;
        if (!trial.add_if_it_fits(counter)) return false;
        placed.push_back(counter);
        return true;
      };
      if (std::erase_if(left, place) == 0) break;
      all.begin_pass();
      for (const std::string& counter : placed) all.add(counter);
      all.end_pass();
      ++passes;
    }
  }
  if (left.empty()) return {all.image(), passes};
  throw Error(Error::Kind::unmet, "cannot_rotate",
              "One of the counters does not fit in a pass beside the count of instructions, which "
              "rotation needs to tell launches apart. Use replay 'kernel' or 'application'.");
}

}  // namespace counterbook::catalog
