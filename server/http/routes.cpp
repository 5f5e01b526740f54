#include "server/http/routes.hpp"

#include <algorithm>

#include "server/http/openapi.hpp"

namespace counterbook::http {

namespace {

std::vector<Route> make_routes() {
  std::vector<Route> all;
  for (Route route : api::all_operations()) {
    all.push_back(route);
    api::Description& about = route.about;
    if (about.method == "GET" &&
        std::ranges::count(about.parameters, Parameter::Type::names, &Parameter::type) > 0) {
      about.method = "POST";
      about.id += "_by_post";
      all.push_back(route);
    }
  }
  all.push_back(get_openapi());
  return all;
}

}  // namespace

const std::vector<Route>& routes() {
  static const std::vector<Route> all = make_routes();
  return all;
}

std::optional<TextPairs> match(const Route& route, const Request& request) {
  std::string_view pattern = route.about.path;
  TextPairs found;
  for (const std::string& segment : request.segments) {
    if (pattern.empty()) return std::nullopt;
    const std::string_view part = pattern.substr(1, pattern.find('/', 1) - 1);
    pattern.remove_prefix(part.size() + 1);
    if (part.starts_with('{')) {
      found.emplace_back(part.substr(1, part.size() - 2), segment);
    } else if (part != segment) {
      return std::nullopt;
    }
  }
  if (!pattern.empty()) return std::nullopt;
  return found;
}

std::size_t most_body_bytes(bool is_profiling, const Request& request) {
  const bool uploads = std::ranges::any_of(routes(), [&](const Route& route) {
    return !route.about.upload.empty() && match(route, request);
  });
  return is_profiling && uploads ? api::most_upload_bytes : 1 << 20;
}

bool needs_token(const Request& request) {
  bool is_near_private = false;
  for (const Route& route : routes()) {
    if (route.about.access == api::Access::open) {
      if (match(route, request)) return false;
    } else if (!request.segments.empty()) {
      is_near_private |= pieces(route.about.path, "/").front() == request.segments.front();
    }
  }
  return is_near_private;
}

}  // namespace counterbook::http
