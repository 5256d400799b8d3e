#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "check/endpoints.h"

namespace tenon::check {

/// An endpoint of the form `name(connection, text, options…)`.
struct ServerEndpoint {
  std::string_view name;
  std::string_view description;
  /// The kinds of connection that it takes.
  std::vector<std::string_view> connections;
  /// What its text is: "name", "SQL".
  std::string_view subject;
  std::vector<OptionSpec> options;
  /// Gets the endpoint with its connection, text, options and declared shape, if any, and settles its row.
  /// `is_known` is false while a setting that one of them needs has no value.
  void (*finish)(Frame& frame, const EndpointUse& use, plan::Endpoint& endpoint, bool is_known);

  std::vector<OptionSpec> options_for(formats::Direction direction) const;
};

std::span<const ServerEndpoint> server_endpoints();
plan::Endpoint check_server_endpoint(Frame& frame, const EndpointUse& use);

}  // namespace tenon::check
