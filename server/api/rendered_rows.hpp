#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "catalog/json.hpp"

namespace counterbook::api {

// The JSON text of values that outlive it unchanged, made once each. Writing a hundred rows anew
// costs many times more than finding them.
template <typename Value>
class RenderedRows {
 public:
  const std::string& text_of(const Value& value, Json (*render)(const Value&)) {
    const std::lock_guard lock(mutex_);
    const std::string*& text = texts_[&value];
    if (text == nullptr) {
      const std::string fresh = to_text(render(value));  // its copy has no spare capacity
      text = &*distinct_.insert(fresh).first;
    }
    return *text;
  }

 private:
  std::mutex mutex_;
  std::unordered_set<std::string> distinct_;  // most chips have the same rows
  std::unordered_map<const Value*, const std::string*> texts_;
};

}  // namespace counterbook::api
