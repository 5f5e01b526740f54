#pragma once

#include <optional>
#include <vector>

#include "server/api/operation.hpp"
#include "server/http/message.hpp"

namespace counterbook::http {

using Route = api::AnyOperation;

// Every operation. A GET that takes a list is also here as a POST, because a URL holds few names.
const std::vector<Route>& routes();

// The path's parameters, if the request's path is the route's.
std::optional<TextPairs> match(const Route& route, const Request& request);

// Whether the path is a private operation's, or begins as one does and is no open one's.
bool needs_token(const Request& request);

// A large body is only read from a client that has shown the token. With no profiling there is
// none.
std::size_t most_body_bytes(bool is_profiling, const Request& request);

inline bool only_in_body(const Parameter& parameter) {
  return parameter.type == Parameter::Type::pairs || parameter.type == Parameter::Type::words ||
         parameter.type == Parameter::Type::file;
}

}  // namespace counterbook::http
