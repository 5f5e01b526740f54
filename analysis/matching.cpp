#include "analysis/matching.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "results/kernel_names.hpp"
#include "translator/formulas/formulas.hpp"

namespace counterbook::analysis {

namespace {

using translator::Column;

// Everything that the column is also known as.
std::set<std::string> meanings_of(const Column& column) {
  if (is_duration(column)) return {"duration"};
  std::set<std::string> meanings{'=' + column.expression};
  if (column.input.starts_with("preset:")) meanings.insert("preset:" + column.name);
  if (column.input == column.name && !column.name.empty()) meanings.insert("asked:" + column.name);
  if (!column.nvprof.empty()) meanings.insert("nvprof:" + column.nvprof);
  for (const translator::Formula& formula : translator::formulas()) {
    for (const translator::Candidate& candidate : formula.candidates) {
      if (candidate.status == translator::Status::exact &&
          candidate.expression.text() == column.expression) {
        meanings.insert("nvprof:" + formula.listed_name());
      }
    }
  }
  return meanings;
}

// Pairs what is left of both lists, where exactly one of each has the same key. Kernels of several
// files can have one name, and those are paired in their order.
void pair_by(const std::function<std::string(const std::string&)>& key_of,
             std::array<std::map<std::size_t, std::string>, 2>& left, Pairs& pairs) {
  std::map<std::string, std::array<std::vector<std::size_t>, 2>> by_key;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const auto& [index, name] : left.at(side)) by_key[key_of(name)].at(side).push_back(index);
  }
  for (const auto& [key, sides] : by_key) {
    const auto has_one_name = [&](std::size_t side) {
      return std::ranges::all_of(sides.at(side), [&](std::size_t index) {
        return left.at(side).at(index) == left.at(side).at(sides.at(side).front());
      });
    };
    if (key.empty() || sides[0].size() != sides[1].size()) continue;
    if (!has_one_name(0) || !has_one_name(1)) continue;
    for (std::size_t i = 0; i < sides[0].size(); ++i) {
      pairs.emplace_back(sides[0][i], sides[1][i]);
      left[0].erase(sides[0][i]);
      left[1].erase(sides[1][i]);
    }
  }
}

}  // namespace

bool is_duration(const Column& column) {
  return column.expression == "duration" || column.expression == "gpu__time_duration.sum";
}

Pairs match_columns(const std::vector<Column>& first, const std::vector<Column>& second) {
  std::vector<std::set<std::string>> others;
  others.reserve(second.size());
  for (const Column& column : second) others.push_back(meanings_of(column));
  Pairs pairs;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const auto meanings = meanings_of(first[i]);
    std::optional<std::size_t> best;
    for (std::size_t j = 0; j < second.size(); ++j) {
      const auto is_shared = [&](const std::string& each) { return others[j].contains(each); };
      if (std::ranges::none_of(meanings, is_shared)) continue;
      if (!best || second[j].name == first[i].name) best = j;
    }
    if (best) pairs.emplace_back(i, *best);
  }
  return pairs;
}

Pairs match_kernels(const std::vector<std::string>& first, const std::vector<std::string>& second) {
  std::array<std::map<std::size_t, std::string>, 2> left;
  for (std::size_t i = 0; i < first.size(); ++i) left[0][i] = first[i];
  for (std::size_t i = 0; i < second.size(); ++i) left[1][i] = second[i];
  // Copies, such as "[CUDA memcpy HtoD]", are spelt one way.
  const auto of_kernels = [](auto key_of) {
    return [=](const std::string& name) { return name.starts_with('[') ? "" : key_of(name); };
  };
  Pairs pairs;
  pair_by(std::identity(), left, pairs);
  pair_by(results::spelt_alike, left, pairs);
  pair_by(of_kernels([](const std::string& name) {
            return results::spelt_alike(results::without_parameters(name));
          }),
          left, pairs);
  // Early releases of Nsight Compute printed the function's name alone.
  const auto has_bare_names = [](const std::vector<std::string>& names) {
    return std::ranges::none_of(names, [](auto& name) { return name.find('(') != name.npos; });
  };
  if (has_bare_names(first) || has_bare_names(second)) {
    pair_by(of_kernels(results::function_name), left, pairs);
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace counterbook::analysis
