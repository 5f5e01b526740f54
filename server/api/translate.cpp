#include "server/api/translate.hpp"

#include "server/api/fields.hpp"
#include "server/api/operations.hpp"
#include "server/api/schema.hpp"
#include "server/api/service.hpp"

namespace counterbook::api {

namespace {

Json variant_json(const translator::Variant& variant) {
  return object_of({{"chips", variant.chips},
                    {"status", name_of(variant.status)},
                    {"expression", or_null(variant.expression)},
                    {"metrics", variant.metrics},
                    {"evidence", or_null(variant.evidence)},
                    {"note", or_null(variant.note)}});
}

Json translations_schema() {
  using namespace schema;
  return object({{"chip", nullable(text())},
                 {"translations", array_of(translation_schema())},
                 {"metrics", texts(), "The Perfworks names of the whole list, each once."},
                 {"passes", nullable(integer()), "For the whole list. Needs a chip."},
                 {"runs", nullable(integer()), "2 where device-level metrics are mixed in."},
                 {"ncu_command", nullable(text())}});
}

Answer translate_names(Service& service, const Arguments& arguments) {
  const std::optional<std::string> perfworks = arguments.text("perfworks");
  if (perfworks.has_value() == (arguments.has("nvprof") || arguments.has("event"))) {
    throw invalid_arguments(
        "Give either nvprof names (`nvprof`, `event`), or one Perfworks name (`perfworks`).");
  }
  const std::optional<std::string> chip = service.chip(arguments);
  const translator::Translations list =
      perfworks
          ? service.translator().translate_back(*perfworks, chip)
          : service.translator().translate(arguments.list("nvprof"), arguments.list("event"), chip);
  return json_answer(object_of({{"chip", or_null(list.chip)},
                                {"translations", array_from(list.translations, translation_json)},
                                {"metrics", list.metrics},
                                {"passes", or_null(list.passes)},
                                {"runs", or_null(list.runs)},
                                {"ncu_command", or_null(list.ncu_command)}}));
}

}  // namespace

Json translation_json(const translator::Translation& translation) {
  Json published;
  if (translation.published) {
    published = {{"expression", translation.published->expression},
                 {"difference", or_null(translation.published->difference)}};
  }
  return object_of({{"nvprof", translation.nvprof},
                    {"kind", name_of(translation.kind)},
                    {"status", name_of(translation.status)},
                    {"expression", or_null(translation.expression)},
                    {"metrics", translation.metrics},
                    {"unit", or_null(translation.unit)},
                    {"passes", or_null(translation.passes)},
                    {"note", or_null(translation.note)},
                    {"suggestions", translation.suggestions},
                    {"title", or_null(translation.title)},
                    {"meaning", or_null(translation.meaning)},
                    {"value_kind", or_null(translation.value_kind)},
                    {"evidence", or_null(translation.evidence)},
                    {"published", std::move(published)},
                    {"variants", array_from(translation.variants, variant_json)}});
}

Json translation_schema() {
  using namespace schema;
  const Json status = choice(names_through(translator::Status::unknown));
  const Json evidence = nullable(choice(names_through(translator::Evidence::inferred)));
  const Json variant = object("Variant", {{"chips", texts()},
                                          {"status", status},
                                          {"expression", nullable(text())},
                                          {"metrics", texts()},
                                          {"evidence", evidence},
                                          {"note", nullable(text())}});
  const Json published = object({{"expression", text()}, {"difference", nullable(text())}});
  return object("Translation",
                {{"nvprof", text()},
                 {"kind", choice(names_through(translator::LegacyKind::event))},
                 {"status", status},
                 {"expression", nullable(text()), "Gives nvprof's number, in nvprof's unit."},
                 {"metrics", texts(), "The full Perfworks names in the expression."},
                 {"unit", nullable(text())},
                 {"passes", nullable(integer()), "Needs a chip."},
                 {"note", nullable(text()), "How it differs, or why it is unavailable."},
                 {"suggestions", texts()},
                 {"title", nullable(text()), "What nvprof printed as the description."},
                 {"meaning", nullable(text())},
                 {"value_kind", nullable(choice(names_through(translator::ValueKind::level)))},
                 {"evidence", evidence, "What the formula rests on."},
                 {"published", nullable(published), "NVIDIA's expression, where it is another."},
                 {"variants", array_of(variant), "Without a chip: what every chip gets."}});
}

Operation translate() {
  return {
      .id = "translate",
      .summary = "Translate nvprof names into Perfworks expressions, or back",
      .parameters =
          {{.name = "nvprof",
            .type = Parameter::Type::names,
            .help = "nvprof metric names; `all` for one run's worth, `table` for "
                    "every one."},
           {.name = "event", .type = Parameter::Type::names, .help = "nvprof event names."},
           {.name = "perfworks", .help = "A Perfworks name, to find the nvprof names that use it."},
           chip_parameter(false)},
      .answer_schema = translations_schema,
      .run = translate_names,
      .repeatable = true};
}

}  // namespace counterbook::api
