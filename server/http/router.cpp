#include "server/http/router.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "server/http/access.hpp"
#include "server/http/page.hpp"
#include "server/http/problem.hpp"
#include "server/http/routes.hpp"

namespace counterbook::http {

namespace {

// The path's parameters, if it fits the pattern.
std::optional<api::TextPairs> match(std::string_view pattern,
                                    const std::vector<std::string>& segments) {
  api::TextPairs found;
  for (const std::string& segment : segments) {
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

Response call(api::Service& service, const Route& route, const Request& request,
              api::TextPairs texts) {
  for (const auto& [name, text] : request.query) {
    for (const api::Parameter& parameter : route.operation.parameters) {
      if (parameter.name == name && only_in_body(parameter)) {
        throw api::invalid_arguments(fmt::format("`{}` goes in the JSON body of a POST.", name));
      }
    }
    texts.emplace_back(name, text);
  }
  const api::Arguments arguments(route.operation.parameters, texts,
                                 api::parse_fields(request.body));
  api::Answer answer = service.call(route.operation, arguments, request.client_left);

  const bool csv = answer.format == api::Answer::Format::csv;
  Response response{.status = route.status,
                    .content_type = csv ? "text/csv; charset=utf-8" : "application/json",
                    .body = std::move(answer.text),
                    .more = std::move(answer.more)};
  if (!answer.created.empty()) {
    response.headers.emplace_back("Location", route.path + '/' + answer.created);
  }
  if (request.segments.front() == guarded_segment) {
    response.headers.emplace_back("Cache-Control", "no-store");
  }
  return response;
}

Response dispatch(api::Service& service, const Request& request) {
  if (auto page = page_response(request)) return *std::move(page);

  std::vector<std::string> methods;
  for (const Route& route : routes()) {
    auto texts = match(route.path, request.segments);
    if (!texts) continue;
    if (route.method == request.method) return call(service, route, request, *std::move(texts));
    methods.push_back(route.method);
  }
  if (methods.empty()) {
    const std::string path = fmt::format("/{}", fmt::join(request.segments, "/"));
    return problem(404, "unknown_route",
                   fmt::format("There is nothing to {} at {}. /openapi.json lists the routes.",
                               request.method, api::quoted_excerpt(path)));
  }
  const std::string allowed = fmt::to_string(fmt::join(methods, ", "));
  Response response = problem(405, "method_not_allowed",
                              fmt::format("This route takes {}, not {}.", allowed, request.method));
  response.headers.emplace_back("Allow", allowed);
  return response;
}

}  // namespace

Response respond(api::Service& service, const Request& request) {
  try {
    return dispatch(service, request);
  } catch (const Error& error) {
    return problem(error);
  } catch (const std::exception& fault) {
    spdlog::error("A {} request failed: {:?}", request.method, std::string_view(fault.what()));
    return problem(fault);
  }
}

}  // namespace counterbook::http
