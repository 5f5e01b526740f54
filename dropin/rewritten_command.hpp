#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "dropin/flags.hpp"
#include "translator/translator.hpp"

namespace counterbook::dropin {

struct FlagReport {
  std::string flag;  // as it was typed
  FlagStatus status = FlagStatus::translated;
  std::string note;
};

// A command line of nvprof or ncu, rewritten.
struct RewrittenCommand {
  std::optional<std::string> chip;
  // Both are empty where a flag is not understood, because its value could be taken for the
  // program.
  std::string counterbook_command;
  std::string ncu_command;
  std::optional<int> passes;  // needs a chip
  std::vector<translator::Translation> translations;
  std::vector<FlagReport> flags;
  std::vector<std::string> notes;     // about the line as a whole
  std::vector<std::string> warnings;  // what the new commands do differently, or leave out

  // `read` takes the flags as the counterbook command will.
  void warn_if_refused(const auto& read) try { read(); } catch (const Error& error) {
    warnings.push_back(std::string("The counterbook command will be refused. ") + error.what());
  }
};

// Takes a line as it would be typed into a shell.
RewrittenCommand rewrite_command(translator::Translator& translator, std::string_view typed,
                                 const std::optional<std::string>& chip);

}  // namespace counterbook::dropin
