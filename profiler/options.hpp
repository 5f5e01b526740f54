#pragma once

#include <cstdint>

#include "profiler/request.hpp"

namespace counterbook::profiler {

enum class NameBase { demangled, function, mangled };
enum class Replay { automatic, kernel, application, rotate, none };

}  // namespace counterbook::profiler

template <>
constexpr magic_enum::customize::customize_t magic_enum::customize::enum_name(
    counterbook::profiler::Replay value) noexcept {
  if (value == counterbook::profiler::Replay::automatic) return "auto";
  return default_tag;
}

// The options that are not one mode's own.
namespace counterbook::profiler::options {

using Type = Parameter::Type;

inline constexpr double year_s = 366 * 24 * 3600;

inline constexpr Option<Words> command{"command", "Program and arguments", Type::words,
                                       "The program and its arguments. No shell reads them."};
inline constexpr Option<std::string> mode{
    "mode", "Mode", Type::text,
    "What to collect. The default is survey with no metrics, and otherwise kernel, or the mode "
    "that alone has one of them."};
inline constexpr Option<std::string> cwd{"cwd", "Working folder", Type::text,
                                         "The folder that the program starts in."};
inline constexpr Option<Environment> env{"env", "Environment", Type::pairs,
                                         "Variables to add to the program's environment."};
inline constexpr Option<int> device{
    "device", "GPU", Type::integer, "The GPU's index, as the program numbers it. The default is 0.",
    0,        1023};
inline constexpr Option<std::optional<double>> timeout_s{
    "timeout_s", "Time limit (s)", Type::number, "End the program after this long.", 0.001, year_s};

inline std::vector<AnyOption> of_every_mode() { return {command, cwd, env, device, timeout_s}; }

inline constexpr Option<Words> metrics{
    .name = "metrics",
    .label = "Metrics",
    .type = Type::names,
    .help = "Perfworks names, nvprof names, event:NAME or preset:NAME.",
    .short_flag = "-m"};
inline constexpr Option<Expressions> expressions{
    .name = "expressions",
    .label = "Your own formulas",
    .type = Type::pairs,
    .help = "Your own formulas over metric names, each under a label.",
    .flag = "--expr"};

inline std::vector<AnyOption> for_names() { return {metrics, expressions}; }

inline constexpr Option<std::string> kernels{
    "kernels", "Kernels", Type::text,
    "A regular expression, searched for in demangled kernel names."};
inline constexpr Option<NameBase> kernel_name_base{
    "kernel_name_base", "Name that Kernels is for", Type::text,
    "Which name `kernels` is searched in. function has no namespace, template arguments or "
    "parameters."};
inline constexpr Option<std::int64_t> launch_skip{"launch_skip", "Launches to skip", Type::integer,
                                                  "How many matching launches to pass over first.",
                                                  0};
inline constexpr Option<std::optional<std::int64_t>> launch_count{
    "launch_count", "Launches to profile", Type::integer, "How many matching launches to profile.",
    1};
inline constexpr Option<std::optional<std::int64_t>> launches_per_shape{
    "launches_per_shape", "Launches of each shape", Type::integer,
    "Of the launches that are left, profile only this many of each kernel with its grid, block and "
    "shared memory.",
    1};
inline constexpr Option<std::string> ranges{
    "ranges", "NVTX ranges", Type::text,
    "A regular expression: profile only inside NVTX ranges in whose name it is found."};
inline constexpr Option<bool> profile_from_start{
    .name = "profile_from_start",
    .label = "Profile from the start, not from cudaProfilerStart",
    .type = Type::boolean,
    .help = "False waits for cudaProfilerStart. The default is true.",
    .on_by_default = true};

inline std::vector<AnyOption> for_launches() {
  return {kernels,           kernel_name_base, ranges,
          launch_skip,       launch_count,     launches_per_shape,
          profile_from_start};
}

inline constexpr Option<std::optional<std::int64_t>> invocation{
    "invocation", "Invocation", Type::integer,
    "Profile only this launch of each kernel in each process, counted from 1.", 1};

inline constexpr Option<Replay> replay{
    .name = "replay",
    .label = "Replay",
    .help =
        "How to collect several passes. auto repeats each kernel where that is safe, and else "
        "the program. rotate repeats nothing, and takes each pass from another of the program's "
        "own launches.",
    .harmless = "none"};
inline constexpr Option<bool> flush_cache{
    "flush_cache", "Empty the caches before each launch", Type::boolean,
    "Empty the caches before each launch, as Nsight Compute does."};

inline std::vector<AnyOption> for_replay() { return {replay, flush_cache}; }

inline std::vector<AnyOption> all_of(std::initializer_list<std::vector<AnyOption>> lists) {
  std::vector<AnyOption> all;
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace counterbook::profiler::options
