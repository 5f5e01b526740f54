#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.hpp"
#include "base/json.hpp"
#include "base/parameter.hpp"

namespace counterbook {

// A type's fields in JSON, listed once. JsonWriter writes them, and Schemas describes them.
//
//   template <>
//   struct Fields<Chip> {
//     static constexpr auto title = "Chip";  // optional: its name among OpenAPI's components
//     static void list(auto& field, const Chip& chip) {
//       field("name", chip.name);
//       field("architecture", or_null(chip.architecture), "What the field means.");
//     }
//   };
//
// For the schema, `list` is called on a default value.
template <typename Value>
struct Fields;

inline std::optional<std::string_view> or_null(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

// A field that some answers leave out.
template <typename Value>
struct Omittable {
  const Value* value;
};

template <typename Value>
Omittable<Value> if_any(const std::optional<Value>& value) {
  return {value ? &*value : nullptr};
}

// A text that is one of those that the function lists.
template <std::vector<std::string> (*Choices)()>
struct Choice {
  static constexpr auto choices = Choices;
  std::string_view text;
};

// What a parameter was given, or null.
struct Argument {
  const Parameter& parameter;
  Json value;
};

template <typename Value>
concept Text = std::convertible_to<Value, std::string_view>;

template <typename Value>
concept Optional = std::same_as<Value, std::optional<typename Value::value_type>>;

template <typename Value>
concept Map = requires { typename Value::mapped_type; };

template <typename Value>
concept AnyChoice = requires { Value::choices(); };

}  // namespace counterbook
