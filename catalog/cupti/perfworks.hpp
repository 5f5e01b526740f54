#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "catalog/cupti/host.hpp"
#include "catalog/metric.hpp"

struct NVPW_MetricsEvaluator;

namespace counterbook::catalog {

void check_perfworks(int status, const char* call);

// The NVPW metrics evaluator, for what the Profiler Host API does not tell. NVPW is deprecated, so
// all use of it stays in this class's file and behind undeclared.hpp. One thread at a time.
//
//   Perfworks perfworks("GH100", List::range);
//   perfworks.raw_counters("dram__bytes.sum");
class Perfworks {
 public:
  Perfworks(const std::string& chip, List list);
  Perfworks(const Perfworks&) = delete;
  Perfworks& operator=(const Perfworks&) = delete;

  // Sorted ids. CUPTI does not collect the optional ones.
  std::vector<std::string> raw_counters(const std::string& full_name, bool with_optional = true);
  Dimensions dimensions(const std::string& full_name);
  std::vector<std::string> parts(const std::string& throughput_base);  // base names

 private:
  std::vector<std::uint8_t> scratch_;
  NVPW_MetricsEvaluator* evaluator_ = nullptr;
  std::shared_ptr<void> owner_;  // destroys the evaluator
};

}  // namespace counterbook::catalog
