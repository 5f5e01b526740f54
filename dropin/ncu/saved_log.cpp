#include "dropin/ncu/saved_log.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <cmath>

#include "base/formats/csv.hpp"
#include "base/text.hpp"
#include "dropin/files/printed_table.hpp"
#include "dropin/ncu/units.hpp"
#include "results/columns/input_rule.hpp"
#include "translator/names/ncu_sections.hpp"
#include "translator/names/outside_names.hpp"

namespace counterbook::ncu {

namespace {

using namespace dropin;
namespace keys = results::keys;

// What ncu says of a launch, or with --print-summary of a shape's launches.
struct Launch {
  std::string identity;
  profiler::Process process;
  std::string kernel;
  std::string grid;
  std::string block;
  std::string context;
  std::string stream;
  std::string device;
  std::string capability;
  std::string invocations;
};

// One value, or a summary's least, most and mean.
struct Reading {
  std::string section;
  std::string label;
  std::string unit;
  Cells values;
  std::size_t line = 0;
};

std::string metric_for(const Reading& reading) {
  const auto* section = translator::find_section(reading.section);
  const auto* item = section != nullptr ? section->item_labelled(reading.label) : nullptr;
  // Older releases printed these two over the active cycles, under the same labels.
  const bool has_changed = reading.label == "SM Busy" || reading.label == "Issue Slots Busy";
  return item != nullptr && !has_changed ? item->metrics.front() : reading.label;
}

// Whether the name tells how its values add up.
bool is_understood(const std::string& name) {
  static const RE2 of_perfworks(
      R"([A-Za-z]\w*(\.\w+)*?__\w+\.(sum|avg|min|max|pct|ratio)(\.\w+)*|(launch|device)__\w+)");
  if (RE2::FullMatch(name, of_perfworks)) return true;
  const auto* outside = translator::find_outside_name(name);
  return outside != nullptr && outside->name == name &&
         outside->expression.find('/') == name.npos &&
         outside->given_by == &translator::ModeTraits::counts_instructions;
}

std::optional<results::Dimensions> extents_in(const std::string& text) {
  static const RE2 form(R"(\((\d+), ?(\d+), ?(\d+)\))");
  results::Dimensions extents{};
  if (!RE2::FullMatch(text, form, extents.data(), &extents[1], &extents[2])) return std::nullopt;
  return extents;
}

// Takes another shape's launches into a kernel's summary.
void merge(results::Summary& into, const results::Summary& more) {
  const auto total = [](const auto& each) { return each.avg * static_cast<double>(each.count); };
  into = {std::min(into.min, more.min), std::max(into.max, more.max),
          (total(into) + total(more)) / static_cast<double>(into.count + more.count),
          into.sum ? std::optional(total(into) + total(more)) : std::nullopt,
          into.count + more.count};
}

class Jobs {
 public:
  explicit Jobs(bool decimal_comma) : decimal_comma_(decimal_comma) {}

  void add(const Launch& launch, const Reading& reading) {
    const bool summarised = !launch.invocations.empty();
    SavedJob& job =
        jobs_.try_emplace({launch.device, summarised}, "Nsight Compute", "kernel", summarised)
            .first->second;
    describe(job, launch);
    const std::string metric = metric_for(reading);
    if (metric == "device__attribute_display_name") job.device_name = reading.values.front();

    const BaseUnit unit = base_unit(reading.unit);
    const bool is_count =
        unit.factor == 1 && (metric.ends_with(".sum") || metric.ends_with("_size"));
    std::vector<double> numbers;
    for (const std::string& cell : reading.values) {
      const auto number = number_in(cell, reading, is_count);
      if (!number) return;
      numbers.push_back(*number * unit.factor);
    }
    const std::string input = is_understood(metric) ? metric : "";
    const std::size_t column = job.column(metric, unit.name, input);
    SavedJob::Row& row = job.row(summarised ? launch.kernel : launch.identity);
    if (row.name.empty()) describe(row, launch);
    if (!summarised) {
      row.values[column] = numbers.front();
      return;
    }
    // One metric can stand in two sections.
    if (numbers.size() != 3 || !summarised_.emplace(launch.identity, column).second) return;
    results::Summary summary{numbers[0],
                             numbers[1],
                             numbers[2],
                             {},
                             std::max<std::int64_t>(whole(launch.invocations).value_or(1), 1)};
    if (!input.empty() && results::rule_for(input).kind == results::InputRule::Kind::count) {
      summary.sum = summary.avg * static_cast<double>(summary.count);
    }
    const auto [known, is_new] = row.summaries.try_emplace(column, summary);
    if (!is_new) merge(known->second, summary);
    row.keys.set(keys::invocations,
                 std::max(known->second.count, row.keys.get(keys::invocations).value_or(0)));
  }

