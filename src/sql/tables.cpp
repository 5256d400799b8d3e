#include "sql/tables.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cctype>

#include "sql/conversions.h"
#include "sql/steps.h"

namespace tenon::sql {
namespace {

std::string spell_table(Composer& composer, const plan::Endpoint& table) {
  const std::string_view name = table.subject;
  const size_t dot = table.connection->kind == "sqlite" ? std::string_view::npos : name.find('.');
  if (dot != std::string_view::npos)
    return composer.quote_name(name.substr(0, dot)) + "." + composer.quote_name(name.substr(dot + 1));
  const bool has_own_schema = table.connection->kind == "spark";
  return (has_own_schema ? composer.quote_name(table.connection->address) + "." : "") + composer.quote_name(name);
}

std::string spell_query(Composer& composer, const plan::Endpoint& query) {
  bool sorts = false;
  for_each_word(query.subject, [&](std::string_view word) {
    sorts |= std::ranges::equal(word, std::string_view("order"), {}, [](char byte) { return std::tolower(byte); });
  });
  if (sorts || !query.parameters.empty())
    composer.refuse("a `query` with params or an order of its own is sent as it is written");
  return fmt::format("(\n{}\n  ) AS given", query.subject.substr(0, query.subject.find_last_not_of("; \t\r\n") + 1));
}

bool declares(const plan::TableColumn& column, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return column.declared.contains(word); });
}

/// Whether the engine works on what the column holds as Tenon would on the value that it reads.
bool is_as_declared(const Dialect& dialect, const plan::TableColumn& column, const Type& type) {
  if (!type.options().empty()) return false;
  if (dialect.has_loose_types) {
    const bool holds_text = declares(column, {"char", "text", "clob"}) && !column.declared.contains("int");
    if (type.is(Kind::Bytes)) return false;
    return type.is(Kind::Text) ? holds_text : !type.is_number() || !holds_text;
  }
  if (type.is(Kind::Decimal)) return column.type.is(Kind::Int) || column.type.is(Kind::Decimal);
  if (type.is(Kind::Float)) return column.declared.starts_with("double");
  if (column.declared.starts_with("character(") || column.declared.starts_with("bit") ||
      declares(column, {"zerofill", "bpchar", "year"}))
    return false;
  return column.type.kind() == type.kind() &&
         (column.is_exact || column.declared == "uuid" || column.declared.starts_with("enum"));
}

int digits_of(const plan::TableColumn& column) {
  const std::string_view name = std::string_view(column.declared).substr(0, column.declared.find_first_of("( "));
  return name == "smallint" || name == "tinyint"                     ? 5
         : name == "integer" || name == "int" || name == "mediumint" ? 10
                                                                     : 19;
}

Term read_column(Composer& composer, const std::string& stored, const Field& field, const plan::TableColumn* column) {
  const Type& type = field.type;
  std::string sql = stored;
  if (column && type.is(Kind::Text) && !column->is_exact) sql = composer.format("@text($1)", {sql});
  if (column && type.is(Kind::Int) && column->declared.contains("unsigned")) sql = composer.format("@int($1)", {sql});
  Term value =
      from_native(composer, sql, type,
                  column && column->type == type && column->is_exact && !column->declared.contains("unsigned"));
  value.type = type;
  if (column && !is_as_declared(composer.dialect, *column, type)) {
    value.refusal = fmt::format("only Tenon reads the column `{}`, which is {}, as {}", field.name,
                                column->declared.empty() ? "of no type" : column->declared, type.to_string());
  }
  if (column && type.is(Kind::Int) && !composer.dialect.has_loose_types) value.digits = digits_of(*column);
  static const plan::TableColumn unknown{.is_exact = false};
  value.stored = stored;
  value.column = column ? column : &unknown;
  value.never_null = value.column->not_null && value.sql == stored;
  if (type.required() && !value.column->not_null) {
    value.hazards.push_back(
        {stored + " IS NULL", codes::missing_value, fmt::format("`{}` is required, but is null", field.name)});
  }
  for (Hazard& hazard : value.hazards) {
    hazard.is_of_source = true;
    if (hazard.code != codes::missing_value)
      hazard.message = fmt::format("{}, in the column `{}`", hazard.message, field.name);
  }
  return value;
}

