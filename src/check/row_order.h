#pragma once

#include "check/session.h"

namespace tenon::check {

/// Warns of a step whose result depends on the order of a table or directory, and refuses a `limit` behind a cursor.
void check_row_order(Session& session);

}  // namespace tenon::check
