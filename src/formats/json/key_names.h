#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tenon::formats::json {

/// The keys at any depth of a record, which may be cut short, as they are spelled.
std::vector<std::string> key_names(std::string_view record);

}  // namespace tenon::formats::json
