#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.hpp"
#include "translator/column.hpp"
#include "translator/resolution.hpp"
#include "translator/translation.hpp"

namespace counterbook::translator {

class LegacyTable;

// Turns what users type into expressions over one chip's metrics. Safe to share between threads.
// A `chip` is a chip's own name, as Catalog::chip_named() returns it. Lists of names may be given
// as they were typed: each goes through split_list().
class Translator {
 public:
  Translator(catalog::Catalog& catalog, Modes modes);  // both have to outlive it
  ~Translator();

  catalog::Catalog& catalog() const;
  LegacyTable& legacy_table();

  // `all` stands for every name of its kind that the chip can give in one run, and `table` for
  // every name. Throws a not_found Error with suggestions when every name is unknown.
  Translations translate(const std::vector<std::string>& names,
                         const std::vector<std::string>& events,
                         const std::optional<std::string>& chip);

  // The legacy names whose expressions use this Perfworks metric, given by a base or a full name.
  Translations translate_back(std::string_view perfworks, const std::optional<std::string>& chip);

  // The same names alone, events as "event:NAME". Cheap: it counts no passes.
  std::vector<std::string> legacy_names_using(const std::string& chip, const std::string& base);

  // For a search: the full names in the expression of the legacy name that the text is, if it is
  // one. Cheap likewise.
  std::vector<std::string> metrics_behind(const std::string& chip, std::string_view text);

  NameChanges compare(const std::string& from, const std::string& to);

  std::vector<Resolution> resolve(const std::string& chip, const std::vector<std::string>& names);

  std::vector<Preset> presets(const std::string& chip);

  // The columns for a job, in order. Throws one Error that lists every name it cannot collect.
  std::vector<Column> columns(const std::string& chip, const std::vector<std::string>& names,
                              const std::vector<LabelledExpression>& expressions,
                              const ModeTraits& mode);

  // For a machine whose chip is not known: throws as columns() does for what no chip could give.
  void check_on_any_chip(const std::vector<std::string>& names,
                         const std::vector<LabelledExpression>& expressions);

  // The mode for a request that names none: the first, unless one of the names is a source metric
  // or a stall reason that it lacks, or asks for sampling.
  ModeTraits default_mode(const std::string& chip, const std::vector<std::string>& names);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The Perfworks names in these columns, each once: what CUPTI has to collect for them.
std::vector<std::string> counters_in(const std::vector<Column>& columns);

}  // namespace counterbook::translator
