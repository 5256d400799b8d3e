#pragma once

#include <memory>
#include <string>

#include "base/buffer.h"
#include "base/fault.h"
#include "values/column.h"

namespace tenon {

struct JsonStyle {
  bool omit_nulls = false;  ///< Leaves out the members of objects that are null.
  int indent = 0;           ///< Spaces for each level; 0 is compact.
  int depth = 0;            ///< The levels around each row.
  std::string before_row;
  std::string after_row;
  Options spelling;  ///< `decimal:` and `thousands:` for all fields.
};

struct JsonShape;

/// Prints values of any one type as JSON. It is cheap to copy, and many threads may use one. A float that is not
/// finite, and a null or repeated key of a `{ *: T }`, give their row a fault.
class JsonPrinter {
 public:
  explicit JsonPrinter(const Type& type, JsonStyle style = {});

  /// Appends every row, and sets `ends[row]` to `out`'s size after it.
  void print(const Column& rows, Buffer& out, size_t* ends, Faults& faults) const;
  /// A text column with the same nulls.
  const Column& to_text(const Column& rows, Arena& arena, Faults& faults) const;

 private:
  JsonStyle style_;
  std::shared_ptr<const JsonShape> shape_;
};

}  // namespace tenon
