#include "server/api/jobs/html_report.hpp"

#include <fmt/ranges.h>

#include "analysis/findings.hpp"
#include "base/terminal/terminal.hpp"
#include "results/kernel_names.hpp"
#include "server/api/jobs/jobs.hpp"

namespace counterbook::api {

namespace {

constexpr std::int64_t most_rows = 1000;

constexpr std::string_view head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
div { overflow-x: auto }
h1, h3, p, li { overflow-wrap: anywhere }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.3rem 0.7rem; border-bottom: 1px solid #8885; text-align: right; white-space: nowrap }
tr > :first-child { text-align: left; padding-left: 0 }
</style>
)";

std::string element(std::string_view tag, std::string_view text) {
  std::string html = fmt::format("<{}>", tag);
  for (const char c : text) html += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  return html + fmt::format("</{}>\n", tag);
}

std::string table(const std::vector<std::vector<std::string>>& lines) {
  std::string html = "<div tabindex=\"0\"><table>";
  for (const auto& cells : lines) {
    html += "<tr>";
    for (const std::string& cell : cells)
      html += element(&cells == lines.data() ? "th" : "td", cell);
  }
  return html + "</table></div>\n";
}

std::string advice(const std::string& title, const std::vector<analysis::Finding>& findings) {
  std::string html = findings.empty() ? "" : element("h3", title);
  for (const analysis::Finding& finding : findings) {
    const std::string gain =
        finding.gain ? "A fix could save up to " + percent_for_people(finding.gain, 100) + '.' : "";
    html += element("p", joined(finding.text(), gain));
  }
  return html;
}

std::string findings_part(const results::JobResults& results) try {
  const analysis::Findings findings = analysis::findings_of(results);
  std::vector<std::vector<std::string>> lines{
      {"Kernel", "Share", "Time", "Launches", "Bound", "Of its roof"}};
  constexpr std::size_t most_kernels = 30;
  std::string texts = findings.kernels.size() > most_kernels
                          ? element("p", fmt::format("{} shorter kernels are left out.",
                                                     findings.kernels.size() - most_kernels))
                          : "";
  texts += advice("The program", findings.program);
  for (const analysis::KernelFindings& kernel : findings.kernels | std::views::take(most_kernels)) {
    lines.push_back({kernel.short_name, percent_for_people(kernel.share, 100),
                     quantity_for_people(kernel.duration, "nanosecond"), shown(kernel.launches),
                     shown(kernel.bound), percent_for_people(kernel.pct_of_roof)});
    texts += advice(kernel.short_name, kernel.findings);
  }
  return element("h2", "Findings") + table(lines) + texts;
} catch (const Error& error) {
  if (error.kind() != Error::Kind::unmet) throw;
  return {};  // its rows are no kernels
}

std::string values_part(const results::JobResults& results) {
  const bool lists_launches = results.heading.by.name == results::launch_series;
  results::Reader reader = results.read(lists_launches ? "kernel" : "", {.limit = most_rows});
  const results::Heading& heading = reader.heading();
  results::KeyList keys = heading.by.keys;
  std::erase(keys, &results::keys::symbol);
  std::vector<std::vector<std::string>> lines(1);
  for (const results::AnyKey* key : keys) lines[0].emplace_back(key->name);
  UniqueNames notes;
  const auto mark = [&](const std::string& note) {
    notes.add(note);
    return fmt::format("[{}] ", std::ranges::find(notes.list(), note) - notes.list().begin() + 1);
  };
  for (const translator::Column& column : heading.columns) {
    const bool shows_unit = !column.unit.empty() && !scaled_for_people(0, column.unit);
    lines[0].push_back((column.status == "exact" ? "" : mark("Approximate. " + column.note)) +
                       column.name + (shows_unit ? " (" + column.unit + ')' : ""));
  }
  for (const results::Row& row : reader.rest()) {
    auto& cells = lines.emplace_back();
    for (const results::AnyKey* key : keys) {
      cells.push_back(key == &results::keys::name ? results::short_name(row.keys)
                                                  : cell_text(row.keys, *key));
    }
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const translator::Value& value = row.cells[i].value;
      std::string& cell =
          cells.emplace_back(value.number ? "" : mark("No value: " + value.reason + '.'));
      for (const std::string_view caution : row.cells[i].cautions)
        cell += mark(std::string(caution));
      cell += quantity_for_people(value.number, heading.columns[i].unit);
    }
  }
  std::string html =
      element("h2", fmt::format("Values by {}", heading.by.name)) + table(lines) + "<ol>";
  for (const std::string& note : notes.list()) html += element("li", note);
  return html + "</ol>" +
         (reader.next_page() ? element("p", fmt::format("These are the first {} rows.", most_rows))
                             : "");
}

}  // namespace

std::string html_report(const profiler::Job& job, const results::JobResults& results) {
  const results::Conditions& conditions = results.heading.conditions;
  const std::string title =
      joined("Job " + job.id + ':',
             fmt::to_string(fmt::join(job.request.get(profiler::options::command), " ")));
  std::string html = std::string(head) + element("title", title) + element("h1", title);
  std::string facts = fmt::format("{}, mode {}, {}", conditions.device_name, results.heading.mode,
                                  time_text(job.created_at));
  if (conditions.could_replay) {
    facts += fmt::format(", passes {}, replay {}, caches {}flushed", conditions.passes,
                         conditions.replay, conditions.flush_cache ? "" : "not ");
  }
  html +=
      element("p", facts + (results.heading.complete ? "." : ". These results are incomplete."));
  if (job.error) html += element("p", job.error->detail);
  for (const std::string& warning : job.warnings) html += element("p", warning);
  return html + findings_part(results) + values_part(results);
}

}  // namespace counterbook::api
