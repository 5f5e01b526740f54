#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "results/keys.hpp"

namespace counterbook::results {

// A kernel's name as people say it: with no return type, namespaces or parameters, and of long
// template arguments only the one that tells what the kernel does.
std::string short_name(std::string_view demangled);

// That of a kernel's row, and of any other row its name.
std::string short_name(const Keys& keys);

// The same, for many rows of few names.
class ShortNames {
 public:
  const std::string& of(const Keys& keys) {
    const auto [known, is_new] = known_.try_emplace(keys.get(keys::name).value_or(""));
    if (is_new) known->second = short_name(keys);
    return known->second;
  }

 private:
  std::unordered_map<std::string, std::string> known_;
};

// Its name and its symbol, because kernels of several files can have one name.
using KernelId = std::pair<std::string, std::string>;

inline KernelId kernel_id(const Keys& row) {
  return {row.get(keys::name).value_or(""), row.get(keys::symbol).value_or("")};
}

// Equal for one kernel however a compiler, nvprof or Nsight Compute spelt it.
std::string spelt_alike(std::string_view demangled);

// With its template arguments, and with no namespace or return type.
std::string without_parameters(std::string_view demangled);

// The name alone, with no namespace, template arguments or parameters.
std::string function_name(std::string_view demangled);

}  // namespace counterbook::results
