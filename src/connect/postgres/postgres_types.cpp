#include "connect/postgres/postgres_types.h"

#include <algorithm>
#include <array>

#include "connect/database/cells.h"
#include "values/print.h"

namespace tenon::connect::postgres {
namespace {

// The widest of each kind comes first.
constexpr WireType wire_types[] = {
    {"text", text_oid, 1009, Kind::Text, 0},
    {"character varying", 1043, 1015, Kind::Text, 0},
    {"character", character_oid, 1014, Kind::Text, 0},
    {"uuid", uuid_oid, 2951, Kind::Text, 16},
    {"boolean", 16, 1000, Kind::Bool, 1},
    {"bigint", 20, 1016, Kind::Int, 8},
    {"integer", 23, 1007, Kind::Int, 4},
    {"smallint", 21, 1005, Kind::Int, 2},
    {"numeric", 1700, 1231, Kind::Decimal, 0},
    {"double precision", 701, 1022, Kind::Float, 8},
    {"real", 700, 1021, Kind::Float, 4},
    {"bytea", 17, 1001, Kind::Bytes, 0},
    {"date", 1082, 1182, Kind::Date, 4},
    {"time without time zone", 1083, 1183, Kind::Time, 8},
    {"timestamp without time zone", 1114, 1115, Kind::DateTime, 8},
    {"timestamp with time zone", 1184, 1185, Kind::Timestamp, 8},
    {"interval", 1186, 1187, Kind::Duration, 16},
    {"json", 114, 199, Kind::Json, 0},
    {"jsonb", jsonb_oid, 3807, Kind::Json, 0},
};

const WireType* or_null(const WireType* found) { return found == std::end(wire_types) ? nullptr : found; }

/// A numeric is this header and then its digits, in groups of four. The first group counts 10,000^weight.
struct Numeric {
  static constexpr uint16_t negative = 0x4000;
  static constexpr uint16_t not_a_number = 0xC000;

  explicit Numeric(std::string_view cell)
      : count(get_big_endian<uint16_t>(cell.data())),
        weight(get_big_endian<int16_t>(cell.data() + 2)),
        sign(get_big_endian<uint16_t>(cell.data() + 4)),
        scale(get_big_endian<uint16_t>(cell.data() + 6)),
        groups(cell.data() + 8) {}

  uint32_t group(ptrdiff_t index) const {
    return index >= 0 && index < count ? get_big_endian<uint16_t>(groups + 2 * index) : 0;
  }

  int count;
  int weight;
  uint16_t sign;
  int scale;
  const char* groups;
};

template <class Unsigned>
char* put_groups(char* out, Unsigned rest, int scale, bool is_negative) {
  std::array<uint16_t, 12> groups;
  int count = 0;
  if (const int odd = scale % 4) {
    const auto unit = static_cast<uint32_t>(powers_of_ten[odd]);
    groups[count++] =
        static_cast<uint16_t>(static_cast<uint32_t>(rest % unit) * static_cast<uint32_t>(powers_of_ten[4 - odd]));
    rest /= unit;
  }
  for (; rest; rest /= 10'000) groups[count++] = static_cast<uint16_t>(rest % 10'000);
  for (const int part : {count, count - (scale + 3) / 4 - 1, is_negative ? int{Numeric::negative} : 0, scale})
    out = put_big_endian(out, static_cast<uint16_t>(part));
  while (count > 0) out = put_big_endian(out, groups[--count]);
  return out;
}

}  // namespace

const WireType* find_wire_type(uint32_t oid) { return or_null(std::ranges::find(wire_types, oid, &WireType::oid)); }
const WireType* find_wire_type(std::string_view name) {
  return or_null(std::ranges::find(wire_types, name, &WireType::name));
}

const WireType& wire_type_for(Kind kind) {
  const WireType* found = or_null(std::ranges::find(wire_types, kind, &WireType::kind));
  return found ? *found : wire_types[0];
}

char* put_numeric(char* out, Int128 units, int scale) {
  return fits_64_bits(units) ? put_groups(out, static_cast<uint64_t>(magnitude(units)), scale, units < 0)
                             : put_groups(out, magnitude(units), scale, units < 0);
}

bool get_numeric(std::string_view cell, const Type& type, Int128& units) {
  const Numeric numeric(cell);
  // Longer ones could overflow here, and are read from their text.
  if (numeric.sign >= Numeric::not_a_number || numeric.count > 9) return false;
  Int128 digits = 0;
  for (int index = 0; index < numeric.count; ++index) digits = digits * 10'000 + numeric.group(index);
  if (numeric.sign == Numeric::negative) digits = -digits;
  const int shift = type.scale() + 4 * (numeric.weight + 1 - numeric.count);
  if (shift < -3 || shift > max_precision) return false;
  if (shift >= 0)
    return multiply_decimals(digits, powers_of_ten[shift], units) && fits_precision(units, type.precision());
  const auto unit = static_cast<int64_t>(powers_of_ten[-shift]);
  units = fits_64_bits(digits) ? static_cast<int64_t>(digits) / unit : digits / unit;
  return units * unit == digits && fits_precision(units, type.precision());
}

std::string_view print_numeric(std::string_view cell, Arena& arena) {
  const Numeric numeric(cell);
  if (numeric.sign == Numeric::not_a_number) return arena.copy("NaN");
  if (numeric.sign > Numeric::not_a_number) return arena.copy(numeric.sign == 0xF000 ? "-Infinity" : "Infinity");
  char* out = arena.reserve(4 * std::max(numeric.weight, 0) + numeric.scale + 12);
  if (numeric.sign == Numeric::negative) *out++ = '-';
  out = print_unsigned(out, numeric.weight < 0 ? 0 : numeric.group(0));
  for (int index = 1; index <= numeric.weight; ++index) out = print_digits(out, numeric.group(index), 4);
  if (numeric.scale == 0) return arena.keep(out);
  *out++ = '.';
  for (int place = 0; place < numeric.scale; place += 4)
    print_digits(out + place, numeric.group(numeric.weight + 1 + place / 4), 4);
  return arena.keep(out + numeric.scale);
}

}  // namespace tenon::connect::postgres
