#pragma once

#include <string>
#include <vector>

#include "plan/sync.h"
#include "sync/target.h"
#include "values/column.h"

/// Between columns and cells. A cell holds text as it is, and any other value as the bytes that a column stores.
namespace tenon::sync {

/// Appends the row's value, or each item of its list, but no null. They point into the column.
void append_cells(const Column& column, size_t row, std::vector<Cell>& cells);

/// A column with copies of the cells, where one with a null `data()` is a null.
const Column& column_of_cells(Arena& arena, const Type& type, Cells cells);

/// A column of the sync's `entry` type, from packed images. It is null where there is no entry.
const Column& column_of_entries(Arena& arena, const plan::Sync& sync, std::span<const std::string_view> images);

/// As a file would spell it. Bytes, and text that is not UTF-8, are given in Base64.
std::string spell_cell(const Type& type, Cell cell);
/// The same for a message: text is in quotes.
std::string quote_cell(const Type& type, Cell cell);

}  // namespace tenon::sync
