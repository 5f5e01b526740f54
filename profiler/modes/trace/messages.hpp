#pragma once

#include <cstring>
#include <utility>

#include "profiler/wire/messages.hpp"

namespace counterbook::profiler::wire {

// In Settings::of_mode, for a trace that serves another mode.
struct TraceSettings {
  bool has_calls = true;
  bool serialises = false;  // kernels then run as they were compiled, but one at a time
  // Each process's CUPTI keeps its own estimate of the host's clock against the GPU's. So times
  // that must agree with another process's stay on the GPU's clock.
  bool is_on_gpu_clock = false;
  NLOHMANN_DEFINE_TYPE_INTRUSIVE_WITH_DEFAULT(TraceSettings, has_calls, serialises, is_on_gpu_clock)
};

// One timed thing in a trace.
struct Activity {
  std::string kind;  // "kernel", "memcpy", "memset", "graph", "runtime" or "driver"
  // A kernel's symbol, a copy's direction, an API function, or the symbols of a graph's kernels
  // with spaces between them.
  std::string name;
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;  // 0 if it had not ended, or CUPTI had no GPU memory for it
  std::int64_t correlation = 0;
  std::int64_t thread = 0;
  std::int64_t context = 0;
  std::int64_t stream = 0;
  Dimensions grid{};
  Dimensions block{};
  Dimensions cluster{};
  std::int64_t registers = 0;
  std::int64_t static_shared = 0;
  std::int64_t dynamic_shared = 0;
  std::int64_t bytes = 0;
  std::string source_memory;
  std::string destination_memory;
  std::int64_t graph = 0;  // CUPTI's id, which the agent turns into the name and does not send

  static void for_each_field(auto& self, const auto& visit) {
    std::apply([&](auto&... field) { (visit(field), ...); },
               std::tie(self.kind, self.name, self.start_ns, self.end_ns, self.correlation,
                        self.thread, self.context, self.stream, self.grid, self.block, self.cluster,
                        self.registers, self.static_shared, self.dynamic_shared, self.bytes,
                        self.source_memory, self.destination_memory));
  }
};

// A trace has millions, so they travel as bytes: each field as it is in memory, and each text with
// a zero after it.
inline void to_json(Json& json, const std::vector<Activity>& activities) {
  Json::binary_t::container_type bytes;
  const auto append = [&](const void* data, std::size_t size) {
    const auto* first = static_cast<const std::uint8_t*>(data);
    bytes.insert(bytes.end(), first, first + size);
  };
  for (const Activity& activity : activities) {
    Activity::for_each_field(activity, [&]<typename Field>(const Field& field) {
      if constexpr (std::is_same_v<Field, std::string>) {
        append(field.c_str(), std::strlen(field.c_str()) + 1);
      } else {
        append(&field, sizeof field);
      }
    });
  }
  json = Json::binary(std::move(bytes));
}

inline void from_json(const Json& json, std::vector<Activity>& activities) {
  const Json::binary_t& bytes = json.get_binary();
  std::string_view rest(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const auto take = [&](std::size_t size) {
    if (size > rest.size()) throw std::out_of_range("an activity is cut short");
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  };
  activities.clear();
  while (!rest.empty()) {
    Activity::for_each_field(activities.emplace_back(), [&]<typename Field>(Field& field) {
      if constexpr (std::is_same_v<Field, std::string>) {
        field = take(rest.find('\0'));
        take(1);
      } else {
        take(sizeof field).copy(reinterpret_cast<char*>(&field), sizeof field);
      }
    });
  }
}

struct Activities {
  std::vector<Activity> activities;
  std::int64_t dropped = 0;
  int cupti_version = 0;
  std::int64_t complete_until_ns = 0;  // all of this process's that began before have been sent
  // Each list of NVTX ranges that launches were inside, and for each activity its list or -1.
  std::vector<std::vector<NvtxBegin>> ranges;
  std::vector<int> ranges_of;
  WIRE_MESSAGE(Activities, activities, dropped, cupti_version, complete_until_ns, ranges, ranges_of)
};

// A kernel that can launch others from the GPU has run.
struct ParentKernel {
  std::string symbol;
  WIRE_MESSAGE(ParentKernel, symbol)
};

}  // namespace counterbook::profiler::wire
