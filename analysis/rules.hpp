#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "translator/expression.hpp"

namespace counterbook::analysis {

using Terms = std::map<std::string, double>;  // those that are known, by name

struct Condition {
  translator::Expression greater;
  translator::Expression lesser;
  bool allows_equal = false;

  std::optional<bool> holds(const Terms& terms) const;  // none where a value is not known
};

// An entry of rules.txt, whose head explains the fields.
struct Rule {
  enum class Kind { bound, rule, program };

  Kind kind = Kind::rule;
  std::string name;
  std::vector<Condition> when;
  std::vector<Condition> unless;
  std::string summary;  // of a bound, its title
  std::string advice;
  std::optional<translator::Expression> amount;  // the gain, or a bound's share
  std::vector<translator::Expression> where;     // each is greatest at the line to blame

  bool holds(const Terms& terms) const;
  std::optional<double> amount_for(const Terms& terms) const;
  std::optional<double> blame_for(const Terms& of_line) const;
};

const std::vector<Rule>& rules();

}  // namespace counterbook::analysis
