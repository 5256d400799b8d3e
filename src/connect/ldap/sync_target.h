#pragma once

#include <memory>

#include "connect/ldap/directory.h"
#include "sync/target.h"

namespace tenon::connect::ldap {

std::unique_ptr<sync::Target> open_sync_target(std::shared_ptr<Directory> directory, const plan::Endpoint& endpoint);

}  // namespace tenon::connect::ldap
