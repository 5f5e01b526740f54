#include "dropin/nvprof/saved_log.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

#include "base/formats/csv.hpp"
#include "base/text.hpp"
#include "dropin/files/printed_table.hpp"
#include "translator/formulas/formulas.hpp"

namespace counterbook::nvprof {

namespace {

using namespace dropin;
namespace keys = results::keys;
using translator::ValueKind;

enum class Table { none, counter_summary, counter_trace, timing_summary, timing_trace };

// nvprof puts at least two spaces between cells, and never two within one.
Cells text_cells(std::string_view line) {
  Cells cells;
  for (line = trimmed(line); !line.empty();) {
    const std::size_t end = std::min(line.find("  "), line.size());
    cells.emplace_back(line.substr(0, end));
    line = trimmed(line.substr(end));
  }
  return cells;
}

// A row of units has blank cells, and each unit ends where its column's name does.
Cells units_under(std::string_view line, std::string_view names_line, const Cells& names) {
  Cells units;
  for (std::size_t end = 0; const std::string& name : names) {
    end = names_line.find(name, end) + name.size();
    const std::string_view before = line.substr(0, end);
    units.emplace_back(end <= line.size() ? before.substr(before.rfind(' ') + 1) : "");
  }
  return units;
}

Table kind_of(const Header& header) {
  if (header.has("Invocations") && header.has("Avg") &&
      (header.has("Metric Name") || header.has("Event Name"))) {
    return Table::counter_summary;
  }
  if (header.has("Calls") && header.has("Time") && header.has("Name")) return Table::timing_summary;
  if (header.has("Start") && header.has("Duration") && header.has("Name"))
    return Table::timing_trace;
  const bool has_launches = header.has("Device") && header.has("Context") && header.has("Kernel");
  return has_launches ? Table::counter_trace : Table::none;
}

// nvprof's sizes are in powers of 1,024.
std::optional<double> scale_of(const std::string& unit) {
  static const std::map<std::string, double> scales{
      {"", 1},           {"%", 1},          {"ns", 1},       {"us", 1e3},
      {"ms", 1e6},       {"s", 1e9},        {"B/s", 1},      {"KB/s", 1 << 10},
      {"MB/s", 1 << 20}, {"GB/s", 1 << 30}, {"TB/s", 0x1p40}};
  const auto found = scales.find(unit);
  return found == scales.end() ? std::nullopt : std::optional(found->second);
}

class LogReader {
 public:
  explicit LogReader(bool decimal_comma) : decimal_comma_(decimal_comma) {}

  void take(std::string_view line, std::size_t number) {
    number_ = number;
    if (take_status(line) || take_header(line) || table_ == Table::none) return;
    const bool is_first = std::exchange(is_after_header_, false);
    static const RE2 group_line(R"re(\s*(Device|Kernel:) "?(.*?)"?)re");
    std::string group;
    std::string name;
    if (header_.separator() == 0 && RE2::FullMatch(line, group_line, &group, &name)) {
      (group == "Device" ? device_ : kernel_) = name;
      return;
    }
    Cells cells =
        header_.separator() != 0 ? csv_cells(line, header_.separator()) : text_cells(line);
    if (is_first && line.find_first_of("0123456789") == line.npos) {
      units_ = header_.separator() != 0 ? cells : units_under(line, header_line_, header_.names());
      return;
    }
    if (header_.has("Type") && cells.size() + 1 == header_.names().size())
      cells.emplace(cells.begin());
    if (cells.size() >= header_.names().size()) {
      take_row(cells);
    } else if (header_.separator() != 0 && cells.size() > 1 &&
               (line.starts_with('"') || std::ranges::count(line, '"') % 2 != 0)) {
      throw BadLine(number, "The row is cut short. Remove it, or save the log again.");
    }
  }

  std::vector<SavedJob> finish() && {
    std::vector<SavedJob> all;
    for (auto& [key, job] : jobs_) {
      if (!job.is_empty()) all.push_back(std::move(job));
    }
    return all;
  }

 private:
  bool take_status(std::string_view line) {
    static const RE2 status(R"re("?==(\d+)== (.*?)"?[,;\t]*)re");
    static const RE2 per_gpu(R"re(Device "+(.*?)"*)re");
    int pid = 0;
    std::string text;
    if (!RE2::FullMatch(line, status, &pid, &text)) return false;
    if (constexpr std::string_view start = "Profiling application: "; text.starts_with(start)) {
      process_ = {pid, text.substr(start.size())};
      ++runs_;
      device_.clear();
    }
    RE2::FullMatch(text, per_gpu, &device_);
    if (text.starts_with("API calls")) type_ = "API calls";
    if (text.starts_with("Profiling result")) type_ = "GPU activities";
    // Tables of NVTX ranges and of OpenACC have the same columns, and repeat the same work.
    if (text.ends_with("result:"))
      is_aside_ = text.find("NVTX") != text.npos || text.starts_with("Open");
    if (!text.starts_with("Warning")) table_ = Table::none;
    return true;
  }

