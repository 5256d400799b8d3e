#pragma once

#include <cstdint>
#include <span>

#include "values/column.h"

/// New columns from the rows of others. Text and list items are shared, not copied, and a record's fields are
/// gathered only when they are read, so the row numbers must live as long as the result.
namespace tenon {

using RowNumbers = std::span<const uint32_t>;

/// Stands for a null in `gather_or_null`.
inline constexpr uint32_t no_row = UINT32_MAX;

const Column& gather(Arena& arena, const Column& column, RowNumbers rows);
const Column& gather_or_null(Arena& arena, const Column& column, RowNumbers rows);
const Column& slice(Arena& arena, const Column& column, size_t begin, size_t size);
/// One row, `size` times.
const Column& broadcast(Arena& arena, const Column& column, size_t row, size_t size);
/// The column with more nulls: wherever `mask` is 1.
const Column& with_nulls(Arena& arena, const Column& column, const uint8_t* mask);
/// Columns of one type, end to end. There is at least one.
const Column& concatenate(Arena& arena, std::span<const Column* const> columns);
/// A copy that refers to nothing outside `arena`, and that several threads may read.
const Column& deep_copy(Arena& arena, const Column& column);

/// The items of all the lists, in order and with no gaps.
struct FlatItems {
  const Column* items;
  const Range* ranges;     ///< For each list, its place in `items`.
  const uint32_t* owners;  ///< For each item, the row of its list.
};
FlatItems flatten_items(Arena& arena, const Column& lists);

/// 0, 1, … size - 1.
std::span<uint32_t> all_rows(Arena& arena, size_t size);

}  // namespace tenon
