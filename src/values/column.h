#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/arena.h"
#include "types/type.h"

namespace tenon {

using Int128 = __int128;

/// The items [begin, begin + size) of a list column's `items`. Ranges may leave gaps, overlap and come in any order.
struct Range {
  uint32_t begin = 0;
  uint32_t size = 0;

  uint32_t end() const { return begin + size; }
};

/// How a column stores one value.
enum class Layout : uint8_t {
  Bool,     ///< uint8_t, 0 or 1. Also the type `null`.
  Int,      ///< int64_t. A date counts days from 1970-01-01; the other times and a duration count microseconds.
  Decimal,  ///< Int128, in units of the type's last place.
  Float,    ///< double
  Text,     ///< std::string_view with `padding` readable bytes after it. Also bytes, and json as compact text.
  List,     ///< Range
  Record,   ///< No values of its own.
};

Layout layout_of(const Type& type);

struct Column;

/// Makes the fields of a record column when they are first asked for. It lives in an arena.
class FieldSource {
 public:
  /// Null for a field that was left out.
  virtual const Column* make_field(size_t index) const = 0;

 protected:
  ~FieldSource() = default;
};

/// One value for each row of a block. A column lives in an arena, is not changed once it is handed on, and may share
/// its arrays with others. A null's slot holds zero, empty text or an empty range, and a null record has only null
/// fields.
struct Column {
  Layout layout = Layout::Bool;
  bool constant = false;  ///< Known to hold the same value in every row.
  uint32_t size = 0;
  uint32_t field_count = 0;
  const uint8_t* nulls = nullptr;  ///< 1 for a null row; may itself be null if no row is.
  const void* data = nullptr;
  const Column* items = nullptr;
  const Column** fields = nullptr;
  const FieldSource* field_source = nullptr;

  bool is_null(size_t row) const { return nulls && nulls[row]; }

  template <class T>
  const T* values() const {
    return static_cast<const T*>(data);
  }
  const uint8_t* bools() const { return values<uint8_t>(); }
  const int64_t* ints() const { return values<int64_t>(); }
  const Int128* decimals() const { return values<Int128>(); }
  const double* floats() const { return values<double>(); }
  const std::string_view* texts() const { return values<std::string_view>(); }
  const Range* ranges() const { return values<Range>(); }

  /// Null for a field that was left out because nothing reads it.
  const Column* find_field(size_t index) const {
    if (!fields[index] && field_source) fields[index] = field_source->make_field(index);
    return fields[index];
  }
  const Column& field(size_t index) const { return *find_field(index); }
};

template <class T>
constexpr Layout layout_for() {
  if constexpr (std::is_same_v<T, uint8_t>)
    return Layout::Bool;
  else if constexpr (std::is_same_v<T, int64_t>)
    return Layout::Int;
  else if constexpr (std::is_same_v<T, Int128>)
    return Layout::Decimal;
  else if constexpr (std::is_same_v<T, double>)
    return Layout::Float;
  else if constexpr (std::is_same_v<T, std::string_view>)
    return Layout::Text;
  else {
    static_assert(std::is_same_v<T, Range>);
    return Layout::List;
  }
}

/// Calls `visit` with a zero of the C++ type that the layout stores. Not for records.
template <class Visit>
decltype(auto) with_value_type(Layout layout, Visit&& visit) {
  switch (layout) {
    case Layout::Bool:
      return visit(uint8_t{});
    case Layout::Int:
      return visit(int64_t{});
    case Layout::Decimal:
      return visit(Int128{});
    case Layout::Float:
      return visit(double{});
    case Layout::Text:
      return visit(std::string_view{});
    default:
      return visit(Range{});
  }
}

/// Empty text that, like all text in a column, has readable padding. `std::string_view()` has none.
inline constexpr char empty_text_bytes[padding] = {};
inline constexpr std::string_view empty_text{empty_text_bytes, 0};

/// What the slot of a null holds.
template <class T>
constexpr T null_value() {
  if constexpr (std::is_same_v<T, std::string_view>)
    return empty_text;
  else
    return T{};
}

/// Wraps arrays that live at least as long as the arena's contents.
template <class T>
Column& make_column(Arena& arena, size_t size, const T* values, const uint8_t* nulls = nullptr) {
  return arena.make<Column>(
      Column{.layout = layout_for<T>(), .size = static_cast<uint32_t>(size), .nulls = nulls, .data = values});
}
Column& make_list(Arena& arena, size_t size, const Range* ranges, const Column& items, const uint8_t* nulls = nullptr);
/// The caller fills in `fields`, which start as null pointers.
Column& make_record(Arena& arena, size_t size, size_t field_count, const uint8_t* nulls = nullptr);
Column& make_record(Arena& arena, size_t size, std::span<const Column* const> fields, const uint8_t* nulls = nullptr);
const Column& make_nulls(Arena& arena, size_t size, const Type& type);

}  // namespace tenon
