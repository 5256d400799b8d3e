#pragma once

#include <memory>
#include <string>
#include <vector>

#include "connect/files/inputs.h"
#include "formats/format.h"

namespace tenon::connect {

/// Reads the files one after another, as one source. Each is opened when its turn comes, and closed once no worker
/// holds a block of it.
std::unique_ptr<formats::Reader> read_in_sequence(std::vector<std::string> paths, formats::ReadSpec spec,
                                                  const formats::Format& format, Inputs& inputs);

}  // namespace tenon::connect
