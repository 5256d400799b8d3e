#include <fmt/ranges.h>
#include <algorithm>

#include "connect/database/codes.h"
#include "connect/database/column_types.h"
#include "connect/mariadb/mariadb_link.h"

namespace tenon::connect::mariadb {
namespace {

constexpr unsigned binary_charset = 63;

bool has_attribute(const MYSQL_FIELD& field, mariadb_field_attr_t attribute, std::string_view value) {
  MARIADB_CONST_STRING found{};
  client().mariadb_field_attr(&found, &field, attribute);
  return std::string_view(found.str, found.length) == value;
}

Kind kind_of(const MYSQL_FIELD& field) {
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_BIT:
      return field.length == 1 ? Kind::Bool : Kind::Int;
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      return Kind::Int;
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
      return Kind::Decimal;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return Kind::Float;
    case MYSQL_TYPE_DATE:
      return Kind::Date;
    case MYSQL_TYPE_TIME:
      return Kind::Time;
    case MYSQL_TYPE_DATETIME:
      return Kind::DateTime;
    case MYSQL_TYPE_TIMESTAMP:
      return Kind::Timestamp;
    case MYSQL_TYPE_NULL:
      return Kind::Text;
    default:
      if (has_attribute(field, MARIADB_FIELD_ATTR_FORMAT_NAME, "json")) return Kind::Json;
      return field.charsetnr == binary_charset ? Kind::Bytes : Kind::Text;
  }
}

plan::TableColumn make_column(const MYSQL_FIELD& field) {
  plan::TableColumn column{.name = field.name, .type = kind_of(field)};
  column.is_exact = field.type != MYSQL_TYPE_FLOAT && !(field.flags & (ENUM_FLAG | SET_FLAG)) &&
                    has_attribute(field, MARIADB_FIELD_ATTR_DATA_TYPE_NAME, "");
  column.has_default = !(field.flags & NO_DEFAULT_VALUE_FLAG);
  column.fraction_digits = static_cast<int>(std::min(field.decimals, 6U));
  if (column.type.is(Kind::Decimal)) {
    // The length counts the point and the sign.
    const int digits = static_cast<int>(field.length) - (field.decimals > 0) - !(field.flags & UNSIGNED_FLAG);
    set_decimal_type(column, digits, static_cast<int>(field.decimals));
  }
  return column;
}

/// SHOW takes no parameters, so the few names in these statements go as hex.
std::string literal(std::string_view text) {
  return fmt::format("_utf8mb4 X'{:02x}'",
                     fmt::join(std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()), ""));
}

void add_declarations(Link& link, const std::string& quoted, plan::Table& table) {
  enum : uint8_t { Name, Declared, Collation, Null, Extra = 6, Comment = 8 };
  for (const TextList& row : link.run("SHOW FULL COLUMNS FROM " + quoted)) {
    const auto column = std::ranges::find(table.columns, row[Name], &plan::TableColumn::name);
    if (column == table.columns.end()) continue;
    column->declared = row[Declared];
    column->collation = row[Collation];
    column->not_null = row[Null] == "NO";
    column->is_computed = row[Extra].contains("VIRTUAL") || row[Extra].contains("STORED");
    column->is_serial = row[Extra].contains("auto_increment");
    column->has_default |= !column->not_null || column->is_serial;
    if (row[Declared].starts_with("varchar(") || row[Declared].starts_with("char(")) {
      column->max_length = std::stoul(row[Declared].substr(row[Declared].find('(') + 1));
    }
    if (row[Comment] == "UTC" && column->type.is(Kind::DateTime)) column->type = Kind::Timestamp;
    if (row[Comment] == "ISO 8601 duration" && column->type.is(Kind::Text)) {
      column->type = Kind::Duration;
      column->fraction_digits = 6;
    }
  }
}

void add_keys(Link& link, const std::string& quoted, plan::Table& table) {
  enum : uint8_t { Repeats = 1, Index, Place, Name };
  for (const TextList& row : link.run("SHOW INDEX FROM " + quoted)) {
    if (row[Repeats] != "0") continue;
    if (row[Place] == "1") table.keys.emplace_back();
    table.has_primary_key |= row[Index] == "PRIMARY";
    table.keys.back().push_back(row[Name]);
  }
}

}  // namespace

std::optional<plan::Table> describe_table(Link& link, const std::string& name) {
  const std::string quoted = plan::quote_table("mariadb", name);
  plan::Table table;
  try {
    table = describe_result(link.prepare("SELECT * FROM " + quoted).get());
  } catch (const Failure& failure) {
    if (failure.code != codes::no_such_table) throw;
    return std::nullopt;
  }
  add_declarations(link, quoted, table);
  add_keys(link, quoted, table);
  const size_t dot = name.find('.');
  const std::string schema = dot == std::string::npos ? "database()" : literal(name.substr(0, dot));
  const std::string own_name = literal(dot == std::string::npos ? name : name.substr(dot + 1));
  for (const TextList& row : link.run(fmt::format(
           "SELECT concat(table_schema, '.', table_name), table_type, transactions FROM information_schema.tables "
           "LEFT JOIN information_schema.engines USING (engine) WHERE table_schema = {} AND table_name = {}",
           schema, own_name))) {
    table.identity = row[0];
    table.is_view = row[1] == "VIEW";
    table.has_transactions = row[2] != "NO";
  }
  for (const TextList& row : link.run(fmt::format(
           "SELECT DISTINCT concat(constraint_schema, '.', table_name) FROM information_schema.referential_constraints "
           "WHERE constraint_schema = {0} AND unique_constraint_schema = {0} AND referenced_table_name = {1} "
           "AND delete_rule NOT IN ('RESTRICT', 'NO ACTION')",
           schema, own_name))) {
    table.cascades.push_back(row[0]);
  }
  return table;
}

plan::Table describe_result(MYSQL_STMT* statement) {
  plan::Table table;
  for (const MYSQL_FIELD& field : fields_of(statement)) table.columns.push_back(make_column(field));
  return table;
}

}  // namespace tenon::connect::mariadb