  std::optional<std::int64_t> whole(const std::string& cell) const {
    const auto printed = read_number(cell, decimal_comma_);
    if (!printed || !printed->unit.empty() || std::abs(printed->number) > 1e15) return std::nullopt;
    return static_cast<std::int64_t>(printed->number);
  }

  std::vector<SavedJob> all() && {
    std::vector<SavedJob> found;
    for (auto& [key, job] : jobs_) {
      if (!job.is_empty()) found.push_back(std::move(job));
    }
    return found;
  }

 private:
  // None for a value that is text, or n/a.
  std::optional<double> number_in(const std::string& cell, const Reading& reading,
                                  bool is_count) const {
    const auto read = [&](bool decimal_comma) -> std::optional<double> {
      const auto printed = read_number(cell, decimal_comma);
      // A metric with instances lists them in parentheses, or counts them in braces.
      if (!printed || (!printed->unit.empty() && printed->unit.find_first_of("({") != 0)) return {};
      return printed->number;
    };
    const auto number = read(decimal_comma_);
    if (number && (!is_count || *number == std::floor(*number))) return number;
    // What is left may be in the other locale: a count of 1.024 is 1,024.
    const bool is_damaged =
        !number && !reading.unit.empty() && cell.find_first_of("0123456789") != cell.npos;
    if (!is_damaged && !read(!decimal_comma_)) return number;
    throw BadLine(reading.line, quoted_excerpt(cell) + " is no number like the file's others.");
  }

  static void describe(SavedJob& job, const Launch& launch) {
    if (job.device_name.empty() && !launch.capability.empty()) {
      job.device_name = "a GPU of compute capability " + launch.capability;
    }
    const int pid = launch.process.pid;
    if (pid != 0 && std::ranges::count(job.processes, pid, &profiler::Process::pid) == 0) {
      job.processes.push_back(launch.process);
    }
  }

  void describe(SavedJob::Row& row, const Launch& launch) const {
    row.name = launch.kernel;
    if (!launch.invocations.empty()) return;
    row.keys.set(keys::pid, launch.process.pid);
    row.keys.set(keys::context, whole(launch.context).value_or(0));
    row.keys.set(keys::stream, whole(launch.stream).value_or(0));
    row.keys.set(keys::grid, extents_in(launch.grid)).set(keys::block, extents_in(launch.block));
  }

  bool decimal_comma_;
  std::map<std::pair<std::string, bool>, SavedJob> jobs_;
  std::set<std::pair<std::string, std::size_t>> summarised_;
};

// The long layout has a line for each value. The wide one has a line of units, and then one for
// each launch.
class CsvReader {
 public:
  explicit CsvReader(Jobs& jobs) : jobs_(jobs) {}

  void take(std::string_view line, std::size_t number) {
    if (auto header = Header::of_csv(line, {"Kernel Name", "Process ID"})) {
      header_ = *header;
      header_number_ = number;
      units_.clear();
      has_launches_ = false;
      return;
    }
    if (header_number_ == 0) return;
    const Cells cells = csv_cells(line, header_.separator());
    const bool is_long = header_.has("Metric Name");
    const auto pid = jobs_.whole(header_.in(cells, "Process ID"));
    if (!pid) {
      if (!is_long && !has_launches_ && cells.size() >= header_.names().size())
        take_units(cells, number);
      return;
    }
    const auto cell = [&](std::string_view name) { return header_.in(cells, name); };
    const auto last = is_long && header_.has("Metric Value")
                          ? std::ranges::find(header_.names(), "Metric Value")
                          : header_.names().end() - 1;
    if (std::ssize(cells) <= last - header_.names().begin() ||
        std::ranges::count(line, '"') % 2 != 0) {
      if (cells.size() < 5) return;  // the program's own output
      throw BadLine(number, "The row is cut short. Remove it, or save the log again.");
    }
    Launch launch{.process = {static_cast<int>(*pid), std::string(trimmed(cell("Process Name")))},
                  .kernel = cell("Kernel Name"),
                  .grid = cell("Grid Size"),
                  .block = cell("Block Size"),
                  .context = cell("Context"),
                  .stream = cell("Stream"),
                  .device = cell("Device"),
                  .capability = cell("CC"),
                  .invocations = cell("Invocations")};
    launch.identity =
        fmt::format("{} {} {} {} {} {}", header_number_, cell("ID"), *pid,
                    header_.has("ID") ? "" : launch.kernel, launch.grid, launch.block);
    if (!is_long) {
      take_wide(launch, cells, number);
    } else if (!cell("Metric Name").empty()) {
      jobs_.add(launch,
                {cell("Section Name"), cell("Metric Name"), cell("Metric Unit"),
                 header_.has("Average") ? Cells{cell("Minimum"), cell("Maximum"), cell("Average")}
                                        : Cells{cell("Metric Value")},
                 number});
    }
  }

