#pragma once

#include <span>
#include <string_view>

#include "check/frame.h"
#include "types/options.h"

namespace tenon::check {

struct CheckedOptions {
  Options options;
  /// False if one is left out, for a mistake or for want of a param's value.
  bool complete = true;
};

/// Reads the named arguments of an endpoint or a type. `owner` is for messages: "a `csv` source".
CheckedOptions check_options(Frame& frame, const Node& call, std::span<const OptionSpec> specs, std::string_view owner);

std::vector<const Node*> positional_arguments(const Node& call);
/// Null if it is not given.
const Node* find_option(const Node& call, std::string_view name);

}  // namespace tenon::check
