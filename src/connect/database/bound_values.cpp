#include "connect/database/bound_values.h"

#include <fmt/format.h>
#include <algorithm>

namespace tenon::connect {
namespace {

std::string equalities(std::string_view kind, const Load& load, std::span<const size_t> fields, std::string_view joint,
                       RowStatement& statement) {
  std::string text;
  for (const size_t field : fields) {
    text += fmt::format("{}{} = ?", text.empty() ? "" : joint, plan::quote_name(kind, load.columns[field]->name));
    statement.fields.push_back(field);
  }
  return text;
}

}  // namespace

BoundColumn Binder::bind(const Column& values, Arena& arena) const {
  const bool is_plain = type_.options().empty();
  if (type_.is(Kind::Bytes) || (is_plain && (type_.is(Kind::Int) || type_.is(Kind::Float))))
    return {&values, type_.is(Kind::Bytes)};
  if (values.layout == Layout::Bool) {
    auto* numbers = arena.allocate<int64_t>(values.size);
    std::copy_n(values.bools(), values.size, numbers);
    return {&make_column(arena, values.size, numbers, values.nulls), false};
  }
  if (!is_plain || (!type_.is(Kind::DateTime) && !type_.is(Kind::Timestamp)))
    return {&printer_.to_text(values, arena), false};
  auto* texts = arena.allocate<std::string_view>(values.size);
  for (size_t row = 0; row < values.size; ++row) {
    char* out = arena.reserve(most_printed_bytes);
    texts[row] = arena.keep(print_datetime(out, values.ints()[row]));
    out[std::string_view("2024-01-31").size()] = ' ';
  }
  return {&make_column(arena, values.size, texts, values.nulls), false};
}

RowStatement insert_statement(std::string_view kind, const Load& load, size_t rows) {
  RowStatement statement;
  std::string names;
  std::string marks;
  for (size_t field = 0; field < load.columns.size(); ++field) {
    names += (field ? ", " : "") + plan::quote_name(kind, load.columns[field]->name);
    marks += field ? ",?" : "?";
    statement.fields.push_back(field);
  }
  statement.text = fmt::format("INSERT INTO {} ({}) VALUES ({})", plan::quote_table(kind, load.table), names, marks);
  for (size_t row = 1; row < rows; ++row) statement.text += ",(" + marks + ")";
  return statement;
}

RowStatement update_statement(std::string_view kind, const Load& load) {
  RowStatement statement;
  // Where only the key is mapped, the update merely tells whether the row is there.
  const std::string values =
      equalities(kind, load, load.other_fields.empty() ? load.key_fields : load.other_fields, ", ", statement);
  const std::string key = equalities(kind, load, load.key_fields, " AND ", statement);
  statement.text = fmt::format("UPDATE {} SET {} WHERE {}", plan::quote_table(kind, load.table), values, key);
  return statement;
}

RowStatement delete_statement(std::string_view kind, const Load& load) {
  RowStatement statement;
  const std::string key = equalities(kind, load, load.key_fields, " AND ", statement);
  statement.text = fmt::format("DELETE FROM {} WHERE {}", plan::quote_table(kind, load.table), key);
  return statement;
}

}  // namespace tenon::connect
