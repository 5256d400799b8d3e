#include "connect/database/tagged_stream.h"

#include <array>
#include <charconv>

#include "connect/database/column_types.h"
#include "values/print.h"

namespace tenon::connect {
namespace {

using Tag = TaggedStream::Tag;

Tag tag_of(std::string_view cell) { return static_cast<Tag>(cell[0]); }

template <class T>
T number_in(std::string_view cell) {
  T value;
  std::memcpy(&value, cell.data() + 1, sizeof value);
  return value;
}

/// SQLite keeps a decimal as a float, and vouches for 15 of its digits.
double to_15_digits(double value) {
  std::array<char, 32> digits;
  std::from_chars(digits.data(), std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, 15).ptr,
                  value);
  return value;
}

bool read_decimal(std::string_view cell, const Type& type, Int128& units) {
  if (tag_of(cell) == Tag::Text) return false;
  const auto from_float = [&](double value) {
    return decimal_from_double(value, type.scale(), Rounding::Exact, units);
  };
  const bool is_exact = tag_of(cell) == Tag::Int
                            ? rescale(number_in<int64_t>(cell), 0, type.scale(), Rounding::Exact, units)
                            : from_float(number_in<double>(cell)) || from_float(to_15_digits(number_in<double>(cell)));
  return is_exact && fits_precision(units, type.precision());
}

const Column& print_cells(const Column& cells, const Type& type, Arena& arena) {
  return *convert_cells<std::string_view>(cells, arena, [&](std::string_view cell, std::string_view& text) {
    if (tag_of(cell) == Tag::Text) {
      text = cell.substr(1);
      return true;
    }
    char* out = arena.reserve(most_printed_bytes);
    if (Int128 units = 0; type.is(Kind::Decimal) && read_decimal(cell, type, units)) {
      text = arena.keep(print_decimal(out, units, type.scale()));
      return true;
    }
    text = arena.keep(tag_of(cell) == Tag::Int ? print_int(out, number_in<int64_t>(cell))
                                               : print_float(out, number_in<double>(cell)));
    return true;
  });
}

}  // namespace

const Column* TaggedStream::decode(size_t /*column*/, const Column& cells, const Type& type, Arena& arena) const {
  switch (type.kind()) {
    case Kind::Int:
      return convert_cells<int64_t>(cells, arena, [](std::string_view cell, int64_t& value) {
        value = number_in<int64_t>(cell);
        return tag_of(cell) == Tag::Int;
      });
    case Kind::Float:
      return convert_cells<double>(cells, arena, [](std::string_view cell, double& value) {
        value = number_in<double>(cell);
        return tag_of(cell) == Tag::Float;
      });
    case Kind::Decimal:
      return convert_cells<Int128>(
          cells, arena, [&](std::string_view cell, Int128& units) { return read_decimal(cell, type, units); });
    case Kind::Bytes:
      return &print_cells(cells, type, arena);
    default:
      return nullptr;
  }
}

const Column& TaggedStream::to_text(size_t /*column*/, const Column& cells, const Type& type, Arena& arena) const {
  return print_cells(cells, type, arena);
}

}  // namespace tenon::connect
