#pragma once

#include "check/endpoints.h"

namespace tenon::check {

/// An endpoint that is named after a format: `csv(path, …)` and the like.
plan::Endpoint check_file_endpoint(Frame& frame, const EndpointUse& use);

/// Reports two targets that would write one file, and two sources that would read standard input.
void check_shared_files(Session& session);

}  // namespace tenon::check
