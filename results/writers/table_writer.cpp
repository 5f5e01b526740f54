#include "results/writers/table_writer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/terminal/terminal.hpp"
#include "results/kernel_names.hpp"

namespace counterbook::results {

namespace {

constexpr std::size_t most_held_rows = 2000;

std::string value_text(const Cell& cell, const translator::Column& column) {
  return quantity_for_people(cell.value.number, column.unit);
}

// A scaled value carries its own.
std::string unit_text(const translator::Column& column) {
  return scaled_for_people(0, column.unit) ? "" : printable(column.unit);
}

char letter(std::size_t index) { return static_cast<char>('a' + index); }

std::string key_text(const Row& row, const AnyKey& key) {
  if (!row.keys.has_value(key)) return "-";
  if (key.in_table == InTable::as_offset) {
    return fmt::format("{:#06x}", std::get<std::int64_t>(*row.keys.find(key)));
  }
  const std::string text = printable(cell_text(row.keys, key));
  return key.in_table == InTable::as_file_name ? std::filesystem::path(text).filename().string()
                                               : text;
}

// "NAME, KEY VALUE, ...", without the keys that are null.
std::string title_text(std::string title, const Row& row, const KeyList& shown_keys) {
  for (const AnyKey* key : shown_keys) {
    if (key == &keys::name || !row.keys.has_value(*key)) continue;
    title += fmt::format("{}{} {}", title.empty() ? "" : ", ", key->name, key_text(row, *key));
  }
  return title;
}

// Details are shown only where they tell rows apart.
KeyList telling_keys(KeyList all, const std::vector<Row>& rows) {
  std::erase_if(all, [&](const AnyKey* key) {
    const std::string first = key_text(rows.front(), *key);
    const auto same = [&](const Row& row) { return key_text(row, *key) == first; };
    const bool dull = key->in_table == InTable::if_it_varies || first == "-";
    return key->in_table == InTable::never || (dull && std::ranges::all_of(rows, same));
  });
  return all;
}

void print_conditions(std::FILE* to, const Heading& heading) {
  const Conditions& conditions = heading.conditions;
  fmt::print(
      to, "{} ({})",
      conditions.device_name.empty() ? "An unknown GPU" : printable(conditions.device_name),
      printable(conditions.imported_from.empty() ? conditions.chip
                                                 : "imported from " + conditions.imported_from));
  if (conditions.could_replay) {
    fmt::print(to, ", {} {}, replay {}, caches {}", conditions.passes,
               conditions.passes == 1 ? "pass" : "passes", printable(conditions.replay),
               conditions.flush_cache ? "flushed" : "not flushed");
  }
  fmt::println(to, ".{}", heading.complete ? "" : " These results are incomplete.");
}

}  // namespace

void TableWriter::add(const Row& row) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (!row.cells[i].value.number) reasons_[i].insert(row.cells[i].value.reason);
  }
  held_.push_back(row);
  if (held_.size() == most_held_rows) flush();
}

void TableWriter::flush() {
  if (held_.empty()) return;
  const Grouping& by = heading_.by;
  if (by.table.is_timeline) {
    print_timeline();
  } else if (!by.table.title.empty()) {
    print_under_titles();
  } else {
    // A few rows of many columns take fewer lines with a line for each column.
    const KeyList leading = telling_keys(by.keys, held_);
    const Panels across = panels_of(leading, held_);
    if (across.lines() <= held_.size() * (heading_.columns.size() + 3)) {
      across.print(to_);
    } else {
      for (const Row& row : held_) print_block(leading, row);
    }
  }
  has_printed_ = true;
  held_.clear();
}

void TableWriter::finish() {
  flush();
  if (!has_printed_) return;
  if (heading_.by.table.is_timeline) fmt::print(to_, "\n");
  for (std::size_t i = 0; i < heading_.columns.size(); ++i) {
    const translator::Column& column = heading_.columns[i];
    if (column.status == "approximate") {
      fmt::println(to_, "{} is approximate: {}", printable(column.name), printable(column.note));
    }
    for (const std::string& reason : reasons_[i]) {
      fmt::println(to_, "{} is missing (-): {}", printable(column.name), printable(reason));
    }
  }
  for (std::size_t i = 0; i < cautions_.size(); ++i) {
    fmt::println(to_, "[{}] {}", letter(i), cautions_[i]);
  }
  print_conditions(to_, heading_);
}

// As "[a,b] 12". The letters go before the value, so that the digits still line up.
std::string TableWriter::marked(const Row& row, std::size_t column) {
  const Cell& cell = row.cells[column];
  std::string value = value_text(cell, heading_.columns[column]);
  std::vector<char> letters;
  for (const std::string_view text : cell.cautions) {
    const std::size_t index = std::ranges::find(cautions_, text) - cautions_.begin();
    if (index == cautions_.size()) cautions_.push_back(text);
    letters.push_back(letter(index));
  }
  if (letters.empty()) return value;
  return fmt::format("[{}] {}", fmt::join(letters, ","), value);
}

