#pragma once

#include <string>

#include "run/preview.h"

namespace tenon::cli {

/// The rows in aligned columns, under their names and types. To fit in `width`, unless that is 0, the widest columns
/// are cut, and if that is not enough each row is shown as a list of its fields.
std::string format_table(const run::Preview& table, size_t width);

}  // namespace tenon::cli
