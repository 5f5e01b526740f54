#include "tests/support/gpu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <random>
#include <sstream>

#include "catalog/cupti_release.hpp"

namespace counterbook::testing {

namespace {

// An older CUPTI reads other values out of an image, with no error.
constexpr int cupti_of_recordings = 130000;

std::filesystem::path recordings_dir() { return source_dir() / "tests/recordings"; }

}  // namespace

std::string program(const std::string& name) { return build_dir() / "tests/programs" / name; }

std::vector<std::string> playing(const std::string& name, const std::string& fault) {
  return {build_dir() / "tests/play_recording", recordings_dir() / (name + ".zst"), fault};
}

RecordedMachine::RecordedMachine() {
  if (catalog::cupti_version() < cupti_of_recordings)
    SKIP("The recordings need CUPTI 13.0 or later.");
  Json machine = Json::parse(read_file(recordings_dir() / "h100.json"));
  machine["devices"][0]["uuid"] = std::to_string(std::random_device()());
  std::ofstream(folder_.path() / "devices.json") << machine;
}

std::map<std::string, std::string> RecordedMachine::env() const {
  return {{"COUNTERBOOK_DEVICES", folder_.path() / "devices.json"},
          {"COUNTERBOOK_SAMPLER", playing("").front()}};
}

Gpu Gpu::live() {
  static const Json machine = Json::parse(run_counterbook({"devices", "--json"}).out);
  if (machine.at("devices").empty() || machine["devices"][0].at("ready") != true) {
    SKIP("No GPU is ready for profiling: " << machine.dump());
  }
  return {};
}

Gpu Gpu::recorded() {
  Gpu gpu;
  gpu.machine_ = std::make_shared<RecordedMachine>();
  return gpu;
}

std::map<std::string, std::string> Gpu::env_for(const std::string& recording) const {
  if (machine_) return machine_->env();
  const char* save_in = std::getenv("COUNTERBOOK_SAVE_RECORDINGS");
  if (save_in == nullptr || recording.empty()) return {};
  return {{"COUNTERBOOK_RECORD", std::filesystem::path(save_in) / recording}};
}

Outcome Gpu::run_command(const std::string& recording, std::vector<std::string> words,
                         const std::vector<std::string>& command) const {
  for (const std::string& word : machine_ ? playing(recording) : command) words.push_back(word);
  return run_counterbook(words, DataDir().path(), {.env = env_for(recording)});
}

Profile Gpu::run(const std::string& recording, Json request) const {
  const ServerSetup setup{.env = env_for(recording)};
  if (machine_) request["command"] = playing(recording);
  if (!request.contains("timeout_s")) request["timeout_s"] = 60;
  const auto server = std::make_shared<Server>(setup);
  return {server, server->run_job(request)};
}

Profile Gpu::succeed(const std::string& recording, const Json& request) const {
  Profile profile = run(recording, request);
  INFO(profile.job.dump());
  REQUIRE(profile.job["state"] == "succeeded");
  return profile;
}

std::vector<double> numbers(const Json& rows, const std::string& column) {
  std::vector<double> values;
  for (const Json& row : rows) {
    const Json& value = row.at("values").at(column);
    if (!value.is_number()) FAIL(column << " has no number in " << row.dump());
    values.push_back(value);
  }
  return values;
}

Json row_named(const Json& rows, const std::string& short_name) {
  for (const Json& row : rows) {
    if (row.at("short_name") == short_name) return row;
  }
  FAIL("no row is " << short_name << " in " << rows.dump().substr(0, 2000));
  return {};
}

std::vector<std::map<std::string, double>> ncu_values(const std::vector<std::string>& metrics,
                                                      const std::vector<std::string>& command) {
  if (run({"sh", "-c", "command -v ncu"}).status != 0) SKIP("ncu is not on PATH.");
  std::vector<std::string> ncu{"ncu",
                               "--clock-control=none",
                               "--cache-control=none",
                               "--csv",
                               "--print-units=base",
                               "--metrics",
                               fmt::to_string(fmt::join(metrics, ","))};
  ncu.insert(ncu.end(), command.begin(), command.end());
  const Outcome outcome = run(ncu);
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);

  // Each line is a launch's id, what the launch was, then a metric's name, unit and value.
  std::vector<std::map<std::string, double>> launches;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('"') || line.starts_with("\"ID\"")) continue;
    const auto fields = Json::parse('[' + line + ']').get<std::vector<std::string>>();
    std::string value = fields.back();
    std::erase(value, ',');
    const std::size_t launch = std::stoul(fields.front());
    launches.resize(std::max(launches.size(), launch + 1));
    if (value != "n/a") launches[launch][fields.at(fields.size() - 3)] = std::stod(value);
  }
  return launches;
}

}  // namespace counterbook::testing
