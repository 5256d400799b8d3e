#include "server/server.h"

#include <fmt/ranges.h>
#include <httplib.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <fstream>
#include <mutex>
#include <thread>

#include "base/usage_error.h"
#include "ide/canvas/codes.h"
#include "ide/canvas/studio.h"
#include "server/api.h"
#include "server/embedded.h"

namespace tenon::server {
namespace {

namespace fs = std::filesystem;
using httplib::Request;
using httplib::Response;
using Handled = httplib::Server::HandlerResponse;

constexpr const char* loopback = "127.0.0.1";
/// Room for a file of 16 MiB in Base64.
constexpr uint64_t most_body_bytes = uint64_t{24} << 20;
constexpr size_t threads = 16;

std::string make_token() {
  std::array<unsigned char, 24> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Failure(codes::refused, "the machine gives no random bytes");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

const char* media_type(const fs::path& name) {
  static const std::map<std::string, const char*> types = {{".html", "text/html; charset=utf-8"},
                                                           {".js", "text/javascript; charset=utf-8"},
                                                           {".css", "text/css; charset=utf-8"},
                                                           {".svg", "image/svg+xml"},
                                                           {".woff2", "font/woff2"}};
  const auto found = types.find(name.extension());
  return found == types.end() ? "application/octet-stream" : found->second;
}

void turn_away(Response& response, int status, std::string message) {
  response.status = status;
  response.set_content(spell_refusal({codes::not_admitted, std::move(message)}), "application/json");
}

/// Decides from its head whether a request may come in.
class Gate {
 public:
  explicit Gate(int port) : port_(port) {}

  std::string address() const { return fmt::format("http://{}:{}/?token={}", loopback, port_, token_); }

  bool admits(const Request& request, Response& response) const {
    const std::string host = request.get_header_value("Host");
    if (request.get_header_value_count("Host") != 1 || !is_own(host))
      return turn_away(response, 403, "this request is for another host"), false;
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
      return turn_away(response, 403, "this request comes from another site"), false;
    // The page's scripts and styles are the same for everyone, and a browser asks for them with no token.
    const bool is_public = request.method == "GET" && request.path != "/index.html" && files.contains(name_of(request));
    const std::string given =
        request.path == "/" ? "Bearer " + request.get_param_value("token") : request.get_header_value("Authorization");
    if ((!is_public || request.path == "/") && !is_token(given))
      return turn_away(response, 401, "the token is missing or wrong: open the address that `tenon serve` printed"),
             false;
    if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
        (request.method != "GET" && !request.has_header("Content-Length")))
      return turn_away(response, 411, "a request must be plain, and state its length"), false;
    if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) > most_body_bytes)
      return turn_away(response, 413, "this request is too large: a file may have 16 MiB"), false;
    return true;
  }

  static std::string_view name_of(const Request& request) {
    return request.path.size() <= 1 ? "index.html" : std::string_view(request.path).substr(1);
  }

  const EmbeddedFiles files = page_files();

 private:
  bool is_own(const std::string& host) const {
    const std::string port = port_ == 80 && !host.contains(':') ? "" : fmt::format(":{}", port_);
    return host == loopback + port || host == "localhost" + port;
  }

  bool is_token(const std::string& given) const {
    const std::string wanted = "Bearer " + token_;
    return given.size() == wanted.size() && CRYPTO_memcmp(given.data(), wanted.data(), wanted.size()) == 0;
  }

  int port_;
  std::string token_ = make_token();
};

int bind(httplib::Server& server, int wanted) {
  // The library's default would let another program listen on the same port.
  server.set_socket_options([](int socket) {
    const int on = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  server.set_tcp_nodelay(true);
  const int port = wanted == 0                             ? server.bind_to_any_port(loopback)
                   : server.bind_to_port(loopback, wanted) ? wanted
                                                           : -1;
  if (port < 0) {
    throw usage_error(fmt::format("cannot listen on port {}: {}", wanted, std::strerror(errno)),
                      "leave --port out to take any free port");
  }
  return port;
}

void listen(const Settings& settings, Api& api, const std::atomic<bool>& stop) {
  httplib::Server server;
  const Gate gate(bind(server, settings.port));
  std::mutex one_at_a_time;
  server.new_task_queue = [] { return new httplib::ThreadPool(threads); };
  server.set_payload_max_length(most_body_bytes);
  // The body of a request that is turned away is not read, so it must not be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  server.set_default_headers({{"Content-Security-Policy",
                               "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
                               "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Referrer-Policy", "no-referrer"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    // Packing an answer would take longer than sending it over loopback.
    const_cast<Request&>(request).headers.erase("Accept-Encoding");
    if (!gate.admits(request, response)) return Handled::Handled;
    if (request.method == "POST" && request.path.starts_with("/api/")) return Handled::Unhandled;
    if (const auto file = gate.files.find(Gate::name_of(request));
        request.method == "GET" && file != gate.files.end()) {
      response.set_content(file->second.data(), file->second.size(), media_type(file->first));
    } else if (request.path == "/") {
      response.set_content("This program was built without the designer's page. Build it with ./do build.\n",
                           "text/plain");
    } else {
      turn_away(response, 404, "there is nothing at this address");
    }
    return Handled::Handled;
  });
  server.Post(R"(/api/(\w{1,40}))", [&](const Request& request, Response& response) {
    const std::lock_guard lock(one_at_a_time);
    const Reply reply = api.answer(request.matches[1], request.body);
    response.status = reply.status;
    response.set_content(reply.json, "application/json");
  });
  const std::jthread stopper([&](const std::stop_token& ended) {
    while (!ended.stop_requested()) {
      if (stop && server.is_running()) return server.stop();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  });
  settings.on_listening(gate.address());
  server.listen_after_bind();
}

}  // namespace

void serve(const Settings& settings, const std::atomic<bool>& stop) {
  std::optional<ide::canvas::TemporaryFolder> copy;
  const fs::path folder = settings.folder ? *settings.folder : copy.emplace("tenon").path() / "sample";
  for (const auto& [name, bytes] : copy ? sample_files() : EmbeddedFiles()) {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << bytes;
  }
  Api api(folder, copy.has_value());
  const auto fingerprint = [&] { return copy ? ide::canvas::Folder(folder).survey().fingerprint : 0; };
  const uint64_t untouched = fingerprint();
  settings.say(fmt::format("The designer works in {}. Open this address, and stop with Ctrl-C:",
                           copy ? "a copy of the sample workspace" : folder.string()));
  listen(settings, api, stop);
  const std::vector<fs::path> unsaved = api.close();
  for (const fs::path& kept : unsaved) settings.say("Unsaved edits were kept in " + kept.string());
  if (!copy || (unsaved.empty() && fingerprint() == untouched)) return;
  copy->keep();
  settings.say("Your changes to the sample are in " + folder.string());
}

}  // namespace tenon::server
