#pragma once

#include "check/connections.h"
#include "check/server_endpoints.h"

namespace tenon::check {

ConnectionKind ldap_connection();
ServerEndpoint entries_endpoint();

}  // namespace tenon::check