/// What the database would round or cut without a word goes through Tenon, which checks it.
void check_column(Composer& composer, const plan::TableColumn& column, const Term& value) {
  const bool is_narrow_float =
      value.kind() == Kind::Float && !composer.dialect.has_loose_types && !column.declared.starts_with("double");
  const bool cuts_seconds = value.kind() >= Kind::Time && value.kind() <= Kind::Timestamp && column.fraction_digits < 6;
  const bool depends_on_session = value.kind() == Kind::Timestamp && composer.dialect.name == "mariadb";
  if (!column.is_exact || column.type != value.type || is_narrow_float || depends_on_session || cuts_seconds) {
    composer.refuse(
        fmt::format("Tenon checks what goes into the column `{}`, which is {}", column.name, column.declared));
  }
  const bool is_shorter = value.column && value.column->max_length && value.column->max_length <= column.max_length;
  if (value.kind() != Kind::Text || !column.max_length || is_shorter) return;
  composer.add_hazard(codes::does_not_fit,
                      composer.format("@length($1) > $2", {value.sql, std::to_string(column.max_length)}), value.sql);
}

std::string spell_upsert(Composer& composer, const plan::Endpoint& target, const Term& row) {
  if (!composer.has("@upsert")) composer.refuse(fmt::format("Tenon writes an upsert into {}", composer.dialect.title));
  const TextList key = target.options.texts("key");
  if (key.empty()) composer.refuse("the table's key is not known");
  for (const plan::TableColumn& column : target.table ? target.table->columns : std::vector<plan::TableColumn>()) {
    if (column.not_null && !column.has_default && !row.type.find_field(column.name)) {
      composer.refuse(fmt::format("an INSERT would need a value for `{}`, even for a row that is there", column.name));
    }
  }
  std::vector<std::string> names;
  std::vector<std::string> keys;
  std::vector<std::string> updates;
  for (size_t i = 0; i < row.parts.size(); ++i) {
    const std::string& name = row.type.fields()[i].name;
    if (!std::ranges::count(key, name)) {
      updates.push_back(fmt::format("{0} = excluded.{0}", composer.quote_name(name)));
      continue;
    }
    names.push_back(composer.quote_name(name));
    keys.push_back(key_column(composer, row.parts[i], "key").sql);
    composer.hazards.push_back(
        {keys.back() + " IS NULL", codes::missing_value, fmt::format("the key `{}` is null", name)});
  }
  const std::string copies =
      composer.column(fmt::format("count(*) OVER (PARTITION BY {})", fmt::join(keys, ", ")), "copies");
  composer.hazards.push_back(
      {copies + " > 1", codes::repeated_value, "two rows have one key", composer.format("@text($1)", {keys[0]})});
  return "\n" + composer.format("@upsert($1, $2)",
                                {fmt::format("{}", fmt::join(names, ", ")),
                                 updates.empty() ? "NOTHING" : fmt::format("UPDATE SET {}", fmt::join(updates, ", "))});
}

std::string spark_type(const Type& type) {
  static const std::map<Kind, std::string> names = {{Kind::Bool, "BOOLEAN"},       {Kind::Int, "BIGINT"},
                                                    {Kind::Float, "DOUBLE"},       {Kind::Bytes, "BINARY"},
                                                    {Kind::Date, "DATE"},          {Kind::DateTime, "TIMESTAMP_NTZ"},
                                                    {Kind::Timestamp, "TIMESTAMP"}};
  if (type.is(Kind::Decimal)) return fmt::format("DECIMAL({}, {})", type.precision(), type.scale());
  return names.contains(type.kind()) ? names.at(type.kind()) : "STRING";
}

