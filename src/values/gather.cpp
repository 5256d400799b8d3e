#include "values/gather.h"

#include <algorithm>
#include <numeric>

#include "base/codes.h"
#include "base/fault.h"

namespace tenon {
namespace {

/// The fields of `record`, each passed through `transform` when it is first read.
template <class Transform>
class TransformedFields final : public FieldSource {
 public:
  TransformedFields(const Column& record, Transform transform) : record_(record), transform_(transform) {}

  const Column* make_field(size_t index) const override {
    const Column* field = record_.find_field(index);
    return field ? &transform_(*field) : nullptr;
  }

 private:
  const Column& record_;
  Transform transform_;
};

template <class Transform>
Column& transform_fields(Arena& arena, const Column& record, size_t size, const uint8_t* nulls, Transform transform) {
  Column& result = make_record(arena, size, record.field_count, nulls);
  result.field_source = &arena.make<TransformedFields<Transform>>(record, transform);
  return result;
}

/// A column like `model`, whose values `fill` writes.
template <class Fill>
Column& refill(Arena& arena, const Column& model, size_t size, const uint8_t* nulls, Fill fill) {
  Column& result = with_value_type(model.layout, [&]<class T>(T) -> Column& {
    T* values = arena.allocate<T>(size);
    fill(values, model.values<T>());
    return make_column(arena, size, values, nulls);
  });
  result.items = model.items;
  return result;
}

void check_item_count(size_t count) {
  if (count >= no_row) throw Failure(codes::limit_exceeded, "the lists of one block hold more than 4 billion items");
}

/// Whether the lists lie in order with no gaps, from the first item on.
bool is_dense(const Column& lists) {
  uint32_t next = 0;
  for (const Range range : std::span(lists.ranges(), lists.size)) {
    if (range.size && range.begin != next) return false;
    next += range.size;
  }
  return true;
}

const Column& concatenate_records(Arena& arena, std::span<const Column* const> columns, size_t size,
                                  const uint8_t* nulls) {
  class ConcatenatedFields final : public FieldSource {
   public:
    ConcatenatedFields(Arena& arena, std::span<const Column*> records) : arena_(arena), records_(records) {}

    const Column* make_field(size_t index) const override {
      const std::span parts(arena_.allocate<const Column*>(records_.size()), records_.size());
      for (size_t i = 0; i < parts.size(); ++i) {
        if (!(parts[i] = records_[i]->find_field(index))) return nullptr;
      }
      return &concatenate(arena_, parts);
    }

   private:
    Arena& arena_;
    std::span<const Column*> records_;
  };
  const std::span kept(arena.allocate<const Column*>(columns.size()), columns.size());
  std::ranges::copy(columns, kept.begin());
  Column& record = make_record(arena, size, columns[0]->field_count, nulls);
  record.field_source = &arena.make<ConcatenatedFields>(arena, kept);
  return record;
}

const Column& concatenate_lists(Arena& arena, std::span<const Column* const> columns, size_t size,
                                const uint8_t* nulls) {
  const std::span parts(arena.allocate<const Column*>(columns.size()), columns.size());
  Range* ranges = arena.allocate<Range>(size);
  size_t row = 0;
  size_t offset = 0;
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column& lists = *columns[i];
    FlatItems part{lists.items, lists.ranges()};
    // A few lists may point into a long column of items, which is not worth copying whole.
    size_t used = 0;
    for (const Range range : std::span(lists.ranges(), lists.size)) used += range.size;
    if (used < lists.items->size) part = flatten_items(arena, lists);
    for (const Range range : std::span(part.ranges, lists.size)) {
      ranges[row++] = {static_cast<uint32_t>(range.begin + offset), range.size};
    }
    parts[i] = part.items;
    check_item_count(offset += part.items->size);
  }
  return make_list(arena, size, ranges, concatenate(arena, parts), nulls);
}

const Column& copy_into(Arena& arena, Arena& scratch, const Column& column) {
  uint8_t* nulls = column.nulls ? arena.allocate<uint8_t>(column.size) : nullptr;
  if (nulls) std::copy_n(column.nulls, column.size, nulls);
  if (column.layout == Layout::Record) {
    Column& record = make_record(arena, column.size, column.field_count, nulls);
    for (size_t i = 0; i < column.field_count; ++i) {
      if (const Column* field = column.find_field(i)) record.fields[i] = &copy_into(arena, scratch, *field);
    }
    return record;
  }
  if (column.layout == Layout::List) {
    const FlatItems flat = flatten_items(scratch, column);
    Range* ranges = arena.allocate<Range>(column.size);
    std::copy_n(flat.ranges, column.size, ranges);
    return make_list(arena, column.size, ranges, copy_into(arena, scratch, *flat.items), nulls);
  }
  return refill(arena, column, column.size, nulls, [&]<class T>(T* to, const T* from) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      std::transform(from, from + column.size, to, [&](std::string_view text) { return arena.copy(text); });
    } else {
      std::copy_n(from, column.size, to);
    }
  });
}

}  // namespace

