#include "translator/job_columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "translator/expression.hpp"
#include "translator/name_list.hpp"
#include "translator/names/resolver.hpp"
#include "translator/names/suggestions.hpp"

namespace counterbook::translator {

namespace {

// Gathers the names that a job cannot take, so that one error reports them all.
class BadNames {
 public:
  explicit BadNames(Modes modes) : modes_(modes) {}

  void add(const Target& target, const std::string& name, const Meaning& meaning) {
    if (!names_.add(name)) return;
    auto reason = meaning.reason;
    if (names_.list().size() <= most_names_with_suggestions) {
      if (const auto modes = modes_of(target, modes_, name); !modes.empty()) {
        const auto words = std::views::transform(modes, &ModeTraits::name);
        reason = fmt::format("Mode {} cannot collect it. The modes that can: {}.", target.mode.name,
                             fmt::join(words, ", "));
      }
      if (const auto others = suggestions_for(target, meaning); !others.empty()) {
        reason += fmt::format(" Try {}.", fmt::join(others | std::views::take(3), " or "));
        suggestions_.add_all(others);
      }
    }
    lines_.push_back(fmt::format("{:?}: {}", name, reason));
  }

  void throw_if_any(std::string_view where) const {
    if (lines_.empty()) return;
    throw Error(
        Error::Kind::unmet, "bad_names",
        fmt::format("{} cannot be collected on {}.\n{}",
                    lines_.size() == 1 ? "One name" : fmt::format("{} names", lines_.size()), where,
                    fmt::join(lines_, "\n")),
        suggestions_.list());
  }

 private:
  Modes modes_;
  UniqueNames names_;
  UniqueNames suggestions_;
  std::vector<std::string> lines_;
};

Expression parsed(const std::string& label, const std::string& text) {
  try {
    return Expression::parse(text);
  } catch (const Error& error) {
    throw Error(error.kind(), error.code(),
                fmt::format("The expression {:?} cannot be used. {}", label, error.what()));
  }
}

std::vector<Expression> parse_all(const std::vector<LabelledExpression>& expressions) {
  std::vector<Expression> all;
  std::vector<std::string> used;
  std::size_t names = 0;
  for (const auto& [label, text] : expressions) {
    if (trimmed(label).empty() || label.size() > max_name_bytes) {
      throw Error(Error::Kind::invalid, "invalid_label",
                  fmt::format("An expression needs a label of 1 to {} bytes, as in LABEL=TEXT.",
                              max_name_bytes));
    }
    names += std::max<std::size_t>(1, all.emplace_back(parsed(label, text)).metrics().size());
    if (names > max_names) {
      throw Error(Error::Kind::over_limit, "too_many_names",
                  fmt::format("A job's expressions may hold at most {} names.", max_names));
    }
    std::ranges::copy(all.back().metrics(), std::back_inserter(used));
  }
  check_patterns(used);
  return all;
}

// The user's formula, with each name in it replaced by what the name stands for.
Column own_column(const Target& target, const std::string& label, const Expression& expression,
                  BadNames& bad) {
  Column column{.name = label, .input = expression.text(), .status = "exact"};
  std::unordered_map<std::string, std::string> replacements;
  for (const auto& name : expression.metrics()) {
    const auto meaning = meaning_of(target, name);
    replacements[name] = meaning.columns.size() == 1 ? meaning.columns.front().expression : name;
    if (meaning.columns.empty()) {
      bad.add(target, name, meaning);
    } else if (meaning.columns.size() > 1) {
      throw Error(Error::Kind::invalid, "invalid_expression",
                  fmt::format("The expression {:?} cannot be used. {} stands for several values.",
                              label, name));
    } else if (const auto& part = meaning.columns.front(); part.status != "exact") {
      column.status = part.status;
      column.note = joined(column.note, fmt::format("{}: {}", name, part.note));
    }
  }
  const auto text = expression.substituted([&](const auto& name) { return replacements.at(name); });
  column.expression = parsed(label + ", with its names spelt out", text).text();
  return column;
}

}  // namespace

std::vector<Column> job_columns(const Target& target, Modes modes,
                                const std::vector<std::string>& names,
                                const std::vector<LabelledExpression>& expressions) {
  const auto own = parse_all(expressions);
  std::vector<Column> columns;
  std::unordered_map<std::string, std::string> expression_of;
  const auto add = [&](const Column& column) {
    const auto [known, is_new] = expression_of.emplace(column.name, column.expression);
    if (is_new) columns.push_back(column);
    if (known->second == column.expression) return;
    throw Error(Error::Kind::invalid, "duplicate_label",
                fmt::format("Two columns would be named {:?}. Choose another label.", column.name));
  };

  BadNames bad(modes);
  for (const auto& name : names) {
    const auto meaning = meaning_of(target, name);
    if (meaning.columns.empty()) bad.add(target, name, meaning);
    std::ranges::for_each(meaning.columns, add);
  }
  for (std::size_t i = 0; i < own.size(); ++i) {
    add(own_column(target, expressions[i].label, own[i], bad));
  }
  bad.throw_if_any(target.chip);

  for (auto& column : columns) {
    if (!column.unit.empty() || !target.collects(column.expression)) continue;
    column.unit = target.catalog.find(target.chip, column.expression)->unit;
  }
  return columns;
}

void require_on_some_chip(catalog::Catalog& catalog, Modes modes,
                          const std::vector<std::string>& names,
                          const std::vector<LabelledExpression>& expressions) {
  UniqueNames all;
  all.add_all(names);
  for (const auto& expression : parse_all(expressions)) all.add_all(expression.metrics());

  auto chips = catalog.chip_names();
  std::ranges::reverse(chips);
  const Target fullest = fullest_chip(catalog);
  BadNames bad(modes);
  for (const auto& name : all.list()) {
    // The first chip that knows the name explains best why it cannot be had.
    Target witness = fullest;
    auto judged = meaning_of(witness, name);
    const auto works = [&](const std::string& chip) {
      const Target target{catalog, chip};
      auto meaning = meaning_of(target, name);
      if (meaning.status == Resolved::not_on_chip) return false;
      if (judged.status == Resolved::not_on_chip) {
        witness.chip = chip;
        judged = std::move(meaning);
      }
      return !modes_of(target, modes, name).empty();
    };
    if (judged.status == Resolved::unknown || std::ranges::none_of(chips, works)) {
      bad.add(witness, name, judged);
    }
  }
  bad.throw_if_any("any chip");
}

}  // namespace counterbook::translator
