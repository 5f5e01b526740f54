#pragma once

#include <memory>
#include <string>
#include "profiler/options.hpp"

namespace re2 {
class RE2;
}

namespace counterbook::profiler {

// "_Z3addPf" gives "add(float*)". Any other name stays as it is.
std::string demangled(const std::string& symbol);

// A job's `kernels` and `ranges`. Matching takes linear time, and is safe on any thread.
class KernelPattern {
 public:
  // These throw Error.
  explicit KernelPattern(const std::string& text, NameBase base = NameBase::demangled,
                         const std::string& of_ranges = {});
  explicit KernelPattern(const JobRequest& request)
      : KernelPattern(request.get(options::kernels), request.get(options::kernel_name_base),
                      request.get(options::ranges)) {}

  bool matches_range(const std::string& name) const;
  bool matches(const std::string& symbol) const;

  // Whether the kernel talks to other ranks, and the pattern does not name its library. Such a
  // kernel hangs when it runs alone or twice.
  bool spares(const std::string& symbol) const;

 private:
  std::shared_ptr<const re2::RE2> expression_;
  std::shared_ptr<const re2::RE2> of_ranges_;
  NameBase base_;
};

}  // namespace counterbook::profiler
