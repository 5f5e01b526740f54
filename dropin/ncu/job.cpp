#include "dropin/ncu/job.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "profiler/mode.hpp"
#include "profiler/rank.hpp"
#include "results/columns/metric_name.hpp"
#include "translator/names/ncu_names.hpp"
#include "translator/names/outside_names.hpp"

namespace counterbook::ncu {

namespace {

namespace options = profiler::options;
using profiler::NameBase;
using translator::NcuSection;

bool is_off(const std::string& value) { return RE2::FullMatch(value, "off|no|false|0"); }

std::int64_t number_in(const std::string& text, std::string_view flag, std::int64_t least) {
  std::int64_t number = 0;
  if (RE2::FullMatch(text, R"((\d{1,9}))", &number) && number >= least) return number;
  throw invalid_arguments(fmt::format("{} takes one whole number from {} here, not {}.", flag,
                                      least, quoted_excerpt(text)));
}

std::string pattern_for(const std::string& filter) {
  constexpr std::string_view prefix = "regex:";
  return filter.starts_with(prefix) ? filter.substr(prefix.size())
                                    : '^' + RE2::QuoteMeta(filter) + '$';
}

void add_filter(const Arguments& arguments, profiler::JobRequest& request) {
  std::string filter = arguments.value_of("--kernel-name");
  if (arguments.has("--kernel-regex")) filter = "regex:" + arguments.value_of("--kernel-regex");
  if (arguments.has("--kernel-id")) {
    std::string invocation;
    if (!RE2::FullMatch(arguments.value_of("--kernel-id"), "::(.*):([^:]*)", &filter,
                        &invocation)) {
      throw invalid_arguments("--kernel-id takes ::NAME:N here, with no context or stream.");
    }
    if (!invocation.empty())
      request.set(options::invocation, number_in(invocation, "--kernel-id's invocation", 1));
  }
  if (filter.empty()) return;
  const std::string base =
      arguments.value_of("--kernel-name-base") + arguments.value_of("--kernel-regex-base");
  request.set(options::kernels, pattern_for(filter));
  request.set(options::kernel_name_base, enum_named<NameBase>(base).value_or(NameBase::function));
}

// "NAME/" is a pushed range and "NAME" a started one, of any domain here.
std::string pattern_for_ranges(const Arguments& arguments) {
  static const RE2 one_range(R"((?:regex:)?(?:[^@]*@)?([^/,\[\]@\\]+)/?)");
  std::string pattern;
  for (const Option& option : arguments.options) {
    if (!option.is("--nvtx-include")) continue;
    const bool is_regex = option.value.starts_with("regex:");
    std::string name;
    if (!RE2::FullMatch(option.value, one_range, &name) ||
        (!is_regex && (name == "*" || name == "+"))) {
      throw invalid_arguments(
          fmt::format("--nvtx-include takes one range here, as NAME/ or regex:PATTERN/, not {}.",
                      quoted_excerpt(option.value)));
    }
    pattern += (pattern.empty() ? "^(" : "|^(") + (is_regex ? name : RE2::QuoteMeta(name)) + ")$";
  }
  return pattern;
}

std::locale users_locale() try { return std::locale(""); } catch (const std::runtime_error&) {
  return std::locale::classic();  // it is not installed
}

class ValueChooser {
 public:
  ValueChooser(const Arguments& arguments, translator::Translator& translator,
               const std::string& chip)
      : arguments_(arguments), translator_(translator), target_{translator.catalog(), chip} {}

  Values choose(const profiler::Device& device) && {
    std::set<const NcuSection*> sections;
    for (const std::string& name : arguments_.names()) {
      const std::vector<const NcuSection*> its = sections_in(name);
      sections.insert(its.begin(), its.end());
      if (its.empty()) add_metric(name);
    }
    for (const NcuSection* section : sections) add_section(*section);
    if (!named_.empty()) {
      Section own{"Command line profiler metrics"};
      for (const std::string& name : named_) own.items.push_back({name, name});
      values_.sections.insert(values_.sections.begin(), own);
    }
    if (!left_out_.empty())
      values_.warnings.push_back(fmt::format("Only ncu has these: {}.", first_few(left_out_)));
    if (arguments_.value_of("--page") == "raw") add_what_is_free(device);
    return std::move(values_);
  }

