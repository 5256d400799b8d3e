#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/frame.h"
#include "formats/format.h"

namespace tenon::check {

/// An endpoint in one place of a script.
struct EndpointUse {
  const Node& call;
  formats::Direction direction;
  /// The declared shape, or null.
  const Node* shape = nullptr;
  /// For a target: the rows that it gets, and where they are made. Invalid if that is not known.
  Type rows;
  Location rows_at;
  /// From `--in` or `--out`.
  std::optional<std::string> path;
};

/// The row is invalid after a mistake, and if it cannot be known yet. A source's may hold lazy records.
plan::Endpoint check_endpoint(Frame& frame, const EndpointUse& use);

/// The value of an Into or Rejects node, for a flow that gives it `rows`.
plan::Target check_target(Frame& frame, const Node& value, const Type& rows, Location rows_at,
                          std::optional<std::string> path = {});

}  // namespace tenon::check
