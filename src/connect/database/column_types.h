#pragma once

#include <string_view>

#include "plan/connection.h"
#include "values/column.h"

/// Rules for types that hold in every database.
namespace tenon::connect {

/// A precision of 0 stands for a column that sets no bounds.
void set_decimal_type(plan::TableColumn& column, int precision, int scale);

/// The double with the same shortest digits, so that a single-precision 0.1 stays 0.1.
double widen_float(float value);

/// Converts each cell that is not null, or gives null as soon as `convert(cell, value)` is false.
template <class T, class Convert>
const Column* convert_cells(const Column& cells, Arena& arena, Convert convert) {
  T* values = arena.allocate<T>(cells.size);
  for (size_t row = 0; row < cells.size; ++row) {
    values[row] = null_value<T>();
    if (!cells.is_null(row) && !convert(cells.texts()[row], values[row])) return nullptr;
  }
  return &make_column(arena, cells.size, values, cells.nulls);
}

}  // namespace tenon::connect
