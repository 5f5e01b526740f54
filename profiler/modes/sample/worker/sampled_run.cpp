#include "profiler/modes/sample/worker/sampled_run.hpp"

#include "base/process/caught_signals.hpp"
#include "base/process/environment.hpp"
#include "profiler/modes/sample/options.hpp"
#include "profiler/modes/sample/worker/sample_recorder.hpp"
#include "profiler/modes/sample/worker/sampler.hpp"
#include "profiler/tools.hpp"
#include "profiler/worker/worker_part.hpp"

namespace counterbook::profiler {

namespace {

using namespace std::chrono_literals;

constexpr auto time_for_last_samples = 10s;

// $COUNTERBOOK_SAMPLER names another program to run as the sampler, such as one that plays a
// recording.
Words sampler_command(const std::string& mode) {
  const std::string chosen = variable("COUNTERBOOK_SAMPLER");
  return chosen.empty() ? Words{worker_path(), "helper", mode} : Words{chosen};
}

// The process that samples the GPU for a job. It joins the job as an agent does, so the program has
// nothing injected, and there need be no program.
class SamplerProcess {
 public:
  SamplerProcess(const std::string& address, const JobContext& job) {
    Environment env = choice_of_gpus(job.request.get(options::env));
    env[wire::address_variable] = address;
    const Descriptor null = open_null();
    pid_ = spawn({.command = sampler_command(job.plan.mode),
                  .env = std::move(env),
                  .streams = {null.get(), null.get(), null.get()},
                  .own_group = true,  // out of the reach of Ctrl-C
                  .dies_with_this_thread = true});
    own_helpers().insert(pid_);
  }
  SamplerProcess(const SamplerProcess&) = delete;
  SamplerProcess& operator=(const SamplerProcess&) = delete;

  ~SamplerProcess() {
    if (!has_ended_) kill_and_wait(pid_);
    own_helpers().erase(pid_);
  }

  bool has_ended() { return has_ended_ = has_ended_ || exit_of(pid_).has_value(); }

 private:
  pid_t pid_ = 0;
  bool has_ended_ = false;
};

bool is_broken_off(const ProgramRun& run) {
  return run.must_stop() || CaughtSignals::has_arrived(SIGINT);
}

// The sampler is the only agent.
void run_sampled(ProgramRun& run) {
  const JobContext& job = run.job();
  beside_sampler(run, [&](const auto& has_sampler_ended) {
    const auto has_ended = [&] { return has_sampler_ended() && run.is_idle(); };
    run.serve_until([&] { return has_ended() || is_broken_off(run) || job.status.cupti_version; });
    if (has_ended() || is_broken_off(run)) return;
    if (job.request.get(options::command).empty()) {
      run.serve_until([&] { return has_ended() || is_broken_off(run); });
      return;
    }
    Program program = run.start({});
    run.note_start(program);
    // A sampler that fails leaves the program to its own end, if it is to have one.
    const bool has_duration = job.request.get(options::duration_s).has_value();
    const auto must_end = [&] { return run.must_stop() || (has_ended() && has_duration); };
    run.serve_until([&] { return must_end() || program.exit(); });
    const bool has_run_out = !program.exit() && !run.must_stop();
    while (!must_end() && !program.processes().empty()) run.serve_until(must_end, 50ms);
    run.end(program);
    if (!has_run_out) run.note_exit(program);
  });
}

void sample_images() {
  sample_for_job([](agent::JobLink& link, const wire::Samples& message, auto image) {
    if (!message.samples.empty() || message.lost_ns > 0) link.channel.send(message, image);
  });
}

std::optional<Problem> why_no_sample(const JobContext&, const LaunchCounts&) {
  return nothing_measured("sampling ended before its first sample",
                          "Sample for longer, or lower `interval_ms`.");
}

}  // namespace

void beside_sampler(ProgramRun& run,
                    const std::function<void(const std::function<bool()>& has_ended)>& work) {
  SamplerProcess sampler(run.address(), run.job());
  const auto has_ended = [&] { return sampler.has_ended() && run.is_idle(); };
  run.serve_until([&] { return has_ended() || is_broken_off(run) || run.has_agent(); });
  if (!has_ended() && !is_broken_off(run)) work([&] { return sampler.has_ended(); });
  run.hold_agents_until(nullptr);
  run.ask_agents_to_stop();
  run.serve_until(has_ended, time_for_last_samples);
}

WorkerPart sample_worker() {
  return {.make_recorder = record_samples,
          .run = run_sampled,
          .helper = sample_images,
          .why_no_row = why_no_sample,
          .advice_on_time = "To end sampling without an error, set `duration_s`."};
}

}  // namespace counterbook::profiler