/// No connector opens a table of Spark's, so the statements do all that a target promises.
void prepare_spark_table(Composer& composer, const plan::Endpoint& target, const std::string& table) {
  std::vector<std::string> columns;
  for (const Field& field : target.row.fields())
    columns.push_back(composer.quote_name(field.name) + " " + spark_type(field.type));
  composer.preparations.push_back(
      fmt::format("CREATE TABLE IF NOT EXISTS {} ({}) USING parquet", table, fmt::join(columns, ", ")));
  if (target.options.text("mode") != "replace" || target.options.flag("empty").value_or(false)) return;
  const Failure& failure =
      composer.faults.emplace_back(codes::refused, fmt::format("no rows would replace the table {}", target.subject));
  composer.faults.back().status = ExitStatus::Refused;
  const std::string fault = composer.layers.fresh_name("fault");
  const std::string message = composer.quote(fmt::format("{}: {}", failure.code.id, failure.message));
  const size_t count =
      composer.layers.add({.passes_all = false,
                           .columns = {{fmt::format("CASE WHEN count(*) = 0 THEN {} END", message), fault}},
                           .clauses = {"FROM " + composer.layers[composer.rows.layer].name}},
                          "count");
  composer.side_faults.emplace_back(composer.layers[count].name, fault);
}

}  // namespace

Term open_table(Composer& composer, const plan::Source& source, std::string_view name) {
  const plan::Endpoint& endpoint = source.endpoint;
  const bool is_query = endpoint.format == "query";
  if (!is_query && endpoint.format != "table") composer.refuse(fmt::format("SQL cannot read `{}`", endpoint.format));
  if (endpoint.options.has("cursor")) composer.refuse("Tenon must see every row to keep the `cursor`");
  const bool is_elsewhere =
      endpoint.connection->kind != composer.dialect.name ||
      (composer.connection && *composer.connection != *endpoint.connection && !composer.dialect.is_distributed);
  if (is_elsewhere && !composer.settings.is_printed) {
    composer.refuse(fmt::format("`{}` is in another database, `{}`", source.name, endpoint.connection->name));
  }
  if (!composer.connection) composer.connection = endpoint.connection;
  Layer layer{.passes_all = false,
              .clauses = {"FROM " + (is_query ? spell_query(composer, endpoint) : spell_table(composer, endpoint))},
              .is_open = false};
  Term row{.type = endpoint.row, .never_null = true};
  for (const Field& field : endpoint.row.fields()) {
    layer.columns.push_back(
        {composer.quote_name(field.name), composer.layers.fresh_name(fmt::format("{}_{}", name, field.name))});
    row.parts.push_back(read_column(composer, layer.columns.back().name, field,
                                    endpoint.table ? endpoint.table->find(field.name) : nullptr));
  }
  composer.rows = {.layer = composer.layers.add(std::move(layer), source.name)};
  return row;
}

std::string write_table(Composer& composer, const plan::Endpoint& target, const Term& row) {
  const std::string table = spell_table(composer, target);
  const std::string mode = target.options.text("mode").value_or("append");
  std::vector<Output> outputs;
  std::vector<std::string> names;
  for (size_t i = 0; i < row.parts.size(); ++i) {
    const Field& field = target.row.fields()[i];
    const Term value = composer.use(row.parts[i]);
    if (!field.type.options().empty()) composer.refuse(fmt::format("Tenon spells `{}` by its options", field.name));
    if (const plan::TableColumn* column = target.table ? target.table->find(field.name) : nullptr)
      check_column(composer, *column, value);
    if (!target.table && value.kind() == Kind::Timestamp && composer.dialect.name == "mariadb")
      composer.refuse("Tenon writes a timestamp into MariaDB");
    outputs.push_back({to_native(composer, value), field.name});
    names.push_back(composer.quote_name(field.name));
  }
  const std::string upsert = mode == "upsert" ? spell_upsert(composer, target, row) : "";
  if (composer.dialect.is_distributed) prepare_spark_table(composer, target, table);
  const bool overwrites = composer.dialect.is_distributed && mode == "replace";
  // Without a WHERE, SQLite would take the ON of an upsert for that of a join.
  return fmt::format("INSERT {} {} ({})\n{}{}", overwrites ? "OVERWRITE" : "INTO", table, fmt::join(names, ", "),
                     select_or_raise(composer, std::move(outputs), upsert.empty() ? "" : "WHERE TRUE"), upsert);
}

}  // namespace tenon::sql
