#pragma once

#include "check/server_endpoints.h"

namespace tenon::check {

ServerEndpoint table_endpoint();
ServerEndpoint query_endpoint();

}  // namespace tenon::check
