#pragma once

#include <string>

#include "base/fault.h"
#include "connect/postgres/postgres_types.h"
#include "plan/connection.h"
#include "values/value_printer.h"

namespace tenon::connect::postgres {

/// Gives one field's values the binary form of their column, or of text where the server must convert them.
class Encoder {
 public:
  Encoder(const Field& field, const plan::TableColumn& column);

  const WireType& wire() const { return *wire_; }
  /// The type that the server casts the text to. Empty if there is no need.
  const std::string& cast() const { return cast_; }

  /// The bytes of each value. One that the column cannot hold gets a fault.
  const Column& encode(const Column& values, Arena& arena, Faults& faults) const;

 private:
  /// Null if the value does not fit.
  char* put(char* out, const Column& values, size_t row) const;

  const Field& field_;
  ValuePrinter printer_;
  const WireType* wire_;
  std::string cast_;
};

}  // namespace tenon::connect::postgres
