#include "connect/database/refusals.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "sync/describe.h"
#include "values/value_printer.h"

namespace tenon::connect {

Fault misfit(const Field& field, const Column& values, uint32_t row, std::string_view column_type) {
  const std::string value = sync::is_secret(field.name) ? "the value" : describe_value(field.type, values, row);
  return {row, codes::does_not_fit, fmt::format("{} does not fit the column's type, {}", value, column_type),
          field.name};
}

std::string describe_refusal(const Refusal& refusal, const Type& type, const Column& rows, uint32_t row) {
  // A server may cut a value short.
  constexpr size_t telling_start = 16;
  for (size_t index = 0; const Field& field : type.fields()) {
    const Column& values = rows.field(index++);
    if (!sync::is_secret(field.name) || values.is_null(row)) continue;
    const std::string_view start = field.type.is(Kind::Text) ? values.texts()[row].substr(0, telling_start) : "";
    if (refusal.column == field.name || refusal.message.contains(field.name) ||
        (!start.empty() && refusal.message.contains(start)))
      return fmt::format("the database refused the value of `{}`, which is secret", field.name);
  }
  return "the database refused the row: " + refusal.message;
}

}  // namespace tenon::connect
