#pragma once

#include <vector>

#include "formats/format.h"

namespace tenon::check {

/// The options that a source or a target of this format takes.
std::vector<OptionSpec> options_of(const formats::Format& format, formats::Direction direction);

}  // namespace tenon::check