const Column& gather(Arena& arena, const Column& column, RowNumbers rows) {
  uint8_t* nulls = column.nulls ? arena.allocate<uint8_t>(rows.size()) : nullptr;
  if (nulls) std::ranges::transform(rows, nulls, [from = column.nulls](uint32_t row) { return from[row]; });
  if (column.layout == Layout::Record) {
    return transform_fields(arena, column, rows.size(), nulls, [&arena, rows](const Column& field) -> const Column& {
      return gather(arena, field, rows);
    });
  }
  Column& result = refill(arena, column, rows.size(), nulls, [&](auto* to, const auto* from) {
    for (const uint32_t row : rows) *to++ = from[row];
  });
  result.constant = column.constant;
  return result;
}

const Column& gather_or_null(Arena& arena, const Column& column, RowNumbers rows) {
  uint8_t* nulls = arena.allocate<uint8_t>(rows.size());
  std::ranges::transform(rows, nulls, [&](uint32_t row) { return row == no_row || column.is_null(row); });
  if (column.layout == Layout::Record) {
    return transform_fields(arena, column, rows.size(), nulls, [&arena, rows](const Column& field) -> const Column& {
      return gather_or_null(arena, field, rows);
    });
  }
  return refill(arena, column, rows.size(), nulls, [&]<class T>(T* to, const T* from) {
    for (const uint32_t row : rows) *to++ = row == no_row ? null_value<T>() : from[row];
  });
}

const Column& slice(Arena& arena, const Column& column, size_t begin, size_t size) {
  if (size == column.size) return column;
  const uint8_t* nulls = column.nulls ? column.nulls + begin : nullptr;
  if (column.layout == Layout::Record) {
    return transform_fields(arena, column, size, nulls, [&arena, begin, size](const Column& field) -> const Column& {
      return slice(arena, field, begin, size);
    });
  }
  Column& result = arena.make<Column>(column);
  result.size = static_cast<uint32_t>(size);
  result.nulls = nulls;
  result.data = with_value_type(column.layout, [&]<class T>(T) -> const void* { return column.values<T>() + begin; });
  return result;
}

const Column& broadcast(Arena& arena, const Column& column, size_t row, size_t size) {
  uint8_t* nulls = column.is_null(row) ? arena.allocate<uint8_t>(size) : nullptr;
  if (nulls) std::fill_n(nulls, size, 1);
  Column& result = column.layout == Layout::Record
                       ? transform_fields(arena, column, size, nulls,
                                          [&arena, row, size](const Column& field) -> const Column& {
                                            return broadcast(arena, field, row, size);
                                          })
                       : refill(arena, column, size, nulls,
                                [&]<class T>(T* to, const T* from) { std::fill_n(to, size, T(from[row])); });
  result.constant = true;
  return result;
}

const Column& with_nulls(Arena& arena, const Column& column, const uint8_t* mask) {
  uint32_t* rows = arena.allocate<uint32_t>(column.size);
  for (uint32_t row = 0; row < column.size; ++row) rows[row] = mask[row] ? no_row : row;
  return gather_or_null(arena, column, {rows, column.size});
}

const Column& concatenate(Arena& arena, std::span<const Column* const> columns) {
  if (columns.size() == 1) return *columns[0];
  size_t size = 0;
  for (const Column* column : columns) size += column->size;
  check_item_count(size);
  uint8_t* nulls = nullptr;
  if (std::ranges::any_of(columns, &Column::nulls)) {
    uint8_t* next = nulls = arena.allocate<uint8_t>(size);
    for (const Column* column : columns) {
      next = column->nulls ? std::copy_n(column->nulls, column->size, next) : std::fill_n(next, column->size, 0);
    }
  }
  if (columns[0]->layout == Layout::Record) return concatenate_records(arena, columns, size, nulls);
  if (columns[0]->layout == Layout::List) return concatenate_lists(arena, columns, size, nulls);
  return refill(arena, *columns[0], size, nulls, [&]<class T>(T* to, const T*) {
    for (const Column* column : columns) to = std::copy_n(column->values<T>(), column->size, to);
  });
}

const Column& deep_copy(Arena& arena, const Column& column) {
  Arena scratch;
  return copy_into(arena, scratch, column);
}

FlatItems flatten_items(Arena& arena, const Column& lists) {
  const Range* from = lists.ranges();
  Range* ranges = arena.allocate<Range>(lists.size);
  size_t count = 0;
  for (size_t row = 0; row < lists.size; ++row) {
    ranges[row] = {static_cast<uint32_t>(count), from[row].size};
    count += from[row].size;
  }
  check_item_count(count);
  uint32_t* owners = arena.allocate<uint32_t>(count);
  for (uint32_t row = 0; row < lists.size; ++row) std::fill_n(owners + ranges[row].begin, ranges[row].size, row);
  if (is_dense(lists)) return {&slice(arena, *lists.items, 0, count), ranges, owners};
  uint32_t* rows = arena.allocate<uint32_t>(count);
  for (size_t row = 0; row < lists.size; ++row) {
    std::iota(rows + ranges[row].begin, rows + ranges[row].end(), from[row].begin);
  }
  return {&gather(arena, *lists.items, {rows, count}), ranges, owners};
}

std::span<uint32_t> all_rows(Arena& arena, size_t size) {
  const std::span rows(arena.allocate<uint32_t>(size), size);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace tenon
