#pragma once

#include <vector>

#include "formats/format.h"

namespace tenon::check {

/// The options that a source or a target of this format takes.
std::vector<OptionSpec> options_of(const formats::Format& format, formats::Direction direction);
/// The options that the type of a record, or of anything else, takes.
std::vector<OptionSpec> options_of_type(bool is_record);

}  // namespace tenon::check
