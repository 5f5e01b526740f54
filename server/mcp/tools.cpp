#include "server/mcp/tools.hpp"

#include <fmt/format.h>

#include "server/api/analysis/diff.hpp"
#include "server/api/analysis/findings.hpp"
#include "server/api/catalog/metrics.hpp"
#include "server/api/catalog/plan.hpp"
#include "server/api/jobs/jobs.hpp"
#include "server/api/jobs/results.hpp"
#include "server/api/names/resolve.hpp"
#include "server/api/names/translate.hpp"

namespace counterbook::mcp {

namespace {

constexpr std::size_t most_answer_bytes = 12'000;

// Without what is null or empty, and with lists and texts cut to about `most` items and lines.
// A value that is null stays, since it says that nothing was measured.
Json shortened(const Json& json, std::size_t most, bool keeps_nulls = false) {
  if (json.is_string()) {
    const auto& text = json.get_ref<const std::string&>();
    const std::size_t half = 200 + 20 * most;
    if (text.size() <= 2 * half) return json;
    return fmt::format("{} [{} bytes left out] {}", text.substr(0, half), text.size() - 2 * half,
                       text.substr(text.size() - half));
  }
  if (!json.is_structured()) return json;
  Json kept = json.is_array() ? Json::array() : Json::object();
  for (const auto& item : json.items()) {
    if (json.is_array() && kept.size() == std::max<std::size_t>(most, 3)) {
      kept.push_back(fmt::format("[{} more left out]", json.size() - kept.size()));
      break;
    }
    if (json.is_array()) {
      kept.push_back(shortened(item.value(), most));
    } else if (kept.size() == 24 + most) {
      kept["[left out]"] = "the further fields";
      break;
    } else if (keeps_nulls || (!item.value().empty() && item.value() != Json(""))) {
      kept[item.key()] = shortened(item.value(), most, item.key() == "values");
    }
  }
  return kept;
}

std::string bounded_text(const Json& answer) {
  for (std::size_t most = 100; most > 0; most = most * 2 / 3) {
    if (std::string text = to_text(shortened(answer, most)); text.size() <= most_answer_bytes)
      return text;
  }
  return to_text(shortened(answer, 0)).substr(0, most_answer_bytes) + " [cut off: ask for less]";
}

Json answer_of(api::Service& service, const api::AnyOperation& operation, const Json& arguments) {
  const api::Answer answer = service.call(operation, {operation.about.parameters, {}, arguments});
  if (answer.text) return Json::parse(*answer.text);
  std::string text;
  answer.write([&](std::string_view piece) { text += piece; });
  return Json::parse(text);
}

// An agent wants the values, and would have to ask again for them.
Json with_results(api::Service& service, Json job) {
  job.erase("request");
  const results::JobResults stored = service.profiler().results(job.at("id"));
  Json view{{"id", job["id"]}, {"limit", 20}};
  if (stored.has("kernel")) view["by"] = "kernel";
  if (!stored.heading.columns.empty() && stored.has("kernel"))
    view["sort"] = stored.heading.columns.front().name;
  Json results = answer_of(service, api::get_results(), view);
  for (Json& row : results["rows"]) {
    row.erase("symbol");
    for (Json& value : row["values"]) {
      if (value.is_object() && !value["overall"].is_null()) value = Json(value["overall"]);
    }
  }
  for (Json& column : results["columns"]) {
    for (const char* field : {"input", "expression", "nvprof"}) column.erase(field);
  }
  return {{"job", job}, {"results", results}};
}

}  // namespace

Json Tool::description() const {
  Json input = schema::empty_object();
  for (const Parameter& parameter : operation.about.parameters) {
    if (std::ranges::count(hidden, parameter.name) > 0) continue;
    const bool is_chip = parameter.name == "chip";
    schema::add_field(input, parameter.name, schema::of(parameter),
                      joined(parameter.help, is_chip ? "The default is this machine's GPU." : ""),
                      parameter.required && !is_chip);
  }
  return {{"name", name()},
          {"description", joined(operation.about.summary + '.', advice)},
          {"inputSchema", input},
          {"annotations", {{"readOnlyHint", operation.about.method == "GET"}}}};
}

std::string Tool::call(api::Service& service, Json arguments) const {
  for (const std::string& name : hidden) {
    if (arguments.contains(name))
      throw invalid_arguments(fmt::format("This tool takes no `{}`.", name));
  }
  for (const auto& [name, value] : defaults.items()) arguments.emplace(name, Json(value));
  if (std::ranges::count(operation.about.parameters, "chip", &Parameter::name) > 0 &&
      !arguments.contains("chip")) {
    const profiler::Machine machine = service.machine();
    if (!machine.devices.empty()) arguments["chip"] = machine.devices.front().chip;
  }
  const Json answer = answer_of(service, operation, arguments);
  return bounded_text(operation.about.status == 202 ? with_results(service, answer) : answer);
}

std::vector<Tool> tools_for(bool allows_profiling) {
  std::vector<Tool> tools{
      {api::list_metrics(),
       "Give plain words, as in `q`: \"L2 hit rate\". Never guess a name.",
       {"format"},
       {{"limit", 10}}},
      {api::get_metric(), "It says what the metric means, and how to read a value."},
      {api::resolve_names(),
       "Check every list with this before using it. `fixed` is the list, mended."},
      {api::translate()},
      {api::plan(), "Each pass runs every kernel once more."}};
  if (!allows_profiling) return tools;
  tools.insert(tools.end(), {{api::submit_job(),
                              "It waits for the end, and gives each kernel's overall values. With "
                              "`mode` \"explain\", the tool `explain` can check every rule.",
                              {},
                              {{"timeout_s", 600}}},
                             {api::get_findings(), "It takes the id of a job from `profile`."},
                             {api::diff_jobs(), "It takes the ids of two jobs from `profile`."}});
  return tools;
}

}  // namespace counterbook::mcp
