#include <set>

#include "server/api/fields.hpp"
#include "server/api/operations.hpp"
#include "server/api/schema.hpp"
#include "server/api/service.hpp"

namespace counterbook::api {

namespace {

Json chip_json(const catalog::Chip& chip) {
  return {{"name", chip.name},
          {"architecture", or_null(chip.architecture)},
          {"compute_capability", or_null(chip.compute_capability)},
          {"products", chip.products},
          {"metric_count", chip.metric_count},
          {"sample_metric_count", chip.sample_metric_count}};
}

Json chip_schema() {
  using namespace schema;
  return object("Chip", {{"name", text()},
                         {"architecture", nullable(text())},
                         {"compute_capability", nullable(text())},
                         {"products", texts()},
                         {"metric_count", integer(), "Base names listed for range profiling."},
                         {"sample_metric_count", integer(), "Base names listed for PM sampling."},
                         {"hardware_units", texts(), "A list of chips leaves it out.", false}});
}

Answer matching_chips(Service& service, const Arguments& arguments) {
  const auto chips = service.catalog().chips(arguments.text("q").value_or(""));
  return json_answer({{"chips", array_from(chips, chip_json)}});
}

Answer one_chip(Service& service, const Arguments& arguments) {
  const std::string name = *service.chip(arguments);
  std::set<std::string> hardware_units;
  for (const catalog::Metric* metric : service.catalog().search(name, {}).metrics) {
    hardware_units.emplace(metric->hardware_unit);
  }
  Json chip = chip_json(service.catalog().chip(name));
  chip["hardware_units"] = hardware_units;
  return json_answer(chip);
}

}  // namespace

Operation list_chips() {
  return {
      .id = "list_chips",
      .summary = "List the chips in the catalog",
      .parameters = {{.name = "q", .help = "Part of a name, an architecture or a product."}},
      .answer_schema = [] { return schema::object({{"chips", schema::array_of(chip_schema())}}); },
      .run = matching_chips,
      .repeatable = true};
}

Operation get_chip() {
  return {.id = "get_chip",
          .summary = "Show the chip that a name, a product or a compute capability means",
          .parameters = {chip_parameter(true)},
          .answer_schema = chip_schema,
          .run = one_chip,
          .repeatable = true};
}

}  // namespace counterbook::api
