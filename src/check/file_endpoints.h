#pragma once

#include "check/endpoints.h"

namespace tenon::check {

/// An endpoint that is named after a format: `csv(path, …)` and the like.
plan::Endpoint check_file_endpoint(Frame& frame, const EndpointUse& use);
/// False after reporting that the environment does not admit the path.
bool may_open(const Frame& frame, const std::string& path, const Node& named_by);

/// The row of an endpoint that is no file but uses a format, given its options and its declared shape, if any.
Type check_format_row(Frame& frame, const EndpointUse& use, const formats::Format& format, formats::Spec spec);

}  // namespace tenon::check
