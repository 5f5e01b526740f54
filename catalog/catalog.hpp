#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/chip.hpp"
#include "catalog/metric.hpp"
#include "catalog/pass_plan.hpp"

namespace counterbook::catalog {

struct BuildStatus {
  bool complete = false;
  int chips_done = 0;
  int chips_total = 0;
};

// Every chip's metrics. Safe to share between threads, and its folder between processes.
// Whatever is not built yet is computed when it is asked for. Everything here throws Error.
// A `chip` argument is a chip's own name, as chip_named() returns it.
//
// On a built catalog, only the calls marked "Loads Perfworks" load NVIDIA's host library (60 ms,
// 100 MB). They remember their answers.
class Catalog {
 public:
  explicit Catalog(const std::filesystem::path& data_dir);  // touches nothing until first used
  ~Catalog();

  // Builds what is missing, on several threads, and returns early once `stop` is requested.
  // `on_progress` is called at the start and after each chip, one call at a time.
  void build(const std::function<void(const BuildStatus&)>& on_progress = {},
             const std::stop_token& stop = {});
  BuildStatus build_status();  // no longer complete once a lookup has met damage

  std::vector<std::string> chip_names();  // oldest architecture first
  Chip chip(const std::string& name);
  // Those whose name, architecture, compute capability or a product fits the text; all for none.
  std::vector<Chip> chips(std::string_view text = {});

  // "H100" or "sm_90" gives "GH100". Throws an Error that says why the text names no chip:
  // unknown_chip and unsupported_chip (not_found), or ambiguous_chip (invalid).
  std::string chip_named(std::string_view text);

  // Both of CUPTI's lists, sorted. The views live as long as the Catalog.
  std::vector<std::string_view> base_names(const std::string& chip);

  // The longest base name that the text starts with, up to a dot or the end, spelt exactly.
  std::optional<NameParts> split(const std::string& chip, std::string_view name);

  // The chips that list the base of this base or full name.
  std::vector<std::string> chips_with(std::string_view name);

  // A base name or a valid full name, spelt exactly. Loads Perfworks for a full name with other
  // than the default suffix.
  std::optional<Metric> find(const std::string& chip, std::string_view name);
  std::optional<MetricDetails> details(const std::string& chip, std::string_view name);

  Scope scope_of(const std::string& chip, std::string_view name);  // of a base or a full name

  // The unit and passes of each full name of a base. Loads Perfworks.
  std::vector<SuffixDetails> suffix_details(const std::string& chip, std::string_view base);

  // Of a valid full name. Loads Perfworks.
  Dimensions dimensions(const std::string& chip, const std::string& full_name);

  MetricPage search(const std::string& chip, const MetricQuery& query);

  // A base name means its default suffix. Loads Perfworks for other suffixes.
  std::vector<RawCounter> raw_counters(const std::string& chip, std::string_view name);

  // Whether this is a valid full name that can be collected from this list. Cheap: it counts no
  // passes, except that a sampled name has to fit in one.
  bool can_collect(const std::string& chip, std::string_view full_name, List list);

  // What CUPTI needs for these full names together; 0 for none. Device-level metrics take a run of
  // their own, whose passes are added. Loads Perfworks.
  int passes(const std::string& chip, const std::vector<std::string>& full_names,
             List list = List::range);

  // 2 where device-level metrics are mixed with others, else 1.
  int runs(const std::string& chip, const std::vector<std::string>& full_names,
           List list = List::range);

  // The full names split into groups that CUPTI confirms to take one pass each. A name that needs
  // more alone gets a group of its own. Loads Perfworks.
  std::vector<std::vector<std::string>> one_pass_groups(const std::string& chip,
                                                        const std::vector<std::string>& full_names,
                                                        List list = List::range);

  // All of the above for one set of full names, and which of them costs most. Loads Perfworks.
  PassPlan plan(const std::string& chip, const std::vector<std::string>& full_names,
                List list = List::range);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace counterbook::catalog
