#pragma once

#include <cstdint>
#include <string_view>

namespace tenon::formats {

/// A field's name, such as `../../Header`, taken apart.
struct FieldAbove {
  explicit FieldAbove(std::string_view field) : name(field) {
    for (constexpr std::string_view step = "../"; name.starts_with(step); ++levels) name.remove_prefix(step.size());
  }

  std::string_view name;
  uint32_t levels = 0;  ///< 0 for a field of the row itself.
};

}  // namespace tenon::formats
