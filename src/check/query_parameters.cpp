#include "check/query_parameters.h"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>

#include "base/suggest.h"
#include "check/constants.h"
#include "check/declarations.h"
#include "check/type_parts.h"
#include "values/utf8.h"

namespace tenon::check {
namespace {

bool is_name_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) || byte == '_' || (byte & 0x80); }

size_t name_end(std::string_view sql, size_t from) {
  while (from < sql.size() && is_name_byte(sql[from])) ++from;
  return from;
}

size_t end_of(std::string_view sql, std::string_view closer, size_t from) {
  const size_t found = sql.find(closer, from);
  return found == std::string_view::npos ? sql.size() : found + closer.size();
}

size_t quoted_size(std::string_view sql, size_t opener, bool backslash_escapes) {
  size_t at = opener + 1;
  while (at < sql.size() && sql[at] != sql[opener]) at += backslash_escapes && sql[at] == '\\' ? 2 : 1;
  return std::min(at + 1, sql.size());
}

/// The size of the comment that starts the text, or 0.
size_t comment_size(std::string_view sql, std::string_view kind) {
  if (sql.starts_with("/*")) return end_of(sql, "*/", 2);
  return sql.starts_with("--") || (kind == "mariadb" && sql[0] == '#') ? end_of(sql, "\n", 1) : 0;
}

/// Of the string, quoted name, word, `$name` or other byte that starts the text.
size_t token_size(std::string_view sql, std::string_view kind) {
  if (sql[0] == '\'' || sql[0] == '"') return quoted_size(sql, 0, kind == "mariadb");
  if (sql[0] == '`') return quoted_size(sql, 0, false);
  if (kind == "sqlite" && sql[0] == '[') return end_of(sql, "]", 1);
  if (kind == "postgres" && (sql.starts_with("E'") || sql.starts_with("e'"))) return quoted_size(sql, 1, true);
  if (sql[0] != '$' && !is_name_byte(sql[0])) return 1;
  size_t size = name_end(sql, 1);
  if (sql[0] == '$') {
    const bool opens_string = kind == "postgres" && sql.substr(size).starts_with('$');
    return opens_string ? end_of(sql, sql.substr(0, size + 1), size + 1) : size;
  }
  while (sql.substr(size).starts_with('$')) size = name_end(sql, size + 1);
  return size;
}

/// A list gives its items, for `in ($ids)`.
std::string add_parameter(plan::Endpoint& query, const Value& value) {
  if (!value.type().is(Kind::List)) {
    query.parameters.push_back(value);
    return plan::placeholder(query.connection->kind, query.parameters.size());
  }
  const Range range = value.column().ranges()[0];
  std::string items;
  for (uint32_t item = range.begin; item < range.end(); ++item) {
    items += (items.empty() ? "" : ", ") + add_parameter(query, {value.type().item(), *value.column().items, item});
  }
  if (!items.empty()) return items;
  // SQL cannot write an empty list, but a query with no rows serves for both `in` and `not in`.
  const std::string cast = query.connection->kind == "postgres" && value.type().item().is(Kind::Text) ? "::text" : "";
  return fmt::format("SELECT {}{} WHERE 1 = 0", add_parameter(query, Value::null(value.type().item())), cast);
}

}  // namespace

bool starts_with_is(std::string_view sql) {
  sql = trim_start(sql);
  return equals_ignoring_ascii_case(sql.substr(0, name_end(sql, 0)), "is");
}

Value value_of_param(Frame& frame, const Node& text, std::string_view name) {
  const Node* param = frame.scope.declared(Syntax::Param, name);
  if (!param) {
    const std::string hint = did_you_mean(name, declared_names(frame.scope, Syntax::Param));
    frame.error(codes::unknown_name, text, fmt::format("there is no param `{}`", name),
                hint.empty() ? "in a query or filter, `$name` is the value of a param" : hint);
    return {};
  }
  const Value value = constant_value(frame, read_declaration(frame, *param, text), "a query's param");
  if (value.empty() || !(value.type().is(Kind::List) ? value.type().item() : value.type()).is_nested()) return value;
  frame.error(codes::wrong_type, text, fmt::format("a query takes single values and lists of them, not `${}`", name));
  return {};
}

bool bind_parameters(Frame& frame, const Node& text, plan::Endpoint& query) {
  const std::string& kind = query.connection->kind;
  std::string bound;
  size_t significant = 0;
  bool is_complete = true;
  for (std::string_view rest = query.subject; !rest.empty();) {
    const size_t comment = comment_size(rest, kind);
    const std::string_view token = rest.substr(0, comment ? comment : token_size(rest, kind));
    rest.remove_prefix(token.size());
    if (token.size() > 1 && token[0] == '$' && name_end(token, 1) == token.size()) {
      const Value value = value_of_param(frame, text, token.substr(1));
      is_complete &= !value.empty();
      if (!value.empty()) bound += add_parameter(query, value);
      // PostgreSQL gives a text the type that its place asks for, and `$name is null` asks for none.
      if (kind == "postgres" && value.type().is(Kind::Text) && starts_with_is(rest)) bound += "::text";
    } else {
      bound += token;
    }
    if (!comment && token != ";" && !std::isspace(static_cast<unsigned char>(token[0]))) significant = bound.size();
  }
  // With no `;` or comment at its end, it can stand inside another statement.
  query.subject = bound.substr(0, significant);
  return is_complete;
}

}  // namespace tenon::check
