#include "server/http/server.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <condition_variable>

#include "catalog/cupti_release.hpp"
#include "server/http/router.hpp"
#include "server/http/routes.hpp"

namespace counterbook::http {

namespace {

std::string url_of(const std::string& host, int port) {
  if (host == "0.0.0.0") return url_of("127.0.0.1", port);
  if (host == "::") return url_of("::1", port);
  const bool ipv6 = host.find(':') != std::string::npos;
  return fmt::format("http://{}:{}", ipv6 ? '[' + host + ']' : host, port);
}

std::vector<std::string> host_names(const ServerOptions& options) {
  std::vector<std::string> names = options.allowed_hosts;
  names.push_back(options.host);
  return names;
}

// A lookup that meets damage throws the catalog away, at any time.
void keep_catalog_built(api::Service& service, const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any pause;
  try {
    for (; !stop.stop_requested();
         pause.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; })) {
      if (service.catalog().build_status().complete) continue;
      spdlog::info("Building the catalog. Until it is done, some answers take longer.");
      service.catalog().build({}, stop);
      if (!stop.stop_requested()) spdlog::info("The catalog is complete.");
    }
  } catch (const std::exception& failure) {
    spdlog::error("The catalog's build stopped: {}", failure.what());
  }
}

// The catalog is still of use where the jobs database is not.
void start_jobs(api::Service& service) {
  try {
    service.profiler().start_queue();
  } catch (const Error& error) {
    spdlog::error("No job can run: {}", error.what());
  }
}

}  // namespace

Server::Server(api::Service& service, const ServerOptions& options)
    : service_(service),
      listener_(options.host, options.port),
      access_(host_names(options), options.token),
      url_(url_of(options.host, listener_.port())) {
  // Without CUPTI nothing can be answered, which is best said now.
  spdlog::info("Using CUPTI {} from {}", catalog::cupti_version(), catalog::cupti_path().string());
  if (service.profiling()) start_jobs(service);
  builder_ =
      std::jthread([this](const std::stop_token& stop) { keep_catalog_built(service_, stop); });
  acceptor_ = std::jthread([this] {
    listener_.run({.screen = [this](const Request& request) { return access_.refusal(request); },
                   .answer = [this](const Request& request) { return respond(service_, request); },
                   .most_body_bytes = std::bind_front(most_body_bytes, service_.profiling())});
  });
}

Server::~Server() {
  builder_.request_stop();
  service_.stop_planning();
  listener_.stop();
}

}  // namespace counterbook::http
