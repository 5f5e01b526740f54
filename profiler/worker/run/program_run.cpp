#include "profiler/worker/run/program_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "base/text.hpp"
#include "profiler/jobs/group.hpp"
#include "profiler/tools.hpp"
#include "profiler/worker/rows/launch_values.hpp"

namespace counterbook::profiler {

namespace {

using namespace std::chrono_literals;

constexpr auto time_to_hand_over = 2s;
constexpr auto time_to_exit = 3s;
constexpr auto time_for_stragglers = 2s;
constexpr auto time_to_attach = 30s;
constexpr std::size_t most_listed_processes = 256;
constexpr int most_ranks = 10'000'000;

wire::Settings settings_for(const WorkOrder& order, const JobContext& job, Recorder& recorder) {
  const int run = job.status.progress.run;
  wire::Settings settings{.run = run,
                          .mode = job.plan.mode,
                          .device_uuid = job.plan.device.uuid,
                          .chip = job.plan.device.chip,
                          .cupti_path = job.plan.cupti_path,
                          .shared_state_path = job.scratch_dir / fmt::format("shared-{}", run),
                          .replay = job.plan.replay,
                          .sees_ranges = !job.request.get(options::ranges).empty(),
                          .is_attached = order.streams == Streams::attached,
                          .request = job.request};
  settings.wants_launch_facts = std::ranges::any_of(job.plan.inputs, needs_launch_facts);
  recorder.begin_run(settings);
  return settings;
}

Problem senseless_stream() {
  return {"stream_damaged", "The data from the program makes no sense.", fix_for_damage};
}

Problem replay_among_ranks() {
  return {"replay_among_ranks",
          "The metrics take several passes, and the program's processes are ranks. Replaying one "
          "rank's kernel can undo what another has sent it, so the program was ended.",
          "Use replay 'rotate', or let the launcher start counterbook. If the ranks do not write "
          "each other's GPU memory, ask for replay 'kernel'."};
}

// A launcher may return before the processes that it started.
void await_stragglers(ProgramRun& run, Program& program) {
  auto last_used = ProgramRun::Clock::now();
  run.serve_until([&] {
    if (run.is_cuda_in_use()) last_used = ProgramRun::Clock::now();
    return run.must_stop() || program.processes().empty() ||
           ProgramRun::Clock::now() > last_used + time_for_stragglers;
  });
  if (!run.must_stop() && !program.processes().empty()) {
    run.job().warn("The program left processes behind that were not using CUDA. They were ended.");
  }
}

// The program is not ours, so a job that must stop only leaves it.
void serve_attached(ProgramRun& run) {
  const Environment env = run.inject_agent();
  fmt::println("{}", to_text(Json{{"agent", env.at("CUDA_INJECTION64_PATH")},
                                  {"address", run.address()},
                                  {"passes", run.job().plan.passes()}}));
  std::fflush(stdout);
  run.serve_until([&] { return run.must_stop() || run.has_agent(); }, time_to_attach);
  run.serve_until([&] { return run.must_stop() || !run.is_cuda_in_use(); });
  run.await_hand_over();
}

}  // namespace

void run_with_agent(ProgramRun& run) {
  if (run.settings().is_attached) {
    serve_attached(run);
    return;
  }
  Program program = run.start(run.inject_agent());
  run.note_start(program);
  run.serve_until([&] { return run.must_stop() || program.exit(); });
  await_stragglers(run, program);
  run.end(program);
  run.note_exit(program);
}

ProgramRun::ProgramRun(const WorkOrder& order, JobTracker& tracker, JobContext& job,
                       Recorder& recorder)
    : order_(order),
      tracker_(tracker),
      job_(job),
      recorder_(recorder),
      settings_(settings_for(order, job, recorder)),
      shared_(settings_.shared_state_path),
      hub_(settings_),
      recording_(settings_.run) {
  if (order.rank)
    settings_.turns_path = order.data_dir / "running" / ("turns-" + settings_.device_uuid);
  // The unused ranges of an image do not compress.
  if (recording_.is_on()) settings_.most_ranges = 4;
}

LaunchCounts ProgramRun::finish() {
  hub_.hang_up();
  serve_until([&] { return hub_.is_idle(); });
  warn_of_missing_ranks();
  return {shared_->launches, shared_->on_device, shared_->enabled, shared_->matched};
}

void ProgramRun::warn_of_missing_ranks() {
  const std::string way =
      "To measure every rank, let the launcher start counterbook: LAUNCHER counterbook profile ...";
  const auto missing = missing_ranks({ranks_reached_.begin(), ranks_reached_.end()}, ranks_);
  if (!missing.empty()) {
    job_.warn_of_missing(
        fmt::format("Of {} ranks, these ran on another host or did not use CUDA: {}. {}", ranks_,
                    as_ranges(missing), way));
  } else if (ranks_ > 0 && shared_->on_device < shared_->launches) {
    job_.warn_of_missing("Some ranks used other GPUs than this job's. " + way);
  }
}

void ProgramRun::hold_agents_until(std::function<bool()> is_ready) {
  is_ready_ = std::move(is_ready);
  shared_->is_held = is_ready_ != nullptr;
}

Environment ProgramRun::inject_agent() {
  is_injected_ = true;
  const std::string agent = helper_path("libcounterbook-agent.so");
  Environment env{{"CUDA_INJECTION64_PATH", agent}, {wire::address_variable, address()}};
  if (settings_.sees_ranges) env["NVTX_INJECTION64_PATH"] = agent;
  return env;
}

// What a program prints is shown once, however often it is replayed.
Program ProgramRun::start(Environment env) {
  env[job_variable] = job_mark(order_.data_dir, order_.job);
  if (settings_.run > 1) {
    return {job_.request, env, Streams::kept, order_.streams.has_value(), repeated_outputs_};
  }
  return {job_.request, env, order_.streams.value_or(Streams::kept), order_.streams.has_value(),
          tracker_.outputs};
}

void ProgramRun::note_start(const Program& program) {
  if (!job_.status.pid) job_.status.pid = program.pid();
  tracker_.save_soon();
}

void ProgramRun::note_exit(Program& program) {
  if (const auto exit = program.exit(); exit && job_.status.exit_code.value_or(0) == 0) {
    job_.status.exit_code = exit->code;
    job_.status.signal = exit->signal;
    if (const std::string text = repeated_outputs_[1].text(); exit->code != 0 && !text.empty()) {
      job_.warn(fmt::format("Run {} of the program ended with: {}", settings_.run,
                            text.substr(text.size() - std::min<std::size_t>(text.size(), 1000))));
    }
  }
}

void ProgramRun::await_hand_over() {
  ask_agents_to_stop();
  serve_until([&] { return collecting_ == 0; }, time_to_hand_over);
}

void ProgramRun::end(Program& program) {
  const auto is_over = [&] { return program.exit() && program.processes().empty(); };
  if (is_over()) return;
  await_hand_over();
  program.signal_all(SIGTERM);
  program.signal_all(SIGCONT);
  serve_until(is_over, time_to_exit);
  program.signal_all(SIGKILL);
  serve_until(is_over, time_to_exit);
}

void ProgramRun::serve_until(const std::function<bool()>& is_done,
                             std::optional<Clock::duration> limit) {
  const auto deadline = limit ? Clock::now() + *limit : Clock::time_point::max();
  while (!is_done() && Clock::now() < deadline) {
    const auto pause_at = Clock::now() + 10ms;
    while (auto event = hub_.next(5ms)) {
      guarded([&] { take(*event); });
      if (Clock::now() > pause_at) break;
    }
    if (is_ready_ && is_ready_()) hold_agents_until(nullptr);
    // Ending the program ends its kernel too, which must not withdraw the warning.
    if (!shared_->stop_requested) hang_watch_.check(shared_->awaited);
    guarded([&] { tracker_.save_now_and_then(); });
  }
}

// After a failure of ours nothing more can be trusted, so the rest is only drained.
void ProgramRun::guarded(const std::function<void()>& work) {
  try {
    work();
    return;
  } catch (const Json::exception&) {
    job_.fail(senseless_stream());
  } catch (const std::out_of_range&) {
    job_.fail(senseless_stream());
  } catch (const std::exception& error) {
    job_.fail(problem_of(error));
  }
  is_draining_ = true;
  tracker_.stop_for_failure();
}

void ProgramRun::take(const AgentHub::Event& event) {
  Agent& agent = *event.agent;
  if (event.frame && is_draining_) agent.channel.shut_down();
  if (!event.frame) {
    take_end(agent, event.problem);
  } else if (!is_draining_) {
    take_frame(agent, *event.frame);
  }
}

void ProgramRun::take_frame(Agent& agent, const wire::Frame& frame) {
  if (frame.is<wire::Hello>() != (agent.number == 0)) throw ProblemError(senseless_stream());
  if (frame.is<wire::Hello>()) {
    welcome(agent, frame.as<wire::Hello>());
  } else if (frame.is<wire::Kernel>()) {
    const auto kernel = frame.as<wire::Kernel>();
    agent.kernels[kernel.id] = kernel;
    hang_watch_.add_kernel(agent.hello.pid, kernel);
    if (hub_.spares(kernel.symbol)) {
      job_.warn(
          "Kernels that talk to other ranks are left out, with any graph that holds one and cannot "
          "run node by node, because measuring can hang them. The modes survey and range measure "
          "them, and so does `kernels` if it names their library, as nccl.");
    }
  } else if (frame.is<wire::Warning>()) {
    job_.warn_of_missing(frame.as<wire::Warning>().text);
  } else if (frame.is<wire::Failure>()) {
    job_.fail(frame.as<wire::Failure>().problem);
    tracker_.save_soon();
  } else if (frame.is<wire::Goodbye>() && !std::exchange(agent.said_goodbye, true)) {
    --collecting_;
  }
  recording_.add(agent.number, frame);
  recorder_.on_frame(agent, frame);
}

void ProgramRun::welcome(Agent& agent, const wire::Hello& hello) {
  const auto own = rank_in_environment();
  const bool is_rank = is_injected_ && hello.ranks > 0 && !(own && own->launch == hello.launch);
  if (is_rank && settings_.replay == "kernel" &&
      job_.request.get(options::replay) == Replay::automatic) {
    throw ProblemError(replay_among_ranks());
  }
  agent.number = ++agents_;
  agent.hello = hello;
  agent.answer(settings_);
  ++collecting_;
  if (is_injected_) in_program_.insert(agent.number);
  if (settings_.run > 1 || !is_injected_) return;
  std::optional<int> rank;
  if (is_rank) {
    if (hello.ranks > most_ranks) throw ProblemError(senseless_stream());
    ranks_ = std::max(ranks_, hello.ranks);
    ranks_reached_.insert(rank.emplace(hello.rank));
  }
  if (job_.status.processes.size() >= most_listed_processes) return;
  job_.status.processes.push_back({hello.pid, hello.command.substr(0, 4096), rank});
  tracker_.save_soon();
}

void ProgramRun::take_end(Agent& agent, const std::optional<Problem>& problem) {
  // A process that dies as it hands over cuts its stream off, and its rows say so.
  if (problem && problem->code != "stream_cut_off") {
    job_.fail(problem->code == "internal_error" ? senseless_stream() : *problem);
  }
  if (agent.number == 0) return;
  if (!agent.said_goodbye) --collecting_;
  in_program_.erase(agent.number);
  hang_watch_.remove_process(agent.hello.pid);
  recorder_.on_gone(agent);
}

}  // namespace counterbook::profiler
