#include "server/api/metrics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "server/api/csv.hpp"
#include "server/api/fields.hpp"
#include "server/api/operations.hpp"
#include "server/api/schema.hpp"
#include "server/api/service.hpp"
#include "translator/name_list.hpp"

namespace counterbook::api {

namespace {

using catalog::Metric;
using Type = Parameter::Type;

Json metric_json(const Metric& metric) {
  return object_of({{"name", metric.name},
                    {"type", name_of(metric.type)},
                    {"hardware_unit", metric.hardware_unit},
                    {"unit", or_null(metric.unit)},
                    {"description", metric.description},
                    {"passes", or_null(metric.passes)},
                    {"collection_method", name_of(metric.collection_method)},
                    {"scope", name_of(metric.scope)},
                    {"modes", names_of(metric.modes)}});
}

std::vector<schema::Field> metric_fields() {
  using namespace schema;
  return {{"name", text()},
          {"type", choice(names_through(catalog::MetricType::throughput))},
          {"hardware_unit", text()},
          {"unit", nullable(text())},
          {"description", text()},
          {"passes", nullable(integer()),
           "A base name's are those of its default suffix. Null where CUPTI will not schedule it."},
          {"collection_method", choice(names_through(catalog::CollectionMethod::software))},
          {"scope", choice(names_through(catalog::Scope::device))},
          {"modes", array_of(choice(names_through(Mode::trace))), "Those that can collect it."}};
}

Json metric_list_schema() {
  using namespace schema;
  return object(
      {{"chip", text()},
       {"total", integer(), "Matches before `offset` and `limit`."},
       {"metrics", array_of(object("Metric", metric_fields())), "Best match first."},
       {"suggestions", texts(), "Where nothing matches: names that may have been meant."}});
}

catalog::MetricQuery query_in(const Arguments& arguments) {
  catalog::MetricQuery query{
      .text = arguments.text("q").value_or(""),
      .hardware_unit = arguments.text("hardware_unit").value_or(""),
      .type = catalog::metric_type_named(arguments.text("type").value_or("")),
      .collection_method =
          catalog::collection_method_named(arguments.text("collection_method").value_or("")),
      .mode = mode_named(arguments.text("mode").value_or(""))};
  if (const auto passes = arguments.integer("max_passes")) {
    query.max_passes = static_cast<int>(*passes);
  }
  return query;
}

// A chip's whole table is megabytes of text, and many clients may ask for one at once.
template <typename Append>
Answer in_pieces(std::string head, std::vector<const Metric*> metrics, const Append& append,
                 std::string tail, Answer::Format format) {
  constexpr std::size_t piece_bytes = 32 << 10;
  Answer answer = text_answer(std::move(head), format);
  answer.more = [metrics = std::move(metrics), append, tail = std::move(tail),
                 next = std::size_t{0}]() mutable {
    std::string piece;
    for (; next < metrics.size() && piece.size() < piece_bytes; ++next) {
      append(piece, *metrics[next], next == 0);
    }
    return piece.empty() ? std::exchange(tail, "") : piece;
  };
  return answer;
}

Answer csv_table(catalog::Catalog& catalog, const std::string& chip,
                 std::vector<const Metric*> metrics) {
  std::vector<Json> headings;
  for (const schema::Field& field : metric_fields()) headings.emplace_back(field.name);
  headings.emplace_back("raw_counters");
  std::string head;
  append_csv_line(head, headings);
  const auto append = [&catalog, chip](std::string& csv, const Metric& metric, bool /*is_first*/) {
    Json fields = metric_json(metric);
    fields["modes"] = fmt::to_string(fmt::join(names_of(metric.modes), " "));
    std::vector<std::string> counters;
    for (const auto& [id, name] : catalog.raw_counters(chip, metric.name)) {
      counters.push_back(name.empty() ? id : fmt::format("{}({})", id, name));
    }
    std::vector<Json> cells;
    for (Json& field : fields) cells.push_back(std::move(field));
    cells.emplace_back(fmt::to_string(fmt::join(counters, " ")));
    append_csv_line(csv, cells);
  };
  return in_pieces(std::move(head), std::move(metrics), append, "", Answer::Format::csv);
}

void append_json_row(std::string& text, const Metric& metric, bool is_first) {
  text.append(is_first ? "" : ",").append(to_text(metric_json(metric)));
}

// For a search that found nothing: a slip of the fingers, or a name from another chip or tool.
Json names_near(Service& service, const std::string& chip, const std::string& text) {
  if (text.size() > translator::max_name_bytes) return Json::array();
  const auto resolutions = service.translator().resolve(chip, {text});
  if (resolutions.size() != 1) return Json::array();
  const translator::Resolution& meant = resolutions.front();
  return meant.status == translator::Resolved::rewritten ? meant.metrics : meant.suggestions;
}

Answer search(Service& service, const Arguments& arguments) {
  const std::string chip = *service.chip(arguments);
  catalog::MetricQuery query = query_in(arguments);
  std::string as_name = query.text;  // "sm efficiency" is an nvprof name too
  std::ranges::replace(as_name, ' ', '_');
  if (!as_name.empty()) query.first = service.translator().metrics_behind(chip, as_name);
  if (arguments.text("format") == "csv") {
    return csv_table(service.catalog(), chip, service.catalog().search(chip, query).metrics);
  }

  query.offset = static_cast<std::size_t>(arguments.integer("offset").value_or(0));
  query.limit = static_cast<std::size_t>(arguments.integer("limit").value_or(default_limit));
  catalog::MetricPage page = service.catalog().search(chip, query);
  std::string head =
      fmt::format(R"({{"chip":{},"total":{},"metrics":[)", to_text(chip), page.total);
  const Json suggestions = page.total == 0 ? names_near(service, chip, as_name) : Json::array();
  std::string tail = fmt::format(R"(],"suggestions":{}}})", to_text(suggestions));
  if (std::ssize(page.metrics) > default_limit) {
    return in_pieces(std::move(head), std::move(page.metrics), append_json_row, std::move(tail),
                     Answer::Format::json);
  }

  // Only the rows of searches are kept: a walk through every table would fill the memory.
  RenderedRows<Metric> passing;
  RenderedRows<Metric>& rendered = query.text.empty() ? passing : service.metric_rows();
  std::vector<std::string_view> rows;
  rows.reserve(page.metrics.size());
  for (const Metric* metric : page.metrics) {
    rows.emplace_back(rendered.text_of(*metric, metric_json));
  }
  return text_answer(fmt::format("{}{}{}", head, fmt::join(rows, ","), tail), Answer::Format::json);
}

Json part_json(const catalog::BreakdownPart& part) {
  return object_of({{"name", part.name},
                    {"type", name_of(part.type)},
                    {"description", part.description},
                    {"parts", array_from(part.parts, part_json)}});
}

Json suffix_json(const catalog::SuffixDetails& suffix) {
  return {{"suffix", suffix.suffix},
          {"meaning", suffix.meaning},
          {"unit", or_null(suffix.unit)},
          {"passes", or_null(suffix.passes)}};
}

Json details_schema() {
  using namespace schema;
  const Json part =
      object("BreakdownPart",
             {{"name", text()},
              {"type", text()},
              {"description", text()},
              {"parts", array_of(reference("BreakdownPart")), "Where it is itself a throughput."}});
  const Json suffix = object({{"suffix", text()},
                              {"meaning", text()},
                              {"unit", nullable(text())},
                              {"passes", nullable(integer())}});
  std::vector<Field> fields = metric_fields();
  fields.insert(fields.end(),
                {{"chip", text()},
                 {"base", text()},
                 {"default_suffix", text(), "What the base name stands for alone."},
                 {"suffixes", texts()},
                 {"suffix_details", array_of(suffix), "Only when asked for.", false},
                 {"raw_counters", array_of(raw_counter_schema())},
                 {"breakdown", array_of(part), "The parts whose maximum a throughput is."},
                 {"free_metrics", texts(), "Other base names that need no further raw counter."},
                 {"nvprof", texts(), "The legacy names that use it."},
                 {"chips", texts(), "Where it exists."}});
  return object("MetricDetails", fields);
}

// A name that is understood beyond doubt, such as one in the wrong case, shows its metric.
catalog::MetricDetails details_of(Service& service, const std::string& chip,
                                  const std::string& name) {
  if (auto details = service.catalog().details(chip, name)) return *std::move(details);

  const auto resolutions = service.translator().resolve(chip, {name});
  const auto meant = resolutions.size() == 1 ? resolutions.front() : translator::Resolution();
  const bool legacy = !meant.metrics.empty() && name.find("__") == std::string::npos;
  if (meant.status == translator::Resolved::rewritten && meant.metrics.size() == 1 && !legacy) {
    if (auto details = service.catalog().details(chip, meant.metrics.front())) {
      return *std::move(details);
    }
  }
  throw Error(
      Error::Kind::not_found, "unknown_metric",
      fmt::format("{} has no metric {}. {}", chip, quoted_excerpt(name),
                  legacy ? "It is another tool's name, made of those suggested." : meant.reason),
      meant.metrics.empty() ? meant.suggestions : meant.metrics);
}

// Most of an answer's bytes, and the same for every metric of a type.
const std::string& suffixes_text(catalog::MetricType type) {
  using enum catalog::MetricType;
  static const std::array texts{to_text(suffixes_of(counter)), to_text(suffixes_of(ratio)),
                                to_text(suffixes_of(throughput))};
  return texts.at(static_cast<std::size_t>(type));
}

Answer show(Service& service, const Arguments& arguments) {
  const std::string chip = *service.chip(arguments);
  const catalog::MetricDetails details = details_of(service, chip, *arguments.text("name"));
  const Metric& metric = details.metric;
  Json fields = metric_json(metric);
  add_members(fields,
              {{"chip", chip},
               {"base", metric.base},
               {"default_suffix", catalog::default_suffix(metric.type)},
               {"raw_counters", array_from(details.raw_counters, raw_counter_json)},
               {"breakdown", array_from(details.breakdown, part_json)},
               {"free_metrics", details.free_metrics},
               {"nvprof", service.translator().legacy_names_using(chip, std::string(metric.base))},
               {"chips", details.chips}});
  if (arguments.boolean("suffix_details").value_or(false)) {
    fields["suffix_details"] =
        array_from(service.catalog().suffix_details(chip, metric.base), suffix_json);
  }
  std::string text = to_text(fields);
  text.pop_back();
  text.reserve(text.size() + suffixes_text(metric.type).size() + 16);
  text.append(R"(,"suffixes":)").append(suffixes_text(metric.type)).push_back('}');
  return text_answer(std::move(text), Answer::Format::json);
}

}  // namespace

Json raw_counter_json(const catalog::RawCounter& counter) {
  return object_of({{"id", counter.id}, {"name", or_null(counter.name)}});
}

Json raw_counter_schema() {
  using namespace schema;
  return object("RawCounter",
                {{"id", text()},
                 {"name", nullable(text()), "A public counter that stands for exactly this id."}});
}

Operation list_metrics() {
  return {.id = "list_metrics",
          .summary = "Search a chip's metrics",
          .parameters =
              {chip_parameter(true),
               {.name = "q", .help = "Words, part of a name, or an nvprof name."},
               {.name = "hardware_unit", .help = "Only this unit's metrics: sm, l1tex, dram."},
               {.name = "type",
                .help = "Only this type.",
                .choices = names_through(catalog::MetricType::throughput)},
               {.name = "collection_method",
                .help = "Only those collected this way.",
                .choices = names_through(catalog::CollectionMethod::software)},
               {.name = "mode",
                .help = "Only those that this job mode can collect.",
                .choices = names_through(Mode::trace)},
               {.name = "max_passes",
                .type = Type::integer,
                .help = "Only those that take at most this many passes.",
                .minimum = 0,
                .maximum = 1e6},
               limit_parameter(),
               {.name = "offset", .type = Type::integer, .help = "How many to skip.", .minimum = 0},
               {.name = "format",
                .help = "csv gives the whole selection, with raw counters.",
                .choices = {"json", "csv"}}},
          .answer_schema = metric_list_schema,
          .run = search,
          .repeatable = true};
}

Operation get_metric() {
  return {.id = "get_metric",
          .summary = "Show a metric in full",
          .parameters = {chip_parameter(true),
                         {.name = "name", .help = "A base or a full name.", .required = true},
                         {.name = "suffix_details",
                          .type = Type::boolean,
                          .help = "Also give the meaning, unit and passes of each suffix."}},
          .answer_schema = details_schema,
          .run = show,
          .repeatable = true};
}

}  // namespace counterbook::api
