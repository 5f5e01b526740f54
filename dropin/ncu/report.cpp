#include "dropin/ncu/report.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <cmath>
#include <filesystem>
#include <map>

#include "base/formats/csv.hpp"
#include "dropin/ncu/range_stack.hpp"
#include "dropin/ncu/units.hpp"
#include "results/kernel_names.hpp"

namespace counterbook::ncu {

namespace {

namespace keys = results::keys;
using results::Row;
using Cells = std::vector<std::string>;

constexpr const char* host = "127.0.0.1";  // what ncu prints for its own machine

void append(Cells& cells, const Cells& more) {
  cells.insert(cells.end(), more.begin(), more.end());
}

void insert_before_kernel(Cells& cells, const auto& more) {
  cells.insert(cells.begin() + 4, more.begin(), more.end());
}

std::string csv_line(Cells cells, std::string_view end = "\n") {
  for (std::string& cell : cells) RE2::GlobalReplace(&cell, "\"", "\"\"");
  return fmt::format("\"{}\"{}", fmt::join(cells, "\",\""), end);
}

std::string extents_text(const Row& row, const results::Key<results::Dimensions>& key) {
  return fmt::format("({})", fmt::join(row.keys.get(key).value_or(results::Dimensions()), ", "));
}

std::string kernel_text(const Row& row, profiler::NameBase base) {
  static const RE2 constant(R"(((?:\w+ )*[\w:]+) const([*&]))");
  static const RE2 pointer(R"(([\w>])([*&]))");
  std::string name =
      cell_text(row.keys, base == profiler::NameBase::mangled ? keys::symbol : keys::name);
  if (base == profiler::NameBase::function) return results::function_name(name);
  RE2::GlobalReplace(&name, constant, R"(const \1\2)");
  RE2::GlobalReplace(&name, pointer, R"(\1 \2)");
  return name;
}

class Report {
 public:
  Report(const results::JobResults& results, const std::vector<profiler::Process>& processes,
         const std::string& capability, const Layout& layout, const Sink& out)
      : results_(results),
        columns_(results.heading.columns),
        processes_(processes),
        capability_(capability),
        layout_(layout),
        out_(out),
        largest_(columns_.size()) {
    for (std::size_t i = 0; i < columns_.size(); ++i) places_[columns_[i].name] = i;
    if (!layout.is_raw) return;
    std::set<std::string> names;
    for (const Section& section : layout.sections) {
      for (const Section::Item& item : section.items) names.insert(item.column);
    }
    for (const translator::Column& column : columns_) names.insert(column.name);
    for (const auto& [name, fact] : layout.facts) names.insert(name);
    sections_ = {{}};
    for (const std::string& name : names) sections_.front().items.push_back({name, name});
  }

  std::vector<std::string> write() && {
    look_ahead();
    for_each_row([&](const Row& row) {
      if (!layout_.is_csv) {
        write_text(row);
      } else {
        if (id_ == 0) write_csv_heading();
        is_wide() ? write_wide(row) : write_long(row);
      }
      ++id_;
    });
    std::vector<std::string> warnings;
    warnings.reserve(notes_.size());
    for (const auto& [note, names] : notes_)
      warnings.push_back(first_few(names.list()) + ": " + note);
    return warnings;
  }

 private:
  bool is_wide() const { return layout_.is_csv && layout_.is_raw && !layout_.summarises; }

  void for_each_row(const auto& visit) const {
    results::Reader reader = results_.read(layout_.summarises ? "shape" : "launch");
    while (const auto row = reader.next_row()) visit(*row);
  }

  // The heading comes first, and depends on all the rows.
  void look_ahead() {
    const bool shares_units = is_wide() && layout_.scales;
    const bool shows_ranges = layout_.shows_ranges && !layout_.summarises;
    if (!shares_units && !shows_ranges) return;
    for_each_row([&](const Row& row) {
      if (shares_units) note_largest(row);
      if (shows_ranges && row.keys.has_value(keys::range)) has_ranges_ = true;
    });
  }

  void note_largest(const Row& row) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      largest_[i] = std::max(largest_[i], row.cells[i].value.number.value_or(0));
    }
  }

