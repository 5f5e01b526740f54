#pragma once

#include <locale>
#include <map>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "profiler/job.hpp"
#include "results/job_results.hpp"

namespace counterbook::ncu {

struct Section {
  struct Item {
    std::string label;
    std::string column;  // one that the job lacks is printed as n/a
  };

  std::string title;
  std::vector<Item> items;
};

// What ncu's flags say about its output.
struct Layout {
  struct Fact {
    std::string unit;
    std::string text;
  };

  std::vector<Section> sections;  // of the details page
  std::map<std::string, Fact>
      facts;  // of the whole job, which the raw page repeats for each launch
  bool is_raw = false;
  bool is_csv = false;
  bool summarises = false;
  bool shows_ranges = false;
  bool scales = true;
  bool has_decimals = false;      // on whole numbers too
  bool has_rule_columns = false;  // which stay empty
  profiler::NameBase name_base = profiler::NameBase::demangled;
  std::locale locale = std::locale::classic();
};

// Prints a job's values as ncu would. Returns why some are missing or may be off.
std::vector<std::string> write_report(const results::JobResults& results,
                                      const std::vector<profiler::Process>& processes,
                                      const std::string& capability, const Layout& layout,
                                      const Sink& out);

}  // namespace counterbook::ncu
