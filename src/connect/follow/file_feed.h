#pragma once

#include <memory>

#include "connect/connector.h"
#include "formats/format.h"

namespace tenon::connect {

/// Follows the files that `spec.file` names.
std::unique_ptr<Feed> follow_files(const formats::Format& format, formats::ReadSpec spec, std::string_view position,
                                   Context& context);

}  // namespace tenon::connect