  std::string number_text(double number, const BaseUnit& unit) const {
    number /= unit.factor;
    const bool is_long =
        layout_.is_raw && (layout_.summarises ||
                           (layout_.is_csv && layout_.scales && !unit.name.empty() && number != 0));
    const bool is_whole = number == std::floor(number) && unit.factor == 1 &&
                          !layout_.has_decimals && !layout_.summarises;
    return fmt::format(layout_.locale, "{:.{}Lf}", number, is_long ? 6 : is_whole ? 0 : 2);
  }

  // The unit, then the value, or a summary's least, most and mean.
  Cells reading(const Row& row, const Section::Item& item) {
    if (const auto fact = layout_.facts.find(item.column); fact != layout_.facts.end())
      return {fact->second.unit, fact->second.text};
    Cells cells(layout_.summarises ? 4 : 2, "n/a");
    cells.front() = "";
    const auto place = places_.find(item.column);
    if (place == places_.end()) return cells;
    const translator::Column& column = columns_[place->second];
    const auto& [value, summary, cautions] = row.cells[place->second];
    if (column.status != "exact") notes_["approximate. " + column.note].add(item.label);
    for (const std::string_view caution : cautions) notes_[std::string(caution)].add(item.label);
    std::vector<double> numbers;
    if (summary) {
      numbers = {summary->min, summary->max, summary->avg};
    } else if (value.number || value.nothing_to_count) {
      numbers.assign(cells.size() - 1, value.number.value_or(0));
    } else {
      notes_["n/a, as " + value.reason + '.'].add(item.label);
      return cells;
    }
    const double largest = std::max(largest_[place->second], std::ranges::max(numbers));
    const BaseUnit unit = printed_unit(column, layout_.scales ? largest : 0);
    cells = {unit.name};
    for (const double number : numbers) {
      const std::string word = printed_word(column.expression, number);
      cells.push_back(word.empty() ? number_text(number, unit) : word);
    }
    return cells;
  }

  Cells value_headings() const {
    return layout_.summarises ? Cells{"Metric Name", "Metric Unit", "Minimum", "Maximum", "Average"}
                              : Cells{"Metric Name", "Metric Unit", "Metric Value"};
  }

  // Its id and its program's name. A summary is over all processes, and stands under the first.
  std::pair<std::string, std::string> process_of(const Row& row) const {
    const auto pid =
        row.keys.get(keys::pid).value_or(processes_.empty() ? 0 : processes_.front().pid);
    const auto process = std::ranges::find(processes_, pid, &profiler::Process::pid);
    const std::string command = process != processes_.end() ? process->command : "";
    return {std::to_string(pid),
            std::filesystem::path(command.substr(0, command.find(' '))).filename()};
  }

  Cells launch_cells(const Row& row) const {
    const auto [pid, program] = process_of(row);
    Cells cells{pid, program, host, kernel_text(row, layout_.name_base)};
    for (std::string& cell : cells) cell.insert(0, looks_like_formula(cell) ? "'" : "");
    if (!layout_.summarises) {
      cells.insert(cells.begin(), std::to_string(id_));
      if (has_ranges_) insert_before_kernel(cells, RangeStack(row.keys).csv_cells());
      append(cells, {cell_text(row.keys, keys::context), cell_text(row.keys, keys::stream)});
    }
    append(cells, {extents_text(row, keys::block), extents_text(row, keys::grid),
                   std::to_string(results_.heading.conditions.device), capability_});
    if (layout_.summarises) cells.push_back(cell_text(row.keys, keys::invocations));
    return cells;
  }

  void write_csv_heading() {
    Cells names =
        layout_.summarises
            ? Cells{"Process ID", "Process Name", "Host Name", "Kernel Name", "Block Size",
                    "Grid Size",  "Device",       "CC",        "Invocations"}
            : Cells{"ID",     "Process ID", "Process Name", "Host Name", "Kernel Name", "Context",
                    "Stream", "Block Size", "Grid Size",    "Device",    "CC"};
    if (has_ranges_) insert_before_kernel(names, RangeStack::csv_headings);
    if (!is_wide()) {
      if (!layout_.is_raw) names.emplace_back("Section Name");
      append(names, value_headings());
      if (layout_.has_rule_columns) {
        append(names, {"Rule Name", "Rule Type", "Rule Description", "Estimated Speedup Type",
                       "Estimated Speedup"});
      }
      out_(csv_line(names));
      return;
    }
    Cells units(names.size());
    for (const Section::Item& item : sections_.front().items) {
      const auto place = places_.find(item.column);
      names.push_back(item.label);
      units.push_back(layout_.facts.contains(item.column) ? layout_.facts.at(item.column).unit
                      : place == places_.end()
                          ? ""
                          : printed_unit(columns_[place->second], largest_[place->second]).name);
    }
    out_(csv_line(names) + csv_line(units));
  }

