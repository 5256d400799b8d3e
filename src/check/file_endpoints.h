#pragma once

#include "check/endpoints.h"

namespace tenon::check {

/// An endpoint that is named after a format: `csv(path, …)` and the like.
plan::Endpoint check_file_endpoint(Frame& frame, const EndpointUse& use);

}  // namespace tenon::check
