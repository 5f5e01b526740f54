#include "profiler/kernel_names.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include "base/error.hpp"
#include "results/kernel_names.hpp"

namespace counterbook::profiler {

namespace {

std::shared_ptr<const RE2> compiled(const std::string& text, std::string_view option) {
  auto expression = std::make_shared<RE2>(text, RE2::Quiet);
  if (expression->ok()) return expression;
  throw Error(Error::Kind::invalid, "invalid_pattern",
              fmt::format("`{}` is not a regular expression ({:.200}). To match a character "
                          "such as ( or *, put a backslash before it.",
                          option, expression->error()));
}

}  // namespace

std::string demangled(const std::string& symbol) {
  // Without the prefix, a kernel named "f" would be read as the type float.
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

KernelPattern::KernelPattern(const std::string& text, NameBase base, const std::string& of_ranges)
    : expression_(compiled(text, options::kernels.name)),
      of_ranges_(compiled(of_ranges, options::ranges.name)),
      base_(base) {}

bool KernelPattern::matches_range(const std::string& name) const {
  return RE2::PartialMatch(name, *of_ranges_);
}

bool KernelPattern::matches(const std::string& symbol) const {
  const std::string name = base_ == NameBase::mangled ? symbol : demangled(symbol);
  return RE2::PartialMatch(base_ == NameBase::function ? results::function_name(name) : name,
                           *expression_);
}

bool KernelPattern::spares(const std::string& symbol) const {
  static const RE2 library(R"((?:^|[ :])(nccl|nvshmem))");
  std::string name;
  return RE2::PartialMatch(demangled(symbol), library, &name) &&
         expression_->pattern().find(name) == name.npos;
}

}  // namespace counterbook::profiler
