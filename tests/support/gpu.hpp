#pragma once

#include <catch2/catch_test_macros.hpp>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/server.hpp"

namespace counterbook::testing {

// One of tests/gpu/programs, built.
std::string program(const std::string& name);

// The command that plays tests/recordings/NAME.zst. `fault` is one of play_recording's.
std::vector<std::string> playing(const std::string& name, const std::string& fault = {});

// A machine with the H100 of the recordings. Each object's GPU is another, so tests do not queue
// behind each other.
class RecordedMachine {
 public:
  RecordedMachine();  // skips the test where CUPTI is too old to read the recordings
  std::map<std::string, std::string> env() const;

 private:
  ScratchDir folder_;
};

// A finished job, with the server that ran it.
struct Profile {
  std::shared_ptr<Server> server;
  Json job;

  Json results(const std::string& query = "limit=10000") const {
    return server->results(job, query);
  }
  Json rows(const std::string& query = "limit=10000") const { return results(query).at("rows"); }
};

// Where a test's jobs run: on this machine's GPU, or on what an H100 said when it ran them.
// With $COUNTERBOOK_SAVE_RECORDINGS set to a folder, live jobs leave their recordings there.
class Gpu {
 public:
  static Gpu live();  // skips the test where no GPU is ready
  static Gpu recorded();

  bool is_live() const { return !machine_; }

  // Runs the request over HTTP. A recorded job plays `recording` in place of its command.
  Profile run(const std::string& recording, Json request) const;
  Profile succeed(const std::string& recording, const Json& request) const;  // or the test fails

  // The same through a command: `counterbook WORDS PROGRAM`.
  Outcome run_command(const std::string& recording, std::vector<std::string> words,
                      const std::vector<std::string>& command) const;

 private:
  std::map<std::string, std::string> env_for(const std::string& recording) const;

  std::shared_ptr<RecordedMachine> machine_;
};

// A column of these rows, which must all have a number there.
std::vector<double> numbers(const Json& rows, const std::string& column);

// The first of these rows or kernels that has this short name.
Json row_named(const Json& rows, const std::string& short_name);

// What Nsight Compute measures for each launch, with the clocks and caches left alone.
// Skips the test where there is no ncu.
std::vector<std::map<std::string, double>> ncu_values(const std::vector<std::string>& metrics,
                                                      const std::vector<std::string>& command);

}  // namespace counterbook::testing

// Two tests with one body, which has a `gpu`: one live, and one that needs no GPU.
#define GPU_TEST(title) GPU_TEST_WITH(title, INTERNAL_CATCH_UNIQUE_NAME(gpu_test_body))
#define GPU_TEST_WITH(title, body)                                                              \
  static void body(const counterbook::testing::Gpu& gpu);                                       \
  TEST_CASE(title " (live)", "[live]") { body(counterbook::testing::Gpu::live()); }             \
  TEST_CASE(title " (recorded)", "[recorded]") { body(counterbook::testing::Gpu::recorded()); } \
  static void body(const counterbook::testing::Gpu& gpu)
