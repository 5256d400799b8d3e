#include <algorithm>
#include <charconv>

#include "connect/database/column_types.h"
#include "connect/sqlite/sqlite_file.h"
#include "values/utf8.h"

namespace tenon::connect::sqlite {
namespace {

int number_after(std::string_view text, char mark) {
  int number = 0;
  if (!text.contains(mark)) return number;
  text = trim_start(text.substr(text.find(mark) + 1));
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// By the names that people give to what SQLite has no type for, and then by its own rules of affinity.
plan::TableColumn make_column(std::string name, std::string declared) {
  static constexpr std::pair<std::string_view, Kind> words[] = {{"json", Kind::Json},
                                                                {"duration", Kind::Duration},
                                                                {"int", Kind::Int},
                                                                {"char", Kind::Text},
                                                                {"clob", Kind::Text},
                                                                {"text", Kind::Text},
                                                                {"blob", Kind::Bytes},
                                                                {"real", Kind::Float},
                                                                {"floa", Kind::Float},
                                                                {"doub", Kind::Float},
                                                                {"bool", Kind::Bool},
                                                                {"timestamptz", Kind::Timestamp},
                                                                {"with time zone", Kind::Timestamp},
                                                                {"timestamp", Kind::DateTime},
                                                                {"datetime", Kind::DateTime},
                                                                {"date", Kind::Date},
                                                                {"time", Kind::Time},
                                                                {"num", Kind::Decimal},
                                                                {"dec", Kind::Decimal},
                                                                {"money", Kind::Decimal}};
  std::ranges::transform(declared, declared.begin(), ascii_lower);
  const auto* found = std::ranges::find_if(words, [&](const auto& word) { return declared.contains(word.first); });
  const bool is_known = found != std::end(words);
  plan::TableColumn column{.name = std::move(name),
                           .type = is_known ? found->second : Kind::Text,
                           .declared = declared,
                           .is_exact = is_known};
  if (column.type.is(Kind::Decimal)) set_decimal_type(column, number_after(declared, '('), number_after(declared, ','));
  return column;
}

void add_keys(File& file, plan::Table& table) {
  TextList primary;
  for (const TextList& row : file.ask("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table.identity))
    primary.push_back(row[0]);
  table.has_primary_key = !primary.empty();
  if (table.has_primary_key) table.keys.push_back(primary);
  for (const TextList& index : file.ask(
           "SELECT name FROM pragma_index_list(?) WHERE `unique` AND NOT partial AND origin <> 'pk'", table.identity)) {
    TextList key;
    for (const TextList& row : file.ask("SELECT name FROM pragma_index_info(?)", index[0])) key.push_back(row[0]);
    if (std::ranges::count(key, "") == 0) table.keys.push_back(std::move(key));
  }
}

}  // namespace

std::optional<plan::Table> describe_table(File& file, const std::string& name) {
  const std::vector<TextList> found = file.ask(
      "SELECT name, type FROM sqlite_master WHERE name = ? COLLATE NOCASE AND type IN ('table', 'view')", name);
  if (found.empty()) return std::nullopt;
  plan::Table table{.is_view = found[0][1] == "view", .identity = found[0][0]};
  for (const TextList& row : file.ask(
           "SELECT name, type, `notnull`, dflt_value IS NOT NULL, hidden FROM pragma_table_xinfo(?) WHERE hidden <> 1",
           name)) {
    plan::TableColumn& column = table.columns.emplace_back(make_column(row[0], row[1]));
    column.not_null = row[2] == "1";
    column.has_default = row[3] == "1";
    column.is_computed = row[4] != "0";
    const char* collation = nullptr;
    sqlite3_table_column_metadata(file.handle(), "main", name.c_str(), row[0].c_str(), nullptr, &collation, nullptr,
                                  nullptr, nullptr);
    if (collation) column.collation = collation;
  }
  add_keys(file, table);
  for (const TextList& row :
       file.ask("SELECT DISTINCT t.name FROM sqlite_master t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table' "
                "AND k.`table` = ? COLLATE NOCASE AND k.on_delete NOT IN ('NO ACTION', 'RESTRICT')",
                name)) {
    table.cascades.push_back(row[0]);
  }
  return table;
}

plan::Table describe_result(sqlite3_stmt* statement) {
  plan::Table table;
  for (int column = 0; column < sqlite3_column_count(statement); ++column) {
    const char* declared = sqlite3_column_decltype(statement, column);
    table.columns.push_back(make_column(sqlite3_column_name(statement, column), declared ? declared : ""));
  }
  return table;
}

}  // namespace tenon::connect::sqlite
