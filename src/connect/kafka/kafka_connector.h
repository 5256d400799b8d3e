#pragma once

#include "connect/connector.h"

namespace tenon::connect {

/// Serves `topic(…)`.
std::unique_ptr<Connector> make_kafka_connector(const Context& context);

}  // namespace tenon::connect
