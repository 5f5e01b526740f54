#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "profiler/kernel_names.hpp"
#include "profiler/mode.hpp"

namespace counterbook::profiler {

namespace {

void require(bool condition, const std::string& detail) {
  if (!condition) throw Error(Error::Kind::invalid, "invalid_request", detail);
}

bool has_nul(const std::string& text) { return text.find('\0') != std::string::npos; }

void check_program(const JobRequest& request, const Mode& mode) {
  const Words command = request.get(options::command);
  const std::string cwd = request.get(options::cwd);
  require(command.empty() ? !mode.needs_command : !command.front().empty(),
          "A job needs a `command`: the program, then its arguments.");
  require(std::ranges::none_of(command, has_nul) && !has_nul(cwd),
          "`command` and `cwd` cannot hold a NUL character.");
  for (const auto& [name, value] : request.get(options::env)) {
    require(!name.empty() && !has_nul(name + value),
            "A variable in `env` needs a name, and cannot hold a NUL character.");
    if (name.find('=') == std::string::npos) continue;
    throw invalid_arguments(
        fmt::format("A name in `env` cannot hold `=`, as {} does.", quoted_excerpt(name)));
  }
  std::error_code unreadable;
  require(cwd.empty() || std::filesystem::is_directory(cwd, unreadable),
          fmt::format("`cwd` is {:.200?}, which is not a folder on this machine.", cwd));
}

// An option that would change nothing is refused, because its user expects other numbers.
void check_options(const JobRequest& request, const Mode& mode) {
  for (const AnyOption& option : all_options()) {
    const std::string& name = option.parameter.name;
    const Json value = request.value_of(option);
    if (value == option.fallback || value == option.harmless || mode.takes(name)) continue;
    std::vector<std::string_view> others;
    for (const Mode& other : all_modes()) {
      if (other.takes(name)) others.push_back(other.name());
    }
    require(false,
            fmt::format("Mode {} does not take `{}`, which is for the mode{} {}.", mode.name(),
                        name, others.size() > 1 ? "s" : "", fmt::join(others, ", ")));
  }
  require(!mode.needs_names || request.has_any(options::for_names()),
          "A job needs `metrics` or `expressions`. For times alone, use the mode trace.");
}

}  // namespace

void check_request(const JobRequest& request) {
  const Mode& mode = mode_of(request);
  check_program(request, mode);
  if (mode.check != nullptr) mode.check(request);
  check_options(request, mode);
  [[maybe_unused]] const KernelPattern pattern(request);
}

}  // namespace counterbook::profiler
