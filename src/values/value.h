#pragma once

#include <memory>
#include <string_view>

#include "types/type.h"
#include "values/column.h"

namespace tenon {

/// One value that owns its memory, such as a constant in a plan. It is cheap to copy, and never used for each row.
class Value {
 public:
  /// No value at all: only `empty` may be asked.
  Value() = default;
  Value(Type type, const Column& column, size_t row);

  static Value null(Type type);
  static Value of_bool(bool value);
  /// Also for the dates and times, which are stored as ints.
  static Value of_int(int64_t value, Type type = Kind::Int);
  static Value of_decimal(Int128 units, Type type);
  static Value of_float(double value);
  static Value of_text(std::string_view value, Type type = Kind::Text);

  bool empty() const { return column_ == nullptr; }
  const Type& type() const { return type_; }
  /// It has one row.
  const Column& column() const { return *column_; }

  bool is_null() const { return column_->is_null(0); }
  bool as_bool() const { return column_->bools()[0]; }
  int64_t as_int() const { return column_->ints()[0]; }
  std::string_view as_text() const { return column_->texts()[0]; }

 private:
  Type type_;
  std::shared_ptr<Arena> arena_;
  const Column* column_ = nullptr;
};

}  // namespace tenon