 private:
  void take_units(const Cells& cells, std::size_t number) {
    const auto is_blank = [](const Cells& row) {
      return std::ranges::all_of(row, &std::string::empty);
    };
    if (is_blank(units_)) {
      units_ = cells;
    } else if (!is_blank(cells)) {
      throw BadLine(number, "Two rows could hold the units. Leave only ncu's under the headings.");
    }
  }

  void take_wide(const Launch& launch, const Cells& cells, std::size_t number) {
    if (units_.empty()) throw BadLine(number, "The row of units under the headings is missing.");
    has_launches_ = true;
    const Cells& names = header_.names();
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].find('_') != std::string::npos)
        jobs_.add(launch, {"", names[i], units_[i], {cells[i]}, number});
    }
  }

  Jobs& jobs_;
  Header header_;
  std::size_t header_number_ = 0;
  Cells units_;
  bool has_launches_ = false;
};

// A line of dashes shows where a table's columns are.
class TextReader {
 public:
  explicit TextReader(Jobs& jobs) : jobs_(jobs) {}

  void take(std::string_view line, std::size_t number) {
    static const RE2 process(R"(\[(\d+)\] (.*)@\S+)");
    static const RE2 section(R"(\s*Section: (.*))");
    static const RE2 dashes(R"(\s*-+( -+){2,4})");
    static const RE2 advice(R"(\s*((OPT|INF|WRN|ERR) .*)?)");
    if (RE2::FullMatch(line, process, &process_.pid, &process_.command) ||
        RE2::FullMatch(line, section, &section_) || take_launch(line, number) ||
        RE2::FullMatch(line, advice)) {
      ends_.clear();
    } else if (RE2::FullMatch(line, dashes)) {
      ends_.clear();
      for (const auto run : pieces(line, " ")) ends_.push_back(run.end() - line.begin());
    } else if (launch_ && !ends_.empty() && line.size() == ends_.back()) {
      Cells cells;
      for (std::size_t start = 0; const std::size_t end : ends_) {
        cells.emplace_back(trimmed(line.substr(start, end - start)));
        start = end;
      }
      jobs_.add(*launch_, {section_, cells[0], cells[1], {cells.begin() + 2, cells.end()}, number});
    }
  }

 private:
  bool take_launch(std::string_view line, std::size_t number) {
    static const RE2 form(
        R"(\s*(.+?)(?: (\([\d, ]+\))x(\([\d, ]+\)))?(?:, \d{4}-\w+-\d+ [\d:]+)?)"
        R"((?:, Block Size \d+, Grid Size \d+)?(?:, Context (\d+), Stream (\d+))?)"
        R"((?:, Device (\d+))?(?:, CC ([\d.]+))?(?:, Invocations (\d+))?)");
    if (line.find(", Context ") == line.npos && !RE2::PartialMatch(line, summary_end()))
      return false;
    Launch launch{std::to_string(number), process_};
    if (!RE2::FullMatch(line, form, &launch.kernel, &launch.grid, &launch.block, &launch.context,
                        &launch.stream, &launch.device, &launch.capability, &launch.invocations)) {
      return false;
    }
    launch_ = std::move(launch);
    section_.clear();
    return true;
  }

  static const RE2& summary_end() {
    static const RE2 end(R"(, Invocations \d+$)");
    return end;
  }

  Jobs& jobs_;
  profiler::Process process_;
  std::optional<Launch> launch_;
  std::string section_;
  std::vector<std::size_t> ends_;
};

}  // namespace

std::vector<SavedJob> read_saved_log(std::string_view text, bool decimal_comma) {
  Jobs jobs(decimal_comma);
  const auto read_with = [&](auto reader) {
    for_each_line(text, [&](std::string_view line, std::size_t at) { reader.take(line, at); });
  };
  text.find("Process ID") != text.npos ? read_with(CsvReader(jobs)) : read_with(TextReader(jobs));
  return std::move(jobs).all();
}

}  // namespace counterbook::ncu
