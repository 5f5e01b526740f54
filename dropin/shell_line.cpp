#include "dropin/shell_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/error.hpp"

namespace counterbook {

namespace {

using Kind = ShellToken::Kind;

constexpr std::string_view blanks = " \t";
constexpr std::string_view separators = "|;&()\n";
constexpr std::string_view word_ends = " \t|;&()\n<>";

bool is_in(std::string_view set, char c) { return set.find(c) != set.npos; }

class Lexer {
 public:
  explicit Lexer(std::string_view line) : line_(line) {}

  std::vector<ShellToken> read() && {
    std::vector<ShellToken> tokens;
    for (skip_blanks(); !is_at_end(); skip_blanks()) {
      auto& token = tokens.emplace_back(ShellToken{.begin = at_});
      if (take_redirection()) {
        token.kind = Kind::redirection;
        skip_blanks();
        read_word(token);
      } else if (is_in(separators, line_[at_])) {
        token.kind = Kind::separator;
        ++at_;
      } else {
        read_word(token);
      }
      token.text = line_.substr(token.begin, at_ - token.begin);
    }
    return tokens;
  }

 private:
  // A last backslash continues the line, and the next one was not copied.
  bool is_at_end() const { return at_ >= line_.size() || line_.substr(at_) == "\\"; }

  bool take(std::string_view text) {
    if (!line_.substr(at_).starts_with(text)) return false;
    at_ += text.size();
    return true;
  }

  void skip_blanks() {
    do {
      at_ = std::min(line_.find_first_not_of(blanks, at_), line_.size());
    } while (take("\\\n"));
    if (take("#")) at_ = std::min(line_.find('\n', at_), line_.size());
  }

  bool take_redirection() {
    const auto begin = at_;
    if (!take("&")) at_ = std::min(line_.find_first_not_of("0123456789", at_), line_.size());
    if (take(">>") || take(">&") || take(">|") || take("<&") || take(">") || take("<")) return true;
    at_ = begin;
    return false;
  }

  void read_word(ShellToken& token) {
    while (!is_at_end() && !is_in(word_ends, line_[at_])) {
      const auto begin = at_;
      if (take("'")) {
        token.value += until('\'', begin);
      } else if (take("\"")) {
        while (!take("\"")) {
          if (at_ == line_.size()) unclosed(begin);
          read_character(token, true);
        }
      } else {
        read_character(token, false);
      }
    }
  }

  void read_character(ShellToken& token, bool quoted) {
    const auto begin = at_;
    if (take("\\\n")) return;
    if (take("$(") || take("${")) {
      skip_brackets(begin);
    } else if (take("`")) {
      until('`', begin);
    } else if (!take("$")) {
      const bool escapes = line_[at_] == '\\' && at_ + 1 < line_.size() &&
                           (!quoted || is_in("$`\"\\", line_[at_ + 1]));
      if (escapes) ++at_;
      token.value += line_[at_++];
      return;
    }
    token.expands = true;
    token.value += line_.substr(begin, at_ - begin);
  }

  void skip_brackets(std::size_t begin) {
    const char open = line_[begin + 1];
    const char close = open == '(' ? ')' : '}';
    for (int depth = 1; depth > 0;) {
      if (at_ >= line_.size()) unclosed(begin);
      const char c = line_[at_++];
      if (c == '\\') ++at_;
      if (is_in("'\"`", c)) until(c, begin);
      depth += static_cast<int>(c == open) - static_cast<int>(c == close);
    }
  }

  std::string_view until(char close, std::size_t begin) {
    const auto end = line_.find(close, at_);
    if (end == line_.npos) unclosed(begin);
    const auto inside = line_.substr(at_, end - at_);
    at_ = end + 1;
    return inside;
  }

  [[noreturn]] void unclosed(std::size_t begin) const {
    throw Error(Error::Kind::invalid, "invalid_command",
                fmt::format("At position {}: the quote or bracket that starts {:?} is not closed.",
                            begin + 1, line_.substr(begin, 20)));
  }

  std::string_view line_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<ShellToken> read_shell_line(std::string_view line) { return Lexer(line).read(); }

std::string shell_quoted(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || is_in("_-+.,:/%@", c);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace counterbook
