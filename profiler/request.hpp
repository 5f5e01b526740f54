#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/formats/fields.hpp"
#include "translator/column.hpp"

namespace counterbook::profiler {

// One field of a job's request, whatever its type.
struct AnyOption {
  Parameter parameter;
  std::string_view label;
  Json fallback;              // its value where it is not given
  std::string_view harmless;  // a value that asks nothing of a mode that lacks the option
};

// One field of a job's request. Its route, flag, OpenAPI entry, storage, form field and way to the
// agent all follow from this. It is constexpr, because the agent outlives static destructors.
template <typename Value>
struct Option {
  std::string_view name;
  std::string_view label;  // in a form
  Parameter::Type type = Parameter::Type::text;
  std::string_view help;
  std::optional<double> minimum;
  std::optional<double> maximum;
  bool on_by_default = false;
  std::string_view harmless;
  std::string_view flag;
  std::string_view short_flag;

  Value fallback() const {
    if constexpr (std::same_as<Value, bool>) return on_by_default;
    return {};
  }

  operator AnyOption() const;  // NOLINT(google-explicit-constructor): for lists of options
};

using Words = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;
using Expressions = std::vector<translator::LabelledExpression>;

// The options that were given, each as the API has it.
class JobRequest {
 public:
  JobRequest() = default;
  explicit JobRequest(Json given) : given_(std::move(given)) {}

  template <typename Value>
  Value get(const Option<Value>& option) const {
    const auto found = given_.find(option.name);
    if (found == given_.end() || found->is_null()) return option.fallback();
    return value_in<Value>(*found);
  }

  template <typename Value>
  JobRequest& set(const Option<Value>& option, const std::type_identity_t<Value>& value) {
    given_[option.name] = json_of(value);
    return *this;
  }

  // As it was given, or else its fallback.
  Json value_of(const AnyOption& option) const {
    const Json value = given_.value(option.parameter.name, Json());
    const bool is_blank = value.is_string() && value.get_ref<const std::string&>().empty();
    return value.is_null() || is_blank ? option.fallback : value;
  }

  bool has_any(const std::vector<AnyOption>& options) const {
    return std::ranges::any_of(options,
                               [&](const auto& each) { return value_of(each) != each.fallback; });
  }

  const Json& given() const { return given_; }

  template <typename Value>
  static Json json_of(const Value& value) {
    if constexpr (Optional<Value>) {
      return value ? Json(*value) : Json();
    } else if constexpr (Enum<Value>) {
      return name_of(value);
    } else if constexpr (Text<Value>) {
      return value.empty() ? Json() : Json(value);
    } else if constexpr (std::same_as<Value, Expressions>) {
      Json by_label = Json::object();
      for (const auto& [label, text] : value) by_label[label] = text;
      return by_label;
    } else {
      return value;
    }
  }

  friend void to_json(Json& json, const JobRequest& request) { json = request.given_; }
  friend void from_json(const Json& json, JobRequest& request) { request.given_ = json; }

 private:
  template <typename Value>
  static Value value_in(const Json& json) {
    if constexpr (Optional<Value>) {
      return json.get<typename Value::value_type>();
    } else if constexpr (Enum<Value>) {
      return enum_named<Value>(json.get<std::string>()).value();
    } else if constexpr (std::same_as<Value, Expressions>) {
      Expressions all;
      for (const auto& [label, text] : json.items()) all.push_back({label, text});
      return all;
    } else {
      return json.get<Value>();
    }
  }

  Json given_ = Json::object();
};

template <typename Value>
Option<Value>::operator AnyOption() const {
  Parameter parameter{.name = std::string(name),
                      .type = type,
                      .help = std::string(help),
                      .minimum = minimum,
                      .maximum = maximum,
                      .on_by_default = on_by_default,
                      .flag = std::string(flag),
                      .short_flag = std::string(short_flag)};
  if constexpr (Enum<Value>) parameter.choices = names_of<Value>();
  return {parameter, label, JobRequest::json_of(fallback()), harmless};
}

}  // namespace counterbook::profiler
