#pragma once

#include <memory>

#include "connect/connector.h"
#include "connect/ldap/directory.h"

namespace tenon::connect::ldap {

std::unique_ptr<Destination> open_flow_target(std::shared_ptr<Directory> directory, const plan::Endpoint& endpoint);

}  // namespace tenon::connect::ldap
