#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace tenon::server {

struct Settings {
  /// With none, a temporary copy of the sample workspace is served.
  std::optional<std::filesystem::path> folder;
  /// 0 for any that is free.
  int port = 0;
  std::function<void(const std::string& address)> on_listening;
  std::function<void(const std::string& message)> say;
};

/// Serves the designer on loopback until the flag is true.
void serve(const Settings& settings, const std::atomic<bool>& stop);

}  // namespace tenon::server
