#include "base/terminal/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <map>
#include <ranges>
#include <system_error>

#include "base/error.hpp"
#include "base/process/environment.hpp"

namespace counterbook {

namespace {

// No limit for a file or a pipe.
std::size_t window_width(std::FILE* file) {
  winsize size{};
  const bool known = ioctl(fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : std::string::npos;
}

std::string cut(const std::string& text, std::size_t width) {
  return text.size() <= width ? text : fmt::format("{:.{}}...", text, width - 3);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  const auto control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
  std::ranges::replace_if(result, control, ' ');
  // U+0080 to U+009F are controls too.
  for (auto at = result.find('\xc2'); at != result.npos; at = result.find('\xc2', at + 1)) {
    if ((result[at + 1] & 0xe0) == 0x80) result.replace(at, 2, 2, ' ');
  }
  return result;
}

std::string number_for_people(double number) {
  const bool whole = std::trunc(number) == number || std::abs(number) >= 1e6;
  return whole && std::abs(number) < 1e18 ? fmt::format("{:.0f}", number)
                                          : fmt::format("{:.6g}", number);
}

std::optional<std::string> scaled_for_people(double number, std::string_view unit) {
  static const std::map<std::string_view, std::string_view> symbols{{"nanosecond", "s"},
                                                                    {"byte", "B"},
                                                                    {"byte/second", "B/s"},
                                                                    {"flop/second", "FLOP/s"},
                                                                    {"operation/second", "OP/s"}};
  const auto symbol = symbols.find(unit);
  if (symbol == symbols.end()) return std::nullopt;
  const std::array<std::string_view, 10> prefixes{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
  const bool is_time = unit == "nanosecond";
  std::size_t step = is_time ? 0 : 3;
  for (; std::abs(number) >= 999.95 && step < (is_time ? 3 : 9); ++step) number /= 1000;
  const std::string digits =
      std::abs(number) < 1e4 ? fmt::format("{:.4g}", number) : fmt::format("{:.0f}", number);
  return fmt::format("{} {}{}", digits, prefixes.at(step), symbol->second);
}

std::string quantity_for_people(std::optional<double> number, std::string_view unit) {
  return number ? scaled_for_people(*number, unit).value_or(number_for_people(*number)) : "-";
}

std::string percent_for_people(std::optional<double> value, double scale) {
  return value ? fmt::format("{:.0f}%", *value * scale) : "-";
}

std::size_t page_width(std::FILE* file) {
  const std::size_t window = window_width(file);
  if (window != std::string::npos) return window;
  const std::size_t chosen = std::strtoul(variable("COLUMNS").c_str(), nullptr, 10);
  return chosen > 0 ? chosen : 120;
}

void print_note(std::string_view text) {
  std::string note = "counterbook: ";
  for (const auto line : std::views::split(text, '\n')) {
    note += printable({line.begin(), line.end()}) + '\n';
  }
  std::fputs(note.c_str(), stderr);
}

void print_wrapped(std::string_view label, const std::string& text) {
  constexpr std::size_t margin = 16;
  const std::size_t width = window_width(stdout);
  std::string line = fmt::format("  {:<{}}", label, margin - 3);
  for (const auto word : std::views::split(text, ' ')) {
    if (line.size() >= margin && line.size() + 1 + word.size() >= width) {
      fmt::println("{}", line);
      line.assign(margin - 1, ' ');
    }
    line.append(1, ' ').append(word.begin(), word.end());
  }
  fmt::println("{}", line);
}

Sink sink_to(std::FILE* file) {
  return [file](std::string_view text) { std::fwrite(text.data(), 1, text.size(), file); };
}

void finish_writing(std::FILE* file) {
  if (std::fflush(file) == 0 && std::ferror(file) == 0) return;
  throw Error(Error::Kind::unavailable, "output_failed",
              "Cannot write the output: " + std::generic_category().message(errno) + '.');
}

Table::Table(std::vector<std::string> headings) {
  for (std::string& heading : headings) {
    right_aligned_.push_back(heading.starts_with('>'));
    if (right_aligned_.back()) heading.erase(0, 1);
  }
  rows_.push_back(std::move(headings));
}

void Table::print(std::FILE* to, std::string_view indent) const {
  std::vector<std::size_t> widths(right_aligned_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  constexpr std::size_t narrowest_cut = 24;
  const std::size_t window = window_width(to);
  for (const auto& row : rows_) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (right_aligned_[i]) {
        line += fmt::format("{:>{}}  ", row[i], widths[i]);
      } else if (i + 1 < widths.size()) {
        line += fmt::format("{:<{}}  ", row[i], widths[i]);
      } else {
        line += cut(row[i], std::max(window, line.size() + narrowest_cut) - line.size());
      }
    }
    line.erase(line.find_last_not_of(' ') + 1);
    fmt::println(to, "{}", line);
  }
}

ProgressLine::~ProgressLine() {
  if (!text_.empty()) std::fputs("\x1b[K", stderr);
}

// The cursor is left at the line's start, so that a program's own output writes over it.
void ProgressLine::show(const std::string& text) {
  if (text == text_ || isatty(STDERR_FILENO) == 0) return;
  text_ = text;
  std::fputs(fmt::format("\r\x1b[K{}\r", cut(text, window_width(stderr) - 1)).c_str(), stderr);
}

}  // namespace counterbook
