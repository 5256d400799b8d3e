#pragma once

#include <cstdint>

namespace tenon::functions {

/// Writes two digits, and gives their end.
inline char* print_hex(char* out, char byte, const char* digits = "0123456789abcdef") {
  out[0] = digits[static_cast<uint8_t>(byte) >> 4];
  out[1] = digits[byte & 15];
  return out + 2;
}

inline char* print_upper_hex(char* out, char byte) { return print_hex(out, byte, "0123456789ABCDEF"); }

/// The byte that two digits spell, or a negative number if they do not.
inline int parse_hex(const char* digits) {
  const auto value = [](char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    const int letter = (digit | 0x20) - 'a';
    return letter >= 0 && letter < 6 ? letter + 10 : -256;
  };
  return value(digits[0]) * 16 + value(digits[1]);
}

}  // namespace tenon::functions
