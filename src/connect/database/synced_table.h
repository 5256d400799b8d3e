#pragma once

#include <memory>
#include <string>

#include "connect/database/database.h"
#include "sync/target.h"

namespace tenon::connect {

/// A table as a sync's target. One that is missing is empty, and is created by the first write. `name` is for messages.
std::unique_ptr<sync::Target> open_synced_table(Database& database, const plan::Endpoint& endpoint, std::string name);

}  // namespace tenon::connect
