// play_recording FILE [hold|cut|damage|scramble|lose|early|late]
// Stands in for a program and its agents, and says again what they said on a real GPU.
// After the first batch, `hold` waits to be stopped. The others spoil the last batch: `cut` sends
// half of it, `damage` flips a bit on the way, and `scramble` ruins the image under a good
// checksum. `lose` leaves out the second image of samples. `early` and `late` set a surveyed
// GPU's clock an hour off.
//
// A number instead makes a trace of so many launches, each like the recording's first.
//
// With no arguments it stands in for the sampler, and takes them from the job's command.
#include <algorithm>
#include <cstdio>
#include <map>
#include <ranges>
#include <thread>

#include "profiler/modes/sample/messages.hpp"
#include "profiler/modes/survey/messages.hpp"
#include "profiler/modes/trace/messages.hpp"
#include "profiler/wire/channel.hpp"
#include "profiler/wire/shared_state.hpp"
#include "tests/player/recording_file.hpp"

using namespace counterbook::profiler;
using counterbook::testing::read_recording;

namespace {

using namespace std::chrono_literals;
using Frames = std::vector<wire::Frame>;

struct Script {
  Frames frames;
  std::string fault;
  bool is_sampler = false;

  // Where a sampler was recorded, it is the first agent.
  static Script of(std::span<const std::string> arguments, bool is_sampler) {
    Frames frames = read_recording(arguments.front());
    if (frames.at(0).as<wire::Hello>().command == "sampler") {
      std::erase_if(
          frames, [&](const auto& frame) { return (frame.fields.at("agent") == 1) != is_sampler; });
    }
    return {std::move(frames), arguments.size() > 1 ? arguments[1] : "", is_sampler};
  }
};

std::unique_ptr<wire::Channel> connect() {
  return std::make_unique<wire::Channel>(wire::connect_to(std::getenv(wire::address_variable)));
}

void await_stop(const wire::Settings& settings) {
  const wire::SharedState shared(settings.shared_state_path);
  while (!shared->stop_requested) std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

void hold(wire::Channel& channel, const wire::Settings& settings) {
  await_stop(settings);
  channel.send(wire::Goodbye{true});
  pause();
}

void send_spoiled(wire::Channel& channel, wire::Frame batch, const std::string& fault) {
  if (fault == "scramble") batch.blob = wire::Bytes(4096, 0xff);
  wire::Bytes bytes = wire::encode(batch);
  if (fault == "cut") bytes.resize(bytes.size() / 2);
  if (fault == "damage") bytes[bytes.size() / 2] ^= 1;
  channel.send_bytes(bytes);
}

void set_gpu_clock(wire::Channel& channel, wire::Frame& frame, std::chrono::nanoseconds shift) {
  if (frame.is<wire::SampleValues>()) {
    const auto [origin_ns, host_ahead_ns] = frame.as<wire::SampleValues>();
    frame.fields.update(
        wire::SampleValues{origin_ns + shift.count(), host_ahead_ns - shift.count()});
  } else if (frame.is<wire::Activities>()) {
    auto message = frame.as<wire::Activities>();
    if (message.activities.empty()) return;
    // As a longer run would say, on the host's clock.
    channel.send(wire::Activities{.complete_until_ns = message.activities.front().start_ns});
    for (wire::Activity& activity : message.activities) {
      for (std::int64_t* field : {&activity.start_ns, &activity.end_ns}) *field += shift.count();
    }
    frame.fields.update(message);
  }
}

// In pieces of about the size of CUPTI's buffers.
void send_launches(wire::Channel& channel, wire::Activities recorded, int count) {
  const auto first = std::ranges::find(recorded.activities, "kernel", &wire::Activity::kind);
  if (first == recorded.activities.end()) return;
  std::erase_if(recorded.activities,
                [of = first->correlation](const auto& each) { return each.correlation != of; });
  wire::Activities piece{.cupti_version = recorded.cupti_version};
  for (int launch = 1; launch <= count; ++launch) {
    for (wire::Activity& activity : recorded.activities) {
      for (std::int64_t* field : {&activity.start_ns, &activity.end_ns}) *field += 5000;
      ++activity.correlation;
      piece.activities.push_back(activity);
    }
    if (launch % 3000 != 0 && launch != count) continue;
    channel.send(piece);
    piece.activities.clear();
  }
}

// `first` has said Hello.
void play(Script script, std::unique_ptr<wire::Channel> first, const wire::Settings& settings) {
  auto& [frames, fault, is_sampler] = script;
  std::erase_if(frames, [&](const auto& frame) { return frame.fields.at("run") != settings.run; });
  std::map<int, std::unique_ptr<wire::Channel>> channels;
  channels[frames.empty() ? 1 : frames.front().fields.at("agent").get<int>()] = std::move(first);
  const auto is_batch = [](const wire::Frame& frame) { return frame.is<wire::Batch>(); };
  auto batches_left = std::ranges::count_if(frames, is_batch);
  int sample_images = 0;
  const bool holds = fault == "hold" && !is_sampler;

  for (wire::Frame& frame : frames | std::views::drop(1)) {
    if (fault == "lose" && frame.is<wire::Samples>() && ++sample_images == 2) continue;
    auto& channel = channels[frame.fields.at("agent").get<int>()];
    if (!channel) channel = connect();
    if (frame.is<wire::Activities>() && !fault.empty() && std::isdigit(fault.front()) != 0) {
      send_launches(*channel, frame.as<wire::Activities>(), std::stoi(fault));
      continue;
    }
    if (fault == "early" || fault == "late")
      set_gpu_clock(*channel, frame, fault == "early" ? -1h : 1h);
    if (frame.fields.contains("cupti_path")) frame.fields["cupti_path"] = settings.cupti_path;
    if (is_batch(frame) && --batches_left == 0 && !fault.empty() && !holds) {
      send_spoiled(*channel, frame, fault);
      return;
    }
    if (is_sampler && frame.is<wire::Goodbye>()) await_stop(settings);
    if (holds && frame.is<wire::Goodbye>()) hold(*channel, settings);
    channel->send_bytes(wire::encode(frame));
    if (frame.is<wire::Hello>() || frame.is<wire::Kernel>() ||
        frame.is<wire::EarlierBatchWanted>() || frame.is<wire::ScheduleWanted>() ||
        frame.is<wire::RotationWanted>()) {
      channel->receive();
    }
    if (holds && is_batch(frame)) hold(*channel, settings);
  }
}

void play_program(const Words& arguments) {
  Script script = Script::of(arguments, false);
  auto channel = connect();
  auto hello = script.frames.front().as<wire::Hello>().with_own_rank();
  if (hello.ranks > 0) hello.pid = getpid();  // several may play one recording
  const auto settings = channel->ask(hello).as<wire::Settings>();
  play(std::move(script), std::move(channel), settings);
}

void play_sampler() {
  auto channel = connect();
  const auto settings = channel->ask(wire::Hello{getpid()}).as<wire::Settings>();
  const Words command = settings.request.get(options::command);
  const auto player = std::ranges::find_if(
      command, [](const std::string& word) { return word.ends_with("/play_recording"); });
  if (command.end() - player < 2) throw std::runtime_error("the job's command plays nothing");
  play(Script::of({player + 1, command.end()}, true), std::move(channel), settings);
}

}  // namespace

int main(int count, char** words) try {
  const Words arguments(words + 1, words + count);
  if (std::getenv(wire::address_variable) != nullptr) {
    arguments.empty() ? play_sampler() : play_program(arguments);
  } else if (arguments.empty()) {
    throw std::runtime_error("run `play_recording FILE` as a job's command");
  } else if (arguments.back() == "hold") {
    pause();  // a sampled program has no agent, and only has to last
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "play_recording: %s\n", error.what());
  return 1;
}
