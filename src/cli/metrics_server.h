#pragma once

#include <memory>
#include <mutex>
#include <thread>

#include "run/session.h"

namespace httplib {
class Server;
}

namespace tenon::cli {

/// Serves the latest pulse of a following run at http://127.0.0.1:PORT/metrics, for as long as it lives.
class MetricsServer {
 public:
  MetricsServer(const plan::Program& program, int port, run::Session& session);
  ~MetricsServer();

 private:
  run::Session& session_;
  std::mutex mutex_;
  run::Pulse pulse_;
  std::unique_ptr<httplib::Server> server_;
  std::thread thread_;
};

}  // namespace tenon::cli
