#pragma once

#include "connect/kafka/producer.h"

namespace tenon::connect::kafka {

/// Writes a message for each row.
std::unique_ptr<Destination> write_topic(const plan::Endpoint& topic, std::shared_ptr<Producer> producer);

}  // namespace tenon::connect::kafka
