#pragma once

#include <string_view>

namespace tenon {

/// Names one kind of mistake. Each module lists its own in a `codes.h`, and the manual has a line for each.
struct Code {
  std::string_view id;    ///< A category and four digits, such as "DATA0003".
  std::string_view name;  ///< The report's `error_type`, such as "invalid_number".

  constexpr std::string_view category() const { return id.substr(0, id.find_first_of("0123456789")); }
  constexpr bool operator==(const Code& other) const { return id == other.id; }
};

}  // namespace tenon