 private:
  static std::vector<const NcuSection*> sections_in(const std::string& name) {
    std::string rest;
    if (RE2::FullMatch(name, "set:(.*)", &rest)) return translator::sections_of_set(rest);
    std::vector<const NcuSection*> found;
    if (!RE2::FullMatch(name, "section:(.*)", &rest)) return found;
    const RE2 pattern(pattern_for(rest), RE2::Quiet);
    for (const NcuSection& section : translator::ncu_sections()) {
      if (RE2::PartialMatch(section.identifier, pattern)) found.push_back(&section);
    }
    return found;
  }

  void add_section(const NcuSection& section) {
    if (section.items.empty()) left_out_.push_back(section.identifier);
    Section shown;
    for (const NcuSection::Item& item : section.items) {
      if (const auto column = translator::column_of(target_, item)) {
        const bool by_name = arguments_.value_of("--print-metric-name") == "name";
        shown.items.push_back({by_name ? column->name : item.labels.front(), column->name});
        shown.title = section.titles.front();
        values_.metrics.push_back(column->name);
        add_to_raw_page(column->name);
      } else if (target_.catalog.chips_with(item.metrics.front()).empty() &&
                 !is_of_later_chip(item)) {
        left_out_.push_back(item.labels.front());
      }
    }
    if (!shown.items.empty()) values_.sections.push_back(std::move(shown));
    for (const std::string& name : section.also) {
      for (const auto& column : translator::meaning_of(target_, name).columns)
        add_to_raw_page(column.expression);
    }
  }

  bool is_of_later_chip(const NcuSection::Item& item) const {
    return item.metrics.front() == "launch__preferred_cluster_size" &&
           !target_.chip.starts_with("GB");
  }

  // There, a metric comes with its other roll-ups, which cost no pass.
  void add_to_raw_page(const std::string& name) {
    const results::MetricName parts(name);
    if (arguments_.value_of("--page") != "raw" || parts.rollup.empty()) return;
    for (const char* rollup : {".avg", ".max", ".min", ".sum"}) {
      const std::string other = parts.base + rollup + parts.form;
      const bool is_wanted = rollup == parts.rollup || !arguments_.has("--disable-extra-suffixes");
      if (is_wanted && target_.collects(other)) values_.metrics.push_back(other);
    }
  }

  // ncu takes a base name as all its roll-ups.
  std::vector<std::string> suffixes_for(const std::string& name) const {
    const auto parts = target_.catalog.split(target_.chip, name);
    if (!parts || parts->base != name) return {""};
    const std::string usual(catalog::default_suffix(parts->type));
    if (arguments_.has("--disable-extra-suffixes")) return {usual};
    if (parts->type == catalog::MetricType::ratio) return {".max_rate", ".pct", ".ratio"};
    const std::string form = usual.substr(4);
    return {".avg" + form, ".max" + form, ".min" + form, ".sum" + form};
  }

  void add_metric(const std::string& name) {
    const translator::Resolution found = translator_.resolve(target_.chip, {name}).front();
    const bool is_renamed = found.modes.empty() && found.fixed != name;
    if (is_renamed) {
      values_.warnings.push_back(fmt::format("{} calls {} {}.", target_.chip, name, found.fixed));
    } else if (found.modes.empty() && found.status != translator::Resolved::unknown) {
      values_.warnings.push_back(fmt::format("{} is n/a. {}", name, found.reason));
      named_.insert(name);
      return;
    }
    for (const std::string& suffix : suffixes_for(is_renamed ? found.fixed : name)) {
      if (is_renamed) {
        values_.renamed.push_back({name + suffix, found.fixed + suffix});
        named_.insert(name + suffix);
        continue;
      }
      values_.metrics.push_back(name + suffix);
      for (const auto& column :
           translator_.columns(target_.chip, {name + suffix}, {}, profiler::kernel_mode().traits)) {
        named_.insert(column.name);
        if (column.name == column.expression) add_to_raw_page(column.name);
      }
    }
  }

