#include "values/column.h"

#include <algorithm>

namespace tenon {

Layout layout_of(const Type& type) {
  switch (type.kind()) {
    case Kind::Invalid:
    case Kind::Null:
    case Kind::Bool:
      return Layout::Bool;
    case Kind::Decimal:
      return Layout::Decimal;
    case Kind::Float:
      return Layout::Float;
    case Kind::Text:
    case Kind::Bytes:
    case Kind::Json:
      return Layout::Text;
    case Kind::List:
      return Layout::List;
    case Kind::Record:
      return Layout::Record;
    default:
      return Layout::Int;
  }
}

Column& make_list(Arena& arena, size_t size, const Range* ranges, const Column& items, const uint8_t* nulls) {
  Column& column = make_column(arena, size, ranges, nulls);
  column.items = &items;
  return column;
}

Column& make_record(Arena& arena, size_t size, size_t field_count, const uint8_t* nulls) {
  return arena.make<Column>(Column{.layout = Layout::Record,
                                   .size = static_cast<uint32_t>(size),
                                   .field_count = static_cast<uint32_t>(field_count),
                                   .nulls = nulls,
                                   .fields = arena.zeros<const Column*>(field_count)});
}

Column& make_record(Arena& arena, size_t size, std::span<const Column* const> fields, const uint8_t* nulls) {
  Column& column = make_record(arena, size, fields.size(), nulls);
  std::ranges::copy(fields, column.fields);
  return column;
}

const Column& make_nulls(Arena& arena, size_t size, const Type& type) {
  uint8_t* nulls = arena.allocate<uint8_t>(size);
  std::fill_n(nulls, size, 1);
  if (type.is(Kind::Record)) {
    Column& record = make_record(arena, size, type.fields().size(), nulls);
    for (size_t i = 0; i < record.field_count; ++i) record.fields[i] = &make_nulls(arena, size, type.fields()[i].type);
    return record;
  }
  Column& column = with_value_type(layout_of(type), [&]<class T>(T) -> Column& {
    T* values = arena.allocate<T>(size);
    std::fill_n(values, size, null_value<T>());
    return make_column(arena, size, values, nulls);
  });
  if (type.is(Kind::List)) column.items = &make_nulls(arena, 0, type.item());
  column.constant = true;
  return column;
}

}  // namespace tenon
