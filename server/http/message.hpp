#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/api/arguments.hpp"

// HTTP messages as plain values, so that only the listener includes the HTTP library.
namespace counterbook::http {

struct Request {
  std::string method;                 // HEAD arrives as GET
  std::vector<std::string> segments;  // of the path, decoded, without empty ones
  api::TextPairs query;
  std::string host;
  std::string local_address;
  std::string origin;
  std::string fetch_site;  // Sec-Fetch-Site
  std::string authorization;
  std::string accept_encoding;
  std::string if_none_match;
  std::string body;
  std::function<bool()> client_left;
};

struct Response {
  int status = 200;
  std::string content_type;
  api::TextPairs headers;
  std::shared_ptr<const std::string> body;
  std::function<std::string()> more;  // later pieces of the body, and then an empty one
};

}  // namespace counterbook::http