  void write_wide(const Row& row) {
    Cells cells = launch_cells(row);
    for (const Section::Item& item : sections_.front().items)
      cells.push_back(reading(row, item).back());
    out_(csv_line(cells));
  }

  void write_long(const Row& row) {
    const Cells of_launch = launch_cells(row);
    for (const Section& section : sections_) {
      for (const Section::Item& item : section.items) {
        Cells cells = of_launch;
        if (!layout_.is_raw) cells.push_back(section.title);
        cells.push_back(item.label);
        append(cells, reading(row, item));
        out_(csv_line(cells, layout_.has_rule_columns ? ",\n" : "\n"));
      }
    }
  }

  void write_text(const Row& row) {
    const auto [pid, program] = process_of(row);
    if (std::exchange(last_pid_, pid) != pid) out_(fmt::format("[{}] {}@{}\n", pid, program, host));
    const auto text = [&](const results::AnyKey& key) { return cell_text(row.keys, key); };
    out_(fmt::format("  {} {}x{}, {}Device {}, CC {}{}\n", kernel_text(row, layout_.name_base),
                     extents_text(row, keys::grid), extents_text(row, keys::block),
                     layout_.summarises ? ""
                                        : fmt::format("Context {}, Stream {}, ",
                                                      text(keys::context), text(keys::stream)),
                     results_.heading.conditions.device, capability_,
                     layout_.summarises ? ", Invocations " + text(keys::invocations) : ""));
    if (has_ranges_) out_(RangeStack(row.keys).text());
    for (const Section& section : sections_) {
      std::vector<Cells> lines{value_headings()};
      for (const Section::Item& item : section.items)
        append(lines.emplace_back(Cells{item.label}), reading(row, item));
      if (!layout_.is_raw) out_("    Section: " + section.title + '\n');
      write_table(lines);
    }
  }

  void write_table(std::vector<Cells>& lines) const {
    Cells rule(lines.front().size());
    if (layout_.is_raw && !layout_.summarises) rule.back().assign(20, '-');
    for (const Cells& line : lines) {
      for (std::size_t i = 0; i < line.size(); ++i)
        rule[i].resize(std::max(rule[i].size(), line[i].size()), '-');
    }
    lines.insert(lines.begin() + 1, rule);
    if (!layout_.is_raw) {
      lines.insert(lines.begin(), rule);
      lines.push_back(rule);
    }
    for (const Cells& line : lines) {
      std::string text =
          fmt::format("{}{:<{}}", layout_.is_raw ? "  " : "    ", line[0], rule[0].size());
      for (std::size_t i = 1; i < line.size(); ++i)
        text += fmt::format(" {:>{}}", line[i], rule[i].size());
      out_(text + '\n');
    }
    out_("\n");
  }

  const results::JobResults& results_;
  const std::vector<translator::Column>& columns_;
  const std::vector<profiler::Process>& processes_;
  const std::string& capability_;
  const Layout& layout_;
  const Sink& out_;
  std::vector<double> largest_;  // by column, where all launches share a unit
  std::vector<Section> sections_ = layout_.sections;
  std::map<std::string, std::size_t> places_;
  std::map<std::string, UniqueNames> notes_;
  std::string last_pid_;
  std::int64_t id_ = 0;
  bool has_ranges_ = false;  // to show
};

}  // namespace

std::vector<std::string> write_report(const results::JobResults& results,
                                      const std::vector<profiler::Process>& processes,
                                      const std::string& capability, const Layout& layout,
                                      const Sink& out) {
  return Report(results, processes, capability, layout, out).write();
}

}  // namespace counterbook::ncu
