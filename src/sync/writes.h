#pragma once

#include <functional>

#include "sync/changes.h"
#include "sync/schema.h"

namespace tenon::sync {

/// Sends writes that do not depend on each other, as `Target::write` does.
using Send = std::function<void(std::span<const Write> writes, const std::function<void(size_t place)>& done)>;

/// Turns the changes into writes, and sends them in an order that the target accepts. A run that stops after any of
/// them leaves what the next run can finish. `on_written` gets each change whose last write has succeeded.
void send_changes(Changes& changes, Schema& schema, const Send& send, const std::function<void(Change&)>& on_written);

}  // namespace tenon::sync
