#pragma once

#include <optional>
#include <string>

#include "plan/connection.h"

namespace tenon::connect::mariadb {

/// `mariadb://user:password@host:port/database?option=value&…`, taken apart and with its %XX decoded.
struct Address {
  enum class Tls : uint8_t { Disable, Prefer, Require, VerifyFull };

  /// Throws a `Failure` that quotes no part of the URL.
  explicit Address(const plan::Connection& connection);

  std::string user;
  std::string password;
  std::string host;
  unsigned port = 0;
  std::string database;
  std::string socket;
  Tls tls = Tls::Prefer;
  std::string authority_file;
  std::string certificate_file;
  std::string key_file;
  unsigned connect_seconds = 10;
};

}  // namespace tenon::connect::mariadb
