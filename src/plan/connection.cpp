#include "plan/connection.h"

#include <algorithm>

namespace tenon::plan {

const TableColumn* Table::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &TableColumn::name);
  return found == columns.end() ? nullptr : &*found;
}

bool Table::has_key(const TextList& names) const {
  return std::ranges::any_of(keys, [&](const TextList& key) { return std::ranges::is_permutation(key, names); });
}

std::string quote_name(std::string_view kind, std::string_view name) {
  // SQLite takes an unknown name in double quotes for a text, but never one in backticks.
  const char quote = kind == "postgres" ? '"' : '`';
  std::string quoted(1, quote);
  for (const char byte : name) quoted.append(byte == quote ? 2 : 1, byte);
  return quoted + quote;
}

std::string quote_table(std::string_view kind, std::string_view name) {
  const size_t dot = kind == "sqlite" ? std::string_view::npos : name.find('.');
  if (dot == std::string_view::npos) return quote_name(kind, name);
  return quote_name(kind, name.substr(0, dot)) + "." + quote_name(kind, name.substr(dot + 1));
}

std::string placeholder(std::string_view kind, size_t number) {
  return kind == "postgres" ? "$" + std::to_string(number) : "?";
}

}  // namespace tenon::plan