  // ncu's raw page has these whatever was asked for.
  void add_what_is_free(const profiler::Device& device) {
    for (const translator::OutsideName& each : translator::outside_names()) {
      const bool is_known = each.name.starts_with("launch__") ||
                            each.name.find("__maximum_warps_") != std::string::npos ||
                            device.attributes.contains(each.name);
      if (is_known && each.is_given_in(target_.mode)) values_.metrics.push_back(each.name);
    }
    std::vector<std::string> counters = translator::counters_in(translator_.columns(
        target_.chip, values_.metrics, values_.renamed, profiler::kernel_mode().traits));
    const int passes = std::max(1, target_.catalog.passes(target_.chip, counters));
    counters.emplace_back("gpu__time_duration.sum");
    if (target_.catalog.passes(target_.chip, counters) == passes)
      values_.metrics.push_back(counters.back());
  }

  const Arguments& arguments_;
  translator::Translator& translator_;
  translator::Target target_;
  Values values_;
  std::set<std::string> named_;
  std::vector<std::string> left_out_;
};

}  // namespace

profiler::JobRequest request_for(const Arguments& arguments) {
  profiler::JobRequest request;
  request.set(options::mode, std::string(profiler::kernel_mode().name()));
  const auto number = [&](std::string_view flag, std::int64_t least) {
    return number_in(arguments.value_of(flag), flag, least);
  };
  if (arguments.has("--launch-count"))
    request.set(options::launch_count, number("--launch-count", 1));
  if (arguments.has("--launch-skip")) request.set(options::launch_skip, number("--launch-skip", 0));
  if (arguments.has("--devices"))
    request.set(options::device, static_cast<int>(number("--devices", 0)));
  // A rank's passes would rotate, and leave no row for a launch.
  if (profiler::rank_in_environment()) request.set(options::replay, profiler::Replay::none);
  if (const auto replay = enum_named<profiler::Replay>(arguments.value_of("--replay-mode")))
    request.set(options::replay, *replay);
  request.set(options::profile_from_start, !is_off(arguments.value_of("--profile-from-start")));
  request.set(options::flush_cache, arguments.value_of("--cache-control") != "none");
  add_filter(arguments, request);
  if (arguments.has("--nvtx-include")) request.set(options::ranges, pattern_for_ranges(arguments));
  return request;
}

Layout layout_for(const Arguments& arguments) {
  Layout layout{.is_raw = arguments.value_of("--page") == "raw",
                .is_csv = arguments.has("--csv"),
                .summarises = arguments.value_of("--print-summary") == "per-kernel",
                .shows_ranges = arguments.has("--nvtx"),
                .has_decimals = arguments.has("--print-fp"),
                .name_base = enum_named<NameBase>(arguments.value_of("--print-kernel-base"))
                                 .value_or(NameBase::demangled),
                .locale = users_locale()};
  layout.scales = arguments.has("--print-units") ? arguments.value_of("--print-units") == "auto"
                                                 : !layout.is_csv;
  const bool has_sections =
      arguments.has("--set") || arguments.has("--section") || !arguments.has("--metrics");
  layout.has_rule_columns = has_sections && !layout.is_raw && !layout.summarises &&
                            !is_off(arguments.value_of("--apply-rules"));
  return layout;
}

Values values_for(const Arguments& arguments, translator::Translator& translator,
                  const profiler::Device& device) {
  return ValueChooser(arguments, translator, device.chip).choose(device);
}

}  // namespace counterbook::ncu
