#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tenon::formats::xml {

/// The local names of the elements and `@`attributes at any depth of a record, which may be cut short. The record's own
/// element is not among them.
std::vector<std::string> tag_names(std::string_view record);

}  // namespace tenon::formats::xml