// Kernels that share a short name are numbered in the order of their first rows.
const std::string& TableWriter::name_in(const Row& row) {
  const auto [known, is_new] = names_.try_emplace(kernel_id(row.keys));
  if (is_new) {
    const std::string name = printable(short_name(row.keys));
    const int count = ++uses_of_name_[name];
    known->second = count == 1 ? name : fmt::format("{} #{}", name, count);
  }
  return known->second;
}

Panels TableWriter::panels_of(const KeyList& leading, std::span<const Row> rows) {
  const TableLayout& layout = heading_.by.table;
  const auto cells = [&](const auto& text_of) {
    std::vector<std::string> texts;
    texts.reserve(rows.size());
    for (const Row& row : rows) texts.push_back(text_of(row));
    return texts;
  };
  const auto of_key = [&](const AnyKey* key) {
    const auto text = [&](const Row& row) {
      return key == &keys::name ? name_in(row) : key_text(row, *key);
    };
    return Panels::Column{std::string(key->name), "", cells(text), key->type != KeyType::text};
  };
  std::vector<Panels::Column> columns;
  for (const AnyKey* key : leading) columns.push_back(of_key(key));
  for (std::size_t i = 0; i < heading_.columns.size(); ++i) {
    const translator::Column& column = heading_.columns[i];
    columns.push_back({printable(column.name), unit_text(column),
                       cells([&](const Row& row) { return marked(row, i); })});
  }
  return {std::move(columns),
          layout.trailing != nullptr ? std::optional(of_key(layout.trailing)) : std::nullopt,
          page_width(to_)};
}

void TableWriter::print_under_titles() {
  const TableLayout& layout = heading_.by.table;
  const auto title_of = [&](const Row& row) { return title_text(name_in(row), row, layout.title); };
  for (auto first = held_.begin(); first != held_.end();) {
    const std::string title = title_of(*first);
    const auto end =
        std::find_if(first, held_.end(), [&](const Row& row) { return title_of(row) != title; });
    fmt::println(to_, "{}", title);
    panels_of(layout.leading, {first, end}).print(to_, "  ");
    first = end;
  }
}

void TableWriter::print_block(const KeyList& leading, const Row& row) {
  const bool summarises = heading_.by.summarises;
  Table table = summarises ? Table({"metric", ">overall", ">min", ">avg", ">max", "unit"})
                           : Table({"metric", ">value", "unit"});
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string name = printable(heading_.columns[i].name);
    const std::string unit = unit_text(heading_.columns[i]);
    const std::string value = marked(row, i);
    const auto text = [&](double number) {
      return quantity_for_people(number, heading_.columns[i].unit);
    };
    if (const auto& summary = row.cells[i].summary) {
      const bool partial = row.keys.get(keys::invocations) != summary->count;
      table.add({partial ? fmt::format("{} ({} launches)", name, summary->count) : name, value,
                 text(summary->min), text(summary->avg), text(summary->max), unit});
    } else if (summarises) {
      table.add({name, "-", "-", "-", "-", unit});
    } else {
      table.add({name, value, unit});
    }
  }
  const AnyKey* label = heading_.by.table.trailing;
  const std::string title = label == &keys::name ? name_in(row)
                            : label != nullptr   ? key_text(row, *label)
                                                 : "";
  fmt::println(to_, "{}", title_text(title, row, leading));
  table.print(to_, "  ");
  fmt::print(to_, "\n");
}

// The widths do not depend on the values, so that rows line up as they arrive.
void TableWriter::print_timeline() {
  constexpr std::size_t width = 13;
  const auto& columns = heading_.columns;
  const auto print_line = [&](const std::string& start, const std::string& end, const auto& cell) {
    fmt::print(to_, "{:>{}}  {:>{}}", start, width, end, width);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      fmt::print(to_, "  {:>{}}", cell(i),
                 std::max({width, columns[i].name.size(), columns[i].unit.size()}));
    }
    fmt::print(to_, "\n");
  };
  if (!has_printed_) {
    print_line("start", "end", [&](std::size_t i) { return printable(columns[i].name); });
    print_line("second", "second", [&](std::size_t i) { return unit_text(columns[i]); });
  }
  for (const Row& row : held_) {
    const auto seconds = [&](const IntegerKey& key) {
      return fmt::format("{:.6f}", static_cast<double>(row.keys.get(key).value_or(0)) / 1e9);
    };
    print_line(seconds(keys::start_ns), seconds(keys::end_ns),
               [&](std::size_t i) { return value_text(row.cells[i], columns[i]); });
  }
}

}  // namespace counterbook::results