  bool take_header(std::string_view line) {
    if (line.find("Name") == line.npos && line.find("Kernel") == line.npos) return false;
    Header header(text_cells(line));
    for (const char* name : {"Name", "Kernel"}) {
      if (auto as_csv = Header::of_csv(line, {name})) header = *as_csv;
    }
    if (kind_of(header) == Table::none) return false;
    table_ = is_aside_ ? Table::none : kind_of(header);
    header_ = std::move(header);
    header_line_ = line;
    units_.clear();
    is_after_header_ = true;
    return true;
  }

  // None for a cell that says that there is no value.
  std::optional<double> value(const Cells& cells, std::string_view column) const {
    static const RE2 level(R"((?:Idle|Low|Mid|High|Max) \((\d+)\))");
    const std::string& cell = header_.in(cells, column);
    if (double step = 0; RE2::FullMatch(cell, level, &step)) return step;
    if (cell.empty() || cell == "-" || cell.starts_with('<')) return std::nullopt;
    const auto printed = read_number(cell, decimal_comma_);
    const auto scale =
        printed ? scale_of(printed->unit.empty() ? header_.in(units_, column) : printed->unit)
                : std::nullopt;
    if (scale) return printed->number * *scale;
    throw no_value(cell, column);
  }

  BadLine no_value(std::string_view cell, std::string_view column) const {
    return BadLine(number_, fmt::format("{} is no value that nvprof prints under {}.",
                                        quoted_excerpt(cell), quoted_excerpt(column)));
  }

  std::int64_t whole(const Cells& cells, std::string_view column) const {
    return std::llround(std::clamp(value(cells, column).value_or(0), 0.0, 1e18));
  }

  SavedJob& job_for(const Cells& cells) {
    static const RE2 index(R"( \(\d+\)$)");
    const bool is_timing = table_ == Table::timing_summary || table_ == Table::timing_trace;
    const bool summarised = table_ == Table::timing_summary || table_ == Table::counter_summary;
    std::string device = header_.has("Device") ? header_.in(cells, "Device") : device_;
    // A trace is one timeline, whatever its devices.
    const std::tuple key(process_.pid, runs_, table_, table_ == Table::timing_trace ? "" : device);
    SavedJob& job =
        jobs_.try_emplace(key, "nvprof", is_timing ? "trace" : "kernel", summarised).first->second;
    RE2::Replace(&device, index, "");
    if (job.device_name.empty() && device != "-") job.device_name = device;
    if (process_.pid != 0) job.processes = {process_};
    return job;
  }

  static std::size_t counter_column(SavedJob& job, const std::string& name, bool is_event) {
    const std::string listed = is_event ? std::string(translator::event_prefix) + name : name;
    const auto* formula = translator::find_formula(listed);
    if (formula == nullptr) return job.column(listed, "", "", listed);
    return job.column(formula->listed_name(), formula->unit, formula->listed_name(),
                      formula->listed_name());
  }

  static void name_activity(SavedJob::Row& row, std::string name, bool is_call) {
    static const RE2 correlation(R"( \[\d+\]$| \(.* \[\d+\]\)$)");
    RE2::Replace(&name, correlation, "");
    row.is_call = is_call;
    row.keys.set(keys::kind, is_call ? (name.starts_with("cuda") ? "runtime" : "driver")
                             : name.starts_with("[CUDA memcpy") ? "memcpy"
                             : name.starts_with("[CUDA memset") ? "memset"
                                                                : "kernel");
    row.name = std::move(name);
  }

  void take_row(const Cells& cells) {
    const char* const counted = header_.has("Start")     ? "Start"
                                : header_.has("Context") ? "Context"
                                : header_.has("Calls")   ? "Calls"
                                                         : "Invocations";
    if (const std::string& cell = header_.in(cells, counted); !read_number(cell, decimal_comma_)) {
      // Other lines are the program's own output, or a spreadsheet's.
      const bool is_named = !header_.in(cells, header_.has("Name") ? "Name" : "Kernel").empty();
      if ((header_.separator() == 0 || !is_named) && !read_number(cell, !decimal_comma_)) return;
      throw no_value(cell, counted);
    }
    SavedJob& job = job_for(cells);
    if (table_ == Table::counter_summary) take_counter_summary(job, cells);
    if (table_ == Table::counter_trace) take_counted_launch(job, cells);
    if (table_ == Table::timing_summary) take_timing_summary(job, cells);
    if (table_ == Table::timing_trace) take_activity(job, cells);
  }

