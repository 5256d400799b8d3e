#include "lsp/server.h"

#include <nlohmann/json.hpp>

#include "lsp/framing.h"
#include "lsp/places.h"
#include "lsp/requests.h"

namespace tenon::lsp {
namespace {

/// From the protocol.
enum class ErrorCode : int {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  NotInitialized = -32002,
  RequestFailed = -32803,
};

class Server {
 public:
  explicit Server(std::ostream& output) : output_(output) {}

  /// False once the editor says `exit`.
  bool receive(const std::string& text) {
    const Json message = Json::parse(text, nullptr, false);
    if (!message.is_object()) {
      refuse(nullptr, ErrorCode::ParseError, "the message is not a JSON object");
      return true;
    }
    const Json id = message.value("id", Json());
    try {
      const std::string method = message.value("method", "");
      const Json params = message.value("params", Json::object());
      if (method == "exit") return false;
      if (!method.empty()) id.is_null() ? take_notice(method, params) : answer(id, method, params);
    } catch (const Json::exception& error) {
      complain(id, ErrorCode::InvalidParams, error.what());
    } catch (const Failure& failure) {
      complain(id, ErrorCode::RequestFailed, failure.message + (failure.hint.empty() ? "" : "; " + failure.hint));
    }
    return true;
  }

  bool was_shut_down() const { return shut_down_; }

 private:
  void answer(const Json& id, const std::string& method, const Json& params) {
    if (shut_down_) return refuse(id, ErrorCode::InvalidRequest, "the server has been shut down");
    if (method == "initialize") return reply(id, initialize(params));
    if (!initialized_) return refuse(id, ErrorCode::NotInitialized, "`initialize` must come first");
    if (method == "shutdown") {
      shut_down_ = true;
      return reply(id, nullptr);
    }
    const Handler handler = find_handler(method);
    handler ? reply(id, handler(editor_, params))
            : refuse(id, ErrorCode::MethodNotFound, "there is no method " + method);
  }

  Json initialize(const Json& params) {
    initialized_ = true;
    for (const Json& folder : params.value("workspaceFolders", Json())) {
      editor_.folders.push_back(path_of(folder.at("uri").get<std::string>()));
    }
    if (const Json root = params.value("rootUri", Json()); editor_.folders.empty() && root.is_string()) {
      editor_.folders.push_back(path_of(root.get<std::string>()));
    }
    return {{"capabilities", capabilities()}, {"serverInfo", {{"name", "tenon"}}}};
  }

  void take_notice(const std::string& method, const Json& params) {
    const bool about_document = method.starts_with("textDocument/did");
    if (!initialized_ || (!about_document && method != "workspace/didChangeWatchedFiles")) return;
    if (method != "textDocument/didChange") editor_.workspace.refresh();
    if (about_document) update_document(method, params);
    // One file's functions are used by others.
    for (const auto& [file, uri] : editor_.open_files) publish(uri, diagnose(editor_, file));
  }

  void update_document(const std::string& method, const Json& params) {
    const std::string uri = params.at("textDocument").at("uri");
    if (method == "textDocument/didClose") {
      editor_.workspace.forget_text(path_of(uri));
      std::erase_if(editor_.open_files, [&](const auto& open) { return open.second == uri; });
      publish(uri, Json::array());
    } else if (method != "textDocument/didSave") {
      const Json& changes = params.at(method == "textDocument/didOpen" ? "textDocument" : "contentChanges");
      if (changes.empty()) return;
      const Json& latest = changes.is_array() ? changes.back() : changes;
      editor_.open_files[editor_.workspace.set_text(path_of(uri), latest.at("text")).path()] = uri;
    }
  }

  void publish(const std::string& uri, Json diagnostics) {
    send({{"method", "textDocument/publishDiagnostics"},
          {"params", {{"uri", uri}, {"diagnostics", std::move(diagnostics)}}}});
  }

  void reply(const Json& id, Json result) {
    Json message{{"id", id}};
    message["result"] = std::move(result);
    send(std::move(message));
  }

  void refuse(const Json& id, ErrorCode code, const std::string& message) {
    send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
  }

  /// A notification has no answer to carry an error, so that goes to the editor's log.
  void complain(const Json& id, ErrorCode code, const std::string& message) {
    if (!id.is_null()) return refuse(id, code, message);
    send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", message}}}});
  }

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    write_message(output_, message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  std::ostream& output_;
  Editor editor_;
  bool initialized_ = false;
  bool shut_down_ = false;
};

}  // namespace

ExitStatus serve(std::istream& input, std::ostream& output) {
  Server server(output);
  for (std::optional<std::string> message; (message = read_message(input)) && server.receive(*message);) {
  }
  return server.was_shut_down() ? ExitStatus::Done : ExitStatus::Failed;
}

}  // namespace tenon::lsp
