#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/data_file.hpp"
#include "translator/column.hpp"
#include "translator/expression.hpp"
#include "translator/target.hpp"
#include "translator/translation.hpp"

namespace counterbook::translator {

inline constexpr std::string_view event_prefix = "event:";

struct Candidate {
  Status status = Status::exact;
  Expression expression;
  Evidence evidence = Evidence::inferred;  // the strongest
  bool published = false;
  std::string counted;
  std::string note;

  // The expression for a job, which has no value where there was nothing to count.
  std::string guarded() const;
  bool uses(std::string_view base) const;
};

// An entry of data/formulas.txt, whose head explains the fields.
struct Formula {
  LegacyKind kind = LegacyKind::metric;
  std::string name;
  std::string title;
  std::string unit;
  bool fractional = false;  // although its unit is a plain one
  double when_empty = 0;    // what nvprof printed where a ratio had nothing to count
  std::string meaning;
  std::string note;
  std::vector<Candidate> candidates;
  std::string published;
  std::string difference;
  std::string unavailable;
  std::vector<std::string> nearest;

  std::string listed_name() const;  // as it is written in a list: "ipc", "event:branch"
  std::string spelling() const;     // the shortest that picks it: "branch"
  ValueKind value_kind() const;

  const Candidate* choose(const Target& target) const;  // null where the chip has none
  // The same choice, from the base names alone, which never loads Perfworks.
  const Candidate* choose_by_bases(const Target& target) const;
  std::string note_on(const Candidate* choice) const;  // for null, why there is none
  Column column(const Candidate& choice) const;
};

// All but the kind and the name, which are the heading's. The record may build on an `earlier` one.
Formula read_formula(const Record& record, const std::vector<Formula>& earlier);

const std::vector<Formula>& formulas();  // metrics, then events, each by name

// Those that use this base name on some chip, in the same order.
std::span<const Formula* const> formulas_that_may_use(std::string_view base);

// In any letter case. "event:NAME" is an event; a bare name is of the preferred kind if it can be.
const Formula* find_formula(std::string_view name, LegacyKind preferred = LegacyKind::metric);

// What `all` stands for: the names that one run can give, so not the device-level ones.
std::vector<const Formula*> formulas_of_one_run(const Target& target, LegacyKind kind);

}  // namespace counterbook::translator
