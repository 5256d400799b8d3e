#pragma once

#include <memory>

#include "connect/connector.h"

namespace tenon::connect {

/// `entries` endpoints. libldap is loaded when the first is used.
std::unique_ptr<Connector> make_ldap_connector(Context& context);

}  // namespace tenon::connect
