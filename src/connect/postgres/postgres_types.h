#pragma once

#include <cstdint>
#include <string_view>

#include "values/column.h"

/// PostgreSQL's types, and their binary forms.
namespace tenon::connect::postgres {

struct WireType {
  /// As `format_type` gives it, without a length or precision.
  std::string_view name;
  uint32_t oid;
  uint32_t array_oid;
  Kind kind;
  /// Of a value; 0 where it varies.
  size_t size;
};

inline constexpr uint32_t text_oid = 25;
inline constexpr uint32_t character_oid = 1042;
inline constexpr uint32_t uuid_oid = 2950;
inline constexpr uint32_t jsonb_oid = 3802;

/// Null for a type that passes as text.
const WireType* find_wire_type(uint32_t oid);
const WireType* find_wire_type(std::string_view name);
/// The type that holds every value of the kind.
const WireType& wire_type_for(Kind kind);

/// The server counts from 2000-01-01.
inline constexpr int64_t epoch_days = 10'957;

inline constexpr size_t most_numeric_bytes = 32;
char* put_numeric(char* out, Int128 units, int scale);
/// False for a value that has more places or digits, or is not finite.
bool get_numeric(std::string_view cell, const Type& type, Int128& units);
std::string_view print_numeric(std::string_view cell, Arena& arena);

}  // namespace tenon::connect::postgres
