#pragma once

#include <functional>
#include <memory>

#include "formats/format.h"

namespace tenon::connect {

/// Gives the next file and names it in the spec, or gives null.
using OpenNext = std::function<std::unique_ptr<io::Input>(formats::ReadSpec&)>;

/// Reads the files one after another, as one source. Each is opened when its turn comes, and closed once no worker
/// holds a block of it.
std::unique_ptr<formats::Reader> read_in_sequence(const formats::Format& format, formats::ReadSpec spec,
                                                  OpenNext open_next);

}  // namespace tenon::connect
