#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

/// Decimal digits eight at a time, held in one word with the first digit in its lowest byte.
namespace tenon {

static_assert(std::endian::native == std::endian::little);

constexpr bool is_digit(char byte) { return static_cast<uint8_t>(byte - '0') < 10; }

constexpr uint64_t each_byte(uint8_t byte) { return 0x0101010101010101U * byte; }

inline uint64_t load_word(const char* from) {
  uint64_t word;
  std::memcpy(&word, from, sizeof word);
  return word;
}

inline void store_word(char* to, uint64_t word) { std::memcpy(to, &word, sizeof word); }

/// The digits of a number below 100,000,000, as the bytes 0 to 9.
constexpr uint64_t spread_digits(uint32_t number) {
  const uint64_t fours = number / 10000 | uint64_t{number % 10000} << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
  const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
  return tens | (pairs - 10 * tens) << 8;
}

/// The reverse of `spread_digits`.
constexpr uint32_t join_digits(uint64_t digits) {
  const uint64_t pairs = (digits * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
  const uint64_t fours = (pairs * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
  return static_cast<uint32_t>(fours * (1 + (uint64_t{10000} << 32)) >> 32);
}

/// The top bit of each byte that is above 9.
constexpr uint64_t non_digits(uint64_t digits) {
  return (((digits & each_byte(0x7F)) + each_byte(0x76)) | digits) & each_byte(0x80);
}

}  // namespace tenon