  std::optional<results::Summary> summary_in(const Cells& cells, std::int64_t count) const {
    const auto least = value(cells, "Min");
    const auto most = value(cells, "Max");
    const auto mean = value(cells, "Avg");
    if (!least || !most || !mean) return std::nullopt;
    return results::Summary{*least, *most, *mean, std::nullopt, count};
  }

  void take_counter_summary(SavedJob& job, const Cells& cells) {
    const bool is_event = header_.has("Event Name");
    const std::string& name = header_.in(cells, is_event ? "Event Name" : "Metric Name");
    const std::size_t column = counter_column(job, name, is_event);
    const std::string& kernel = header_.has("Kernel") ? header_.in(cells, "Kernel") : kernel_;
    const std::int64_t count = whole(cells, "Invocations");
    SavedJob::Row& row = job.row(kernel);
    row.name = kernel;
    row.keys.set(keys::invocations, std::max(count, row.keys.get(keys::invocations).value_or(0)));
    auto summary = summary_in(cells, count);
    if (!summary) return;
    const auto* formula = translator::find_formula(name);
    if (is_event || (formula != nullptr && formula->value_kind() == ValueKind::count)) {
      summary->sum = value(cells, "Total").value_or(summary->avg * static_cast<double>(count));
    }
    row.summaries[column] = *summary;
  }

  void take_counted_launch(SavedJob& job, const Cells& cells) {
    SavedJob::Row& row = job.row(std::to_string(number_));
    row.name = header_.in(cells, "Kernel");
    row.keys.set(keys::context, whole(cells, "Context")).set(keys::stream, whole(cells, "Stream"));
    const Cells& names = header_.names();
    for (auto name = std::ranges::find(names, "Kernel") + 1; name != names.end(); ++name) {
      if (*name == "Correlation_ID") continue;
      const std::size_t column = counter_column(job, *name, false);
      if (const auto number = value(cells, *name)) row.values[column] = *number;
    }
  }

  void take_timing_summary(SavedJob& job, const Cells& cells) {
    if (const std::string& type = header_.in(cells, "Type"); !type.empty()) type_ = type;
    const bool is_call = type_.starts_with("API calls");
    if (!is_call && !type_.starts_with("GPU activities")) return;
    const std::size_t column = job.column("duration", "nanosecond", "duration");
    SavedJob::Row& row = job.row(std::to_string(number_));
    name_activity(row, header_.in(cells, "Name"), is_call);
    row.keys.set(keys::invocations, whole(cells, "Calls"));
    if (auto summary = summary_in(cells, whole(cells, "Calls"))) {
      summary->sum = value(cells, "Time");
      row.summaries[column] = *summary;
    }
  }

  std::optional<results::Dimensions> extents_in(const Cells& cells, const std::string& name) const {
    static const RE2 form(R"(\((\d+) (\d+) (\d+)\))");
    results::Dimensions its{whole(cells, name + " X"), whole(cells, name + " Y"),
                            whole(cells, name + " Z")};
    RE2::FullMatch(header_.in(cells, name + " Size"), form, its.data(), &its[1], &its[2]);
    return its[0] > 0 ? std::optional(its) : std::nullopt;
  }

  void take_activity(SavedJob& job, const Cells& cells) {
    const std::size_t column = job.column("duration", "nanosecond", "duration");
    SavedJob::Row& row = job.row(std::to_string(number_));
    row.start_ns = whole(cells, "Start");
    row.keys.set(keys::start_ns, {});
    name_activity(row, header_.in(cells, "Name"), !value(cells, "Stream"));
    if (const auto duration = value(cells, "Duration")) row.values[column] = *duration;
    if (row.is_call) return;
    row.keys.set(keys::context, whole(cells, "Context")).set(keys::stream, whole(cells, "Stream"));
    row.keys.set(keys::grid, extents_in(cells, "Grid"))
        .set(keys::block, extents_in(cells, "Block"));
  }

  bool decimal_comma_;
  std::size_t number_ = 0;
  profiler::Process process_;
  int runs_ = 0;  // in containers, runs can have the same process id
  std::string device_;
  std::string kernel_;
  std::string type_ = "GPU activities";
  bool is_aside_ = false;
  Table table_ = Table::none;
  Header header_;
  std::string header_line_;
  Cells units_;
  bool is_after_header_ = false;
  std::map<std::tuple<int, int, Table, std::string>, SavedJob> jobs_;
};

}  // namespace

std::vector<SavedJob> read_saved_log(std::string_view text, bool decimal_comma) {
  LogReader reader(decimal_comma);
  for_each_line(text,
                [&](std::string_view line, std::size_t number) { reader.take(line, number); });
  return std::move(reader).finish();
}

}  // namespace counterbook::nvprof
