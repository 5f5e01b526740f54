#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/formats/fields.hpp"
#include "base/text.hpp"

namespace counterbook {

enum ExitStatus { success = 0, failure = 1, wrong_usage = 2 };

inline ExitStatus status_for(const Error& error) {
  return error.kind() == Error::Kind::invalid ? wrong_usage : failure;
}

// Text from programs and users, with nothing in it that a terminal would obey.
std::string printable(std::string_view text);

// Counts keep every digit.
std::string number_for_people(double number);

// As "974 us" or "3.35 TB/s". None for a unit that is not a time, a size or a rate of work.
std::optional<std::string> scaled_for_people(double number, std::string_view unit);

// The one or the other, or "-".
std::string quantity_for_people(std::optional<double> number, std::string_view unit);

std::string percent_for_people(std::optional<double> value, double scale = 1);  // or "-"

// What tables are laid out for: the terminal's width, else $COLUMNS, else 120.
std::size_t page_width(std::FILE* file);

// Empty for no value. A list's items have commas between them.
template <typename Value>
std::string text_for_people(const Value& value) {
  if constexpr (Text<Value>) {
    return printable(value);
  } else if constexpr (Enum<Value>) {
    return std::string(name_of(value));
  } else if constexpr (Optional<Value>) {
    return value ? text_for_people(*value) : "";
  } else if constexpr (std::ranges::range<Value>) {
    std::string text;
    for (const auto& item : value) text += (text.empty() ? "" : ", ") + text_for_people(item);
    return text;
  } else {
    return fmt::to_string(value);
  }
}

// The same, with "-" for no value.
std::string shown(const auto& value) {
  std::string text = text_for_people(value);
  return text.empty() ? "-" : text;
}

// "counterbook: TEXT", on standard error.
void print_note(std::string_view text);

// "  LABEL  text", wrapped on a terminal.
void print_wrapped(std::string_view label, const std::string& text);

// The same for a value. Prints nothing where there is none.
void print_field(std::string_view label, const auto& value) {
  if (const std::string text = text_for_people(value); !text.empty()) print_wrapped(label, text);
}

// Call finish_writing() to learn of a failure.
Sink sink_to(std::FILE* file);

// Throws an Error if any of the output was lost, as on a full disk.
void finish_writing(std::FILE* file);

// Aligned columns. On a terminal, a last column of text is cut to the window.
class Table {
 public:
  // A heading that starts with '>' is of a right-aligned column.
  explicit Table(std::vector<std::string> headings);

  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  void print(std::FILE* to = stdout, std::string_view indent = "") const;

 private:
  std::vector<bool> right_aligned_;
  std::vector<std::vector<std::string>> rows_;
};

// One line on standard error that is rewritten in place and erased at the end. Silent unless
// standard error is a terminal.
class ProgressLine {
 public:
  ProgressLine() = default;
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(const std::string& text);

 private:
  std::string text_;
};

}  // namespace counterbook
