#pragma once

#include <string>
#include "translator/column.hpp"

namespace counterbook::ncu {

// One of the units that ncu prints, in ours: "Kbyte/block" is 1000 "byte/block".
struct BaseUnit {
  std::string name;
  double factor = 1;
};

BaseUnit base_unit(const std::string& printed);

// How ncu prints a column's unit: "byte/second" gives "byte/s", or for `largest` 2e9, 1e9
// "Gbyte/s".
BaseUnit printed_unit(const translator::Column& column, double largest = 0);

// What ncu prints for a value that stands for a word. Empty for any other.
std::string printed_word(const std::string& metric, double value);

}  // namespace counterbook::ncu
