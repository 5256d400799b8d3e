#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cli/command.h"

/// What `refs`, `impact` and `trace` print.
namespace tenon::cli {

/// In JSON an empty text is null.
using Datum = std::variant<std::string, int64_t, bool, std::vector<std::string>>;
using Record = std::vector<std::pair<std::string_view, Datum>>;

/// `--json`
Parameter json_parameter();

/// An array with an object on each line.
std::string format_records(const std::vector<Record>& records);
/// Aligned columns under the first row. A column with nothing under its heading is left out.
std::string format_columns(std::vector<std::vector<std::string>> rows);

}  // namespace tenon::cli
