#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "catalog/json.hpp"

// Typed values as the fields of an answer.
namespace counterbook::api {

inline Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  if (!value) return nullptr;
  if constexpr (std::is_enum_v<Value>) {
    return name_of(*value);
  } else {
    return *value;
  }
}

struct Member {
  const char* name;
  mutable Json value;
};

// For answers that are made often. A braced Json makes an array of each member first, and copies
// all earlier members each time that it grows.
inline void add_members(Json& to, std::initializer_list<Member> members) {
  Json::object_t object;
  object.reserve(to.size() + members.size());
  for (auto& [name, value] : to.get_ref<Json::object_t&>())
    object.emplace_back(name, std::move(value));
  for (const Member& member : members) object.emplace_back(member.name, std::move(member.value));
  to = std::move(object);
}

inline Json object_of(std::initializer_list<Member> members) {
  Json object = Json::object();
  add_members(object, members);
  return object;
}

template <typename Items, typename Render>
Json array_from(const Items& items, Render render) {
  Json result = Json::array();
  for (const auto& item : items) result.push_back(render(item));
  return result;
}

template <typename Enum>
std::vector<std::string> names_of(const std::vector<Enum>& values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const Enum value : values) names.emplace_back(name_of(value));
  return names;
}

// The names of an enumeration's values, given its last one.
template <typename Enum>
std::vector<std::string> names_through(Enum last) {
  std::vector<std::string> names;
  for (int i = 0; i <= static_cast<int>(last); ++i) names.emplace_back(name_of(Enum(i)));
  return names;
}

}  // namespace counterbook::api
