#pragma once

#include "check/connections.h"
#include "check/server_endpoints.h"

namespace tenon::check {

ConnectionKind kafka_connection();
/// Its `format:` becomes the name of a file format, and its options those for one record of it.
ServerEndpoint topic_endpoint();

}  // namespace tenon::check
