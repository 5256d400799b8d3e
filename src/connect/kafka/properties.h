#pragma once

#include <chrono>

#include "plan/connection.h"

namespace tenon::connect::kafka {

/// How long the brokers may be silent.
std::chrono::milliseconds timeout_of(const plan::Connection& connection);

/// librdkafka's properties for a connection, in which a later one overrides an earlier. `settings:` comes after
/// `defaults`, and a `Failure` is thrown if it names one that Tenon must decide.
TextPairs properties_of(const plan::Connection& connection, TextPairs defaults);

/// The text with the connection's passwords and secrets blanked out.
std::string without_secrets(std::string text, const plan::Connection& connection);

}  // namespace tenon::connect::kafka
