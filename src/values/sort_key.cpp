#include "values/sort_key.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace tenon {
namespace {

// Each value starts with one of these, or, if it is an exact number, with a byte near `zero` that tells its sign and
// length. The end of a list sorts before any further item.
constexpr char list_end = 0;
constexpr char present = 1;
constexpr int zero = 0x80;
constexpr char absent = static_cast<char>(0xFF);

constexpr uint64_t sign_bit = uint64_t{1} << 63;

char* put_word(char* out, uint64_t word) {
  word = std::byteswap(word);
  std::memcpy(out, &word, sizeof word);
  return out + sizeof word;
}

/// Short numbers take few bytes, so that a sort finds most keys whole in its entries.
char* put_number(char* out, int64_t value) {
  const int size = (71 - std::countl_zero(static_cast<uint64_t>(value ^ (value >> 63)) | 1)) / 8;
  *out = static_cast<char>(value < 0 ? zero - size : zero + size);
  put_word(out + 1, static_cast<uint64_t>(value) << (64 - 8 * size));
  return out + 1 + size;
}

char* put_number(char* out, Int128 value) {
  if (static_cast<int64_t>(value) == value) return put_number(out, static_cast<int64_t>(value));
  *out = static_cast<char>(value < 0 ? zero - 16 : zero + 16);
  return put_word(put_word(out + 1, static_cast<uint64_t>(value >> 64)), static_cast<uint64_t>(value));
}

uint64_t ordered_bits(double value) {
  if (std::isnan(value)) return std::numeric_limits<uint64_t>::max();
  const auto bits = std::bit_cast<uint64_t>(value == 0 ? 0.0 : value);
  return bits & sign_bit ? ~bits : bits | sign_bit;
}

/// Text ends with the byte 0, so the bytes 0 and 1 inside it become 1 1 and 1 2.
char* put_text(char* out, std::string_view text) {
  for (const char byte : text) {
    if (static_cast<uint8_t>(byte) < 2) [[unlikely]] {
      *out++ = 1;
      *out++ = static_cast<char>(byte + 1);
    } else {
      *out++ = byte;
    }
  }
  *out++ = 0;
  return out;
}

size_t most_bytes(const Column& column, size_t row) {
  size_t bytes = 2;
  if (column.layout == Layout::Text) return bytes + 2 * column.texts()[row].size();
  if (column.layout == Layout::List) {
    const Range range = column.ranges()[row];
    for (uint32_t item = range.begin; item < range.end(); ++item) bytes += most_bytes(*column.items, item);
  } else if (column.layout == Layout::Record) {
    for (size_t i = 0; i < column.field_count; ++i) bytes += most_bytes(column.field(i), row);
  } else {
    bytes += sizeof(Int128);
  }
  return bytes;
}

char* put_value(char* out, const Column& column, size_t row) {
  *out++ = column.is_null(row) ? absent : present;
  if (column.is_null(row)) return out;
  switch (column.layout) {
    case Layout::Bool:
      *out++ = static_cast<char>(column.bools()[row]);
      return out;
    case Layout::Int:
      return put_number(out - 1, column.ints()[row]);
    case Layout::Decimal:
      return put_number(out - 1, column.decimals()[row]);
    case Layout::Float:
      return put_word(out, ordered_bits(column.floats()[row]));
    case Layout::Text:
      return put_text(out, column.texts()[row]);
    case Layout::List:
      for (uint32_t item = column.ranges()[row].begin; item < column.ranges()[row].end(); ++item) {
        out = put_value(out, *column.items, item);
      }
      *out++ = list_end;
      return out;
    case Layout::Record:
      for (size_t i = 0; i < column.field_count; ++i) out = put_value(out, column.field(i), row);
  }
  return out;
}

}  // namespace

const std::string_view* sort_keys(Arena& arena, std::span<const KeyPart> parts, size_t rows) {
  std::string_view* keys = arena.allocate<std::string_view>(rows);
  for (size_t row = 0; row < rows; ++row) {
    // This also makes the fields of records, which may allocate, before the room is reserved.
    size_t bytes = 0;
    for (const KeyPart& part : parts) bytes += most_bytes(*part.column, row);
    char* out = arena.reserve(bytes);
    for (const KeyPart& part : parts) {
      char* start = out;
      out = put_value(out, *part.column, row);
      if (part.descending && *start != absent)
        std::transform(start, out, start, [](char byte) { return static_cast<char>(~byte); });
    }
    keys[row] = arena.keep(out);
  }
  return keys;
}

}  // namespace tenon
