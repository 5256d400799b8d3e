#pragma once

#include <memory>

#include "connect/connector.h"
#include "connect/files/output_files.h"
#include "formats/format.h"

namespace tenon::connect {

/// A target with `split:`, which writes a file for each value. With no rows it writes none.
std::unique_ptr<Destination> open_split_target(const formats::Format& format, const plan::Endpoint& target,
                                               OutputFiles& files);

}  // namespace tenon::connect
