#pragma once

#include <string>

#include "connect/database/driver.h"
#include "values/value_printer.h"

/// What SQLite and MariaDB share: values are bound to `?` as ints, floats, text or bytes.
namespace tenon::connect {

struct BoundColumn {
  /// Its layout is `Int`, `Float` or `Text`.
  const Column* values;
  bool is_bytes;
};

/// Gives a column the form in which it is bound. A time of day follows its date after a space, and an instant is in
/// UTC.
class Binder {
 public:
  explicit Binder(const Type& type) : type_(type), printer_(type) {}
  BoundColumn bind(const Column& values, Arena& arena) const;

 private:
  Type type_;
  ValuePrinter printer_;
};

/// A statement for each row, and the field that goes to each of its `?`.
struct RowStatement {
  std::string text;
  std::vector<size_t> fields;
};

/// For so many rows at once.
RowStatement insert_statement(std::string_view kind, const Load& load, size_t rows = 1);
RowStatement update_statement(std::string_view kind, const Load& load);
RowStatement delete_statement(std::string_view kind, const Load& load);

}  // namespace tenon::connect
