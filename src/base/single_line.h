#pragma once

#include <string>
#include <string_view>

namespace tenon {

/// A piece of a script with each line end, and the indentation after it, made one space.
inline std::string single_line(std::string_view text) {
  std::string line;
  for (size_t end = 0; (end = text.find_first_of("\r\n")) != text.npos;) {
    line.append(text.substr(0, end)).push_back(' ');
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n", end), text.size()));
  }
  return line.append(text);
}

}  // namespace tenon
