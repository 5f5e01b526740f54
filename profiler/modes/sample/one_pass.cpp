#include "profiler/modes/sample/one_pass.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "catalog/catalog.hpp"

namespace counterbook::profiler {

Collection one_sampled_pass(const std::string& chip, const std::vector<std::string>& metrics,
                            catalog::Catalog& catalog) {
  if (metrics.empty()) {
    throw Error(Error::Kind::invalid, "invalid_request", "The job needs a metric to sample.");
  }
  if (catalog.passes(chip, metrics, catalog::List::sample) == 1) {
    const auto is_device_level = [&](const std::string& name) {
      return catalog.scope_of(chip, name) == catalog::Scope::device;
    };
    return {metrics, std::ranges::any_of(metrics, is_device_level), 1};
  }
  auto groups = catalog.one_pass_groups(chip, metrics, catalog::List::sample);
  std::ranges::stable_sort(groups, std::greater(), &std::vector<std::string>::size);
  std::vector<std::string> lists;
  lists.reserve(groups.size());
  for (const auto& group : groups) lists.push_back(fmt::to_string(fmt::join(group, ",")));
  throw Error(Error::Kind::unmet, "cannot_sample",
              fmt::format("These metrics cannot be sampled together on {}: they do not fit in one "
                          "pass, and sampling has no replay. Each of these sets can be, the "
                          "nearest first:\n{}",
                          chip, fmt::join(lists, "\n")),
              lists);
}

}  // namespace counterbook::profiler
