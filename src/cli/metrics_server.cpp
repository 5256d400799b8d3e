#include "cli/metrics_server.h"

#include <fmt/format.h>
#include <httplib.h>

#include "base/usage_error.h"
#include "run/follow/metrics.h"

namespace tenon::cli {

MetricsServer::MetricsServer(const plan::Program& program, int port, run::Session& session)
    : session_(session), server_(std::make_unique<httplib::Server>()) {
  server_->new_task_queue = [] { return new httplib::ThreadPool(2); };
  server_->set_payload_max_length(0).set_keep_alive_max_count(1).set_keep_alive_timeout(1);
  // The library's default would let a second run share the port.
  server_->set_socket_options([](int socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server_->Get("/metrics", [this, &program](const httplib::Request&, httplib::Response& response) {
    const std::lock_guard lock(mutex_);
    response.set_content(run::format_metrics(program, pulse_), "text/plain; version=0.0.4; charset=utf-8");
  });
  if (!server_->bind_to_port("127.0.0.1", port)) {
    throw usage_error(fmt::format("--metrics cannot listen on port {}", port), "choose one that is free");
  }
  session.on_pulse = [this](run::Pulse pulse) {
    const std::lock_guard lock(mutex_);
    pulse_ = std::move(pulse);
  };
  thread_ = std::thread([this] { server_->listen_after_bind(); });
  // It can be stopped only once it runs.
  while (!server_->is_running()) std::this_thread::yield();
}

MetricsServer::~MetricsServer() {
  session_.on_pulse = nullptr;
  server_->stop();
  thread_.join();
}

}  // namespace tenon::cli
