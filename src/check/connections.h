#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "check/frame.h"

namespace tenon::check {

struct ConnectionKind {
  std::string_view name;
  std::string_view description;
  /// What its one argument is: "path", "URL". A path is relative to the file that declares the connection.
  std::string_view address;
  std::vector<OptionSpec> options;
  /// Checks the options together, if they need it.
  void (*finish)(Frame& frame, const Node& call, plan::Connection& connection) = nullptr;
};

std::span<const ConnectionKind> connection_kinds();

/// Checks a Connection node of the script itself, whose settings may be missing until something uses it.
void check_connection(Session& session, const Node& declaration);
/// The connection that an endpoint's argument names, or null after a mistake.
std::shared_ptr<const plan::Connection> use_connection(Frame& frame, const Node& name);

}  // namespace tenon::check
