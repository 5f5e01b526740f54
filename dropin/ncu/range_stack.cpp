#include "dropin/ncu/range_stack.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/terminal/terminal.hpp"
#include "profiler/modes/kernel/keys.hpp"

namespace counterbook::ncu {

namespace {

std::string title_of(const std::string& domain) {
  return domain.empty() ? "<default domain>" : domain;
}

}  // namespace

RangeStack::RangeStack(const results::Keys& launch) {
  static const RE2 line("(\\d+)\t([^\t]*)\t(.*)\n", RE2::Latin1);
  const std::string stack = cell_text(launch, results::keys::range_stack);
  re2::StringPiece rest = stack;
  for (std::string thread, domain, name; RE2::Consume(&rest, line, &thread, &domain, &name);) {
    (thread == "0" ? started_ : pushed_)[domain].push_back(name);
    if (thread != "0") thread_ = thread;
  }
}

std::vector<std::string> RangeStack::csv_cells() const {
  const auto listed = [](const Ranges& ranges, bool has_ids) {
    std::string cell;
    int id = 0;
    for (const auto& [domain, names] : ranges) {
      for (const std::string& name : names) {
        cell += fmt::format(" \"{}{}:{}:none:none:none:none:none:none\" ",
                            has_ids ? fmt::format("{}:", id++) : "", title_of(domain), name);
      }
    }
    return cell;
  };
  return {pushed_.empty() ? "" : thread_ + ' ' + listed(pushed_, false), listed(started_, true)};
}

std::string RangeStack::text() const {
  std::string text;
  const auto add = [&](const Ranges& ranges, const std::string& heading) {
    if (!ranges.empty()) text += "\n    " + heading + ":\n";
    for (const auto& [domain, names] : ranges) {
      text += fmt::format("      {}\n", printable(title_of(domain)));
      for (std::size_t place = 0; place < names.size(); ++place)
        text += fmt::format("        <{},{}>\n", place, printable(names[place]));
    }
  };
  add(started_, "NVTX Start/End Ranges");
  add(pushed_, "NVTX Push/Pop Stack for Thread " + thread_);
  return text;
}

}  // namespace counterbook::ncu
