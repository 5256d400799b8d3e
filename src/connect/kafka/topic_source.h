#pragma once

#include "connect/connector.h"

namespace tenon::connect::kafka {

std::unique_ptr<Feed> follow_topic(const plan::Endpoint& topic, const Usage& usage, std::string_view position,
                                   const Context& context);

/// From the beginning to about the present end. It commits nothing.
std::unique_ptr<formats::Reader> read_topic(const plan::Endpoint& topic, const Usage& usage, const Context& context);

}  // namespace tenon::connect::kafka
