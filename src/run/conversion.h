#pragma once

#include <string>

#include "run/data_file.h"

namespace tenon::run {

/// The script that copies every row of `source`, whose shape is known, to `target`. What the target's format cannot
/// hold is reshaped: tables get a column for each nested field and lists as JSON, and XML gets names with no marks.
std::string write_conversion(const DataFile& source, DataFile target);

}  // namespace tenon::run
