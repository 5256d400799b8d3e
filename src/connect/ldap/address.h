#pragma once

#include <cstdint>
#include <string>

#include "plan/connection.h"

namespace tenon::connect::ldap {

enum class Security : uint8_t { None, StartTls, Tls };

/// Where a connection leads, and how it is protected.
struct Address {
  /// With only its scheme, host and port, so that it may be shown.
  std::string url;
  Security security = Security::None;
};

/// `ldap://` uses StartTLS, unless it stays on this machine or `starttls:` says otherwise. Throws for a URL that does
/// not name one server.
Address address_of(const plan::Connection& connection);

}  // namespace tenon::connect::ldap
