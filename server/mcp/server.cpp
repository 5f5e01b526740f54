#include "server/mcp/server.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <poll.h>

#include <deque>

#include "base/process/spawn.hpp"
#include "base/terminal/terminal.hpp"
#include "base/version.hpp"
#include "server/mcp/tools.hpp"

namespace counterbook::mcp {

namespace {

constexpr std::size_t most_message_bytes = 1 << 20;
constexpr const char* stateless_revision = "2026-07-28";
constexpr std::array revisions_with_initialize{"2025-11-25", "2025-06-18", "2025-03-26",
                                               "2024-11-05"};

// JSON-RPC's, and the protocol's own.
enum Code {
  parse_error = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_params = -32602,
  unknown_revision = -32022
};

Json error(Code code, const std::string& message) {
  return {{"error", {{"code", code}, {"message", message}}}};
}

// Takes over standard input, so that no profiled program reads the client's messages.
class Lines {
 public:
  Lines() : input_(checked(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "standard input")) {
    dup2(open_null().get(), STDIN_FILENO);
  }

  // None at the end, or where none has come within the wait. A line past the limit is cut there.
  std::optional<std::string> next(int wait_ms) {
    pollfd readable{input_.get(), POLLIN, 0};
    while (read_.find('\n') == read_.npos && TEMP_FAILURE_RETRY(poll(&readable, 1, wait_ms)) > 0) {
      std::array<char, piece_bytes> piece{};
      const auto count = TEMP_FAILURE_RETRY(read(input_.get(), piece.data(), piece.size()));
      if (count <= 0) return read_.empty() ? std::nullopt : std::optional(std::exchange(read_, {}));
      read_.resize(std::min(read_.size(), most_message_bytes + 1));
      read_.append(piece.data(), count);
    }
    const std::size_t end = read_.find('\n');
    if (end == read_.npos) return std::nullopt;
    std::string line = read_.substr(0, end);
    read_.erase(0, end + 1);
    return line;
  }

 private:
  Descriptor input_;
  std::string read_;
};

class Server {
 public:
  Server(api::Service& service, bool allows_profiling)
      : service_(service), tools_(tools_for(allows_profiling)) {
    service.attach(
        {profiler::Streams::kept, [this](const profiler::Job& job) { listen_during(job); }});
  }

  void run() {
    while (true) {
      while (waiting_.empty()) {
        const auto line = lines_.next(-1);
        if (!line) return;
        take(*line);
      }
      const Json request = std::move(waiting_.front());
      waiting_.pop_front();
      serving_ = request["id"];
      const Json reply = reply_to(request);
      if (const Json id = std::exchange(serving_, nullptr); !id.is_null()) send(id, reply);
    }
  }

 private:
  static void send(const Json& id, const Json& reply) {
    Json message{{"jsonrpc", "2.0"}, {"id", id}};
    message.update(reply);
    fmt::println("{}", to_text(message));
    finish_writing(stdout);
  }

  void take(const std::string& line) {
    if (trimmed(line).empty()) return;
    const auto is_shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < 16; };
    Json message = line.size() > most_message_bytes ? Json(Json::value_t::discarded)
                                                    : Json::parse(line, is_shallow, false);
    if (message.is_discarded())
      return send(nullptr, error(parse_error, "A message is one line of JSON, of at most 1 MiB."));
    if (!message.is_object() || !message["method"].is_string() ||
        !(message["params"].is_object() || message["params"].is_null())) {
      return send(message.is_object() ? message["id"] : Json(),
                  error(invalid_request, "This is no JSON-RPC request."));
    }
    if (message["method"] == "notifications/cancelled") {
      const Json id = message["params"]["requestId"];
      if (id == serving_) serving_ = nullptr;
      std::erase_if(waiting_, [&](const Json& request) { return request["id"] == id; });
    } else if (message["id"].is_null()) {
      return;  // a notification gets no answer
    } else if (message["method"] == "ping") {
      send(message["id"], {{"result", Json::object()}});
    } else {
      waiting_.push_back(std::move(message));
    }
  }

  void listen_during(const profiler::Job& job) {
    while (const auto line = lines_.next(0)) take(*line);
    if (serving_.is_null() && !job.finished()) service_.profiler().cancel(job.id);
  }

  Json reply_to(Json request) try {
    Json& params = request["params"];
    const Json revision = params["_meta"]["io.modelcontextprotocol/protocolVersion"];
    if (!revision.is_null() && revision != stateless_revision) {
      Json refusal = error(unknown_revision, "This revision of the protocol is not supported.");
      refusal["error"]["data"] = {{"supported", {stateless_revision}}, {"requested", revision}};
      return refusal;
    }
    Json reply = reply_to(request["method"], params);
    if (reply.contains("result") && !revision.is_null()) {
      reply["result"].update({{"resultType", "complete"},
                              {"_meta", {{"io.modelcontextprotocol/serverInfo", about()}}}});
      if (request["method"] != "tools/call")
        reply["result"].update({{"ttlMs", 3'600'000}, {"cacheScope", "private"}});
    }
    return reply;
  } catch (const Json::exception&) {
    return error(invalid_params, "The request's params have the wrong form.");
  }

  static Json about() { return {{"name", "counterbook"}, {"version", version()}}; }

  Json reply_to(const std::string& method, Json& params) {
    Json result{{"capabilities", {{"tools", Json::object()}}}};
    if (method == "initialize") {
      const bool is_known = std::ranges::count(revisions_with_initialize,
                                               params["protocolVersion"].get<std::string>()) > 0;
      result["protocolVersion"] =
          is_known ? params["protocolVersion"] : Json(revisions_with_initialize.front());
      result["serverInfo"] = about();
    } else if (method == "server/discover") {
      result["supportedVersions"] = {stateless_revision};
    } else if (method == "tools/list") {
      result = Json::object();
      for (const Tool& tool : tools_) result["tools"].push_back(tool.description());
    } else if (method == "tools/call") {
      return call(params["name"], params.value("arguments", Json::object()));
    } else {
      return error(unknown_method, "There is no method " + quoted_excerpt(method) + '.');
    }
    return {{"result", result}};
  }

  Json call(const std::string& name, const Json& arguments) {
    const auto tool = std::ranges::find(tools_, name, &Tool::name);
    if (tool == tools_.end()) {
      return error(
          invalid_params,
          fmt::format(
              "There is no tool {}. Those that run programs or read jobs need --allow-profile.",
              quoted_excerpt(name)));
    }
    if (!arguments.is_object()) return error(invalid_params, "`arguments` must be an object.");
    const auto result = [](const std::string& text, bool is_error) {
      return Json{{"result",
                   {{"content", Json::array({{{"type", "text"}, {"text", text}}})},
                    {"isError", is_error}}}};
    };
    try {
      return result(tool->call(service_, arguments), false);
    } catch (const Error& failure) {
      const std::string others = first_few(failure.suggestions());
      return result(fmt::format("{}: {:.4000}{:.2000}", failure.code(), failure.what(),
                                others.empty() ? "" : "\nTry: " + others),
                    true);
    }
  }

  api::Service& service_;
  std::vector<Tool> tools_;
  Lines lines_;
  std::deque<Json> waiting_;
  Json serving_;  // the request's id, until it is answered or cancelled
};

}  // namespace

void serve(api::Service& service, bool allows_profiling) {
  Server(service, allows_profiling).run();
}

}  // namespace counterbook::mcp
