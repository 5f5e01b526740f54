#include "analysis/findings.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "analysis/rules.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "results/kernel_names.hpp"
#include "translator/formulas/presets.hpp"

namespace counterbook::analysis {

namespace {

namespace keys = results::keys;
using results::JobResults;
using results::Row;
using translator::Column;

constexpr double least_gain = 0.03;
constexpr double longest_launch_gap_ms = 0.1;

// For one of the row's launches.
Terms terms_of(const std::vector<Column>& columns, const Row& row) {
  Terms terms;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const results::Cell& cell = row.cells[i];
    // It may be mostly a neighbour's.
    if (std::ranges::count(cell.cautions, text_of(results::Caution::shared_samples)) > 0) continue;
    const bool is_count = cell.summary && cell.summary->sum;
    if (const auto value = is_count ? cell.summary->avg : cell.value.number) {
      terms[columns[i].name] = *value;
    }
  }
  return terms;
}

std::string rounded(double value) {
  return value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

Finding finding_of(const Rule& rule, const Terms& terms, const std::string& bound) {
  Finding finding{.rule = rule.name, .gain = rule.amount_for(terms)};
  fmt::dynamic_format_arg_store<fmt::format_context> values;
  values.push_back(fmt::arg("bound", bound));
  for (const auto& [name, value] : terms) {
    values.push_back(fmt::arg(name.c_str(), rounded(value)));
    if (rule.summary.find('{' + name + '}') != std::string::npos) finding.evidence[name] = value;
  }
  for (const Condition& condition : rule.when) {
    for (const auto* side : {&condition.greater, &condition.lesser}) {
      for (const std::string& name : side->metrics()) finding.evidence[name] = terms.at(name);
    }
  }
  finding.evidence.erase("findings");
  finding.summary = fmt::vformat(rule.summary, values);
  finding.advice = fmt::vformat(rule.advice, values);
  return finding;
}

std::vector<Finding> apply_rules(Rule::Kind kind, Terms terms, const std::string& bound = {}) {
  std::vector<Finding> findings;
  for (const Rule& rule : rules()) {
    terms["findings"] = static_cast<double>(findings.size());
    if (rule.kind != kind || !rule.holds(terms)) continue;
    Finding finding = finding_of(rule, terms, bound);
    if (finding.gain.value_or(1) >= least_gain) findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::gain);
  return findings;
}

// `weight` is the share of the kernel's time that the terms stand for.
void judge(KernelFindings& kernel, Terms terms, double weight) {
  const auto bound = std::ranges::find_if(rules(), [&](const Rule& rule) {
    return rule.kind == Rule::Kind::bound && rule.holds(terms);
  });
  if (bound != rules().end()) {
    kernel.bound = bound->name;
    kernel.pct_of_roof = bound->amount_for(terms);
    terms["pct_of_roof"] = kernel.pct_of_roof.value_or(0);
  }
  kernel.findings =
      apply_rules(Rule::Kind::rule, terms, bound != rules().end() ? bound->summary : "");
  for (Finding& finding : kernel.findings) {
    if (finding.gain) *finding.gain *= weight;
  }
}

bool is_gpu_code(const Row& row) {
  const std::string kind = row.keys.get(keys::kind).value_or("kernel");
  return kind == "kernel" || kind == "graph";
}

// The terms of the shapes whose counters were read, in a job that timed all shapes apart from that.
class MeasuredShapes {
 public:
  explicit MeasuredShapes(const JobResults& job) {
    if (!job.has("time")) return;
    for (const Row& row : job.read("shape").rest())
      terms_[key_of(row)] = terms_of(job.heading.columns, row);
  }

  const Terms* find(const Row& row) const {
    const auto found = terms_.find(key_of(row));
    return found != terms_.end() ? &found->second : nullptr;
  }

 private:
  static std::vector<results::KeyValue> key_of(const Row& row) {
    return row.keys.values_of({&keys::symbol, &keys::grid, &keys::block, &keys::dynamic_shared});
  }

  std::map<std::vector<results::KeyValue>, Terms> terms_;
};

// A kernel is judged by the shape that takes most of its time.
std::vector<KernelFindings> judge_kernels(const JobResults& job) {
  struct Costliest {
    Terms terms;
    double cost = -1;
    double of_all_shapes = 0;
  };
  std::vector<KernelFindings> kernels;
  std::vector<Costliest> costliest;
  std::map<std::string, std::size_t> places;
  const MeasuredShapes measured(job);
  const bool is_timed = job.has("time");
  for (const Row& row : job.read(is_timed           ? "time"
                                 : job.has("shape") ? "shape"
                                                    : "kernel")
                            .rest()) {
    if (!is_gpu_code(row)) continue;
    const std::string name = row.keys.get(keys::name).value_or("");
    const std::size_t place = places.try_emplace(name, places.size()).first->second;
    if (place == kernels.size()) {
      kernels.push_back({name, results::short_name(row.keys)});
      costliest.emplace_back();
    }
    const std::int64_t launches = row.keys.get(keys::invocations).value_or(1);
    Terms terms = terms_of(job.heading.columns, row);
    auto cost = static_cast<double>(launches);
    if (terms.contains("duration")) {
      cost = terms["duration"] * (is_timed ? 1 : cost);
      kernels[place].duration = kernels[place].duration.value_or(0) + cost;
    }
    kernels[place].launches += launches;
    costliest[place].of_all_shapes += cost;
    if (cost <= costliest[place].cost) continue;
    if (is_timed) terms = measured.find(row) != nullptr ? *measured.find(row) : Terms();
    kernels[place].range = row.keys.get(keys::range).value_or("");
    costliest[place].terms = std::move(terms);
    costliest[place].cost = cost;
  }

  double total = 0;
  for (const KernelFindings& kernel : kernels) total += kernel.duration.value_or(0);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (kernels[i].duration && total > 0) kernels[i].share = *kernels[i].duration / total;
    const auto& [terms, cost, of_all_shapes] = costliest[i];
    judge(kernels[i], terms, of_all_shapes > 0 ? cost / of_all_shapes : 1);
  }
  std::ranges::stable_sort(kernels, std::greater(), &KernelFindings::duration);
  return kernels;
}

void name_lines(const JobResults& job, std::vector<KernelFindings>& kernels) {
  std::map<std::string, KernelFindings*> by_name;
  for (KernelFindings& kernel : kernels) by_name[kernel.name] = &kernel;
  std::map<const Finding*, double> most;
  std::vector<Column> columns = job.heading.columns;
  for (const std::string& input : job.source.inputs) {
    const std::size_t reason = input.find("_issue_stalled_");
    if (!input.starts_with("smsp__pcsamp_") || reason == input.npos) continue;
    columns.push_back({.name = input.substr(reason + 7), .expression = input});
  }
  results::Reader reader = job.with_columns(columns).read("line");
  while (const auto row = reader.next_row()) {
    const auto kernel = by_name.find(row->keys.get(keys::name).value_or(""));
    if (kernel == by_name.end()) continue;
    const Terms terms = terms_of(columns, *row);
    for (Finding& finding : kernel->second->findings) {
      const Rule& rule = *std::ranges::find(rules(), finding.rule, &Rule::name);
      const double blame = rule.blame_for(terms).value_or(0);
      if (blame <= most[&finding]) continue;
      most[&finding] = blame;
      finding.file = row->keys.get(keys::file).value_or("");
      finding.line = row->keys.get(keys::line);
    }
  }
}

// The values of a whole trace, which rules.txt lists.
Terms program_terms(const JobResults& job) {
  const auto& columns = job.heading.columns;
  const auto duration = std::ranges::find(columns, "duration", &Column::name);
  if (duration == columns.end() || !job.has("launch") ||
      std::ranges::count(job.grouping("launch").keys, &keys::start_ns) == 0) {
    return {};
  }
  Terms terms{{"launches", 0}, {"kernel_ms", 0}, {"copy_ms", 0}, {"gap_ms", 0}};
  std::map<std::int64_t, double> busy_until_of_rank;
  results::Reader reader = job.with_columns({*duration}).read("launch");
  while (const auto row = reader.next_row()) {
    const auto start_ns = row->keys.get(keys::start_ns);
    const auto nanoseconds = row->cells.front().value.number;
    if (!start_ns || !nanoseconds) continue;
    const double start = static_cast<double>(*start_ns) / 1e6;
    const double length = *nanoseconds / 1e6;
    double& busy_until =
        busy_until_of_rank.try_emplace(row->keys.get(keys::rank).value_or(0), start).first->second;
    const double gap = start - busy_until;
    if (gap > 0 && gap < longest_launch_gap_ms) terms["gap_ms"] += gap;
    busy_until = std::max(busy_until, start + length);
    const std::string name = row->keys.get(keys::name).value_or("");
    if (is_gpu_code(*row)) {
      ++terms["launches"];
      terms["kernel_ms"] += length;
    } else if (name.ends_with("HtoD]") || name.ends_with("DtoH]")) {
      terms["copy_ms"] += length;
    }
  }
  return terms;
}

std::vector<std::string> unchecked_rules(const std::vector<Column>& columns) {
  Terms terms{{"findings", 0}};
  for (const Column& column : columns) terms[column.name] = 1;
  if (terms.contains("busiest") || terms.contains("busy_dram")) terms["pct_of_roof"] = 1;
  std::vector<std::string> names;
  for (const Rule& rule : rules()) {
    const auto is_known = [&](const Condition& each) { return each.holds(terms).has_value(); };
    if (rule.kind == Rule::Kind::rule && !std::ranges::all_of(rule.when, is_known)) {
      names.push_back(rule.name);
    }
  }
  return names;
}

}  // namespace

std::string Finding::text() const {
  const std::string name = std::filesystem::path(file).filename();
  const std::string place = line ? fmt::format("The worst line is {}:{}.", name, *line) : "";
  return joined(joined(summary, place), advice);
}

Findings findings_of(const JobResults& job) {
  if (!job.has("kernel") || !job.grouping("kernel").summarises ||
      std::ranges::count(job.grouping("kernel").keys, &keys::symbol) == 0) {
    throw Error(Error::Kind::unmet, "no_kernels",
                fmt::format("A job of mode {} has no rows for launches, so there is nothing to "
                            "explain. Run `counterbook explain -- PROGRAM`.",
                            job.heading.mode));
  }
  const JobResults judged =
      job.with_columns(translator::find_preset("preset:explain")->columns_over(job.source.inputs));
  Findings findings{.kernels = judge_kernels(judged),
                    .unchecked = unchecked_rules(judged.heading.columns)};
  if (job.has("line")) name_lines(judged, findings.kernels);
  // A trace that leaves kernels out would show their time as gaps.
  if (job.has_every_launch)
    findings.program = apply_rules(Rule::Kind::program, program_terms(judged));
  return findings;
}

}  // namespace counterbook::analysis
