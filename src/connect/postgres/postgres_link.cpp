#include "connect/postgres/postgres_link.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cstdlib>

#include "connect/database/codes.h"
#include "connect/postgres/postgres_types.h"
#include "values/value_printer.h"

namespace tenon::connect::postgres {
namespace {

std::string first_line(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

std::string_view error_field(const PGresult* result, int field) {
  const char* text = client().PQresultErrorField(result, field);
  return text ? text : "";
}

bool starts_with_any(std::string_view state, std::initializer_list<std::string_view> classes) {
  return std::ranges::any_of(classes, [&](std::string_view start) { return state.starts_with(start); });
}

std::string message_of(const PGresult* result) {
  // For NOT NULL, CHECK and a view's check, the detail is the whole row, with any password in it.
  const bool lists_row = starts_with_any(error_field(result, PG_DIAG_SQLSTATE), {"23502", "23514", "44"});
  const std::string_view detail = lists_row ? "" : error_field(result, PG_DIAG_MESSAGE_DETAIL);
  std::string message =
      fmt::format("{}{}{}", error_field(result, PG_DIAG_MESSAGE_PRIMARY), detail.empty() ? "" : ". ", detail);
  std::ranges::replace(message, '\n', ' ');
  return message;
}

bool is_good(const PGresult* result) {
  const ExecStatusType status = client().PQresultStatus(result);
  return status != PGRES_FATAL_ERROR && status != PGRES_BAD_RESPONSE;
}

/// libpq would quote a URL that it cannot read, and take part of a password with a bare `@` or `/` for the host.
void check_address(const plan::Connection& connection) {
  PQconninfoOption* options = client().PQconninfoParse(connection.address.c_str(), nullptr);
  bool is_sound = options != nullptr;
  const bool is_url = connection.address.starts_with("postgres");
  for (const PQconninfoOption* option = options; option && option->keyword; ++option) {
    const std::string_view name = option->keyword;
    const std::string_view value = option->val ? option->val : "";
    if (name == "port") is_sound &= value.find_first_not_of("0123456789,") == std::string_view::npos;
    if (is_url && (name == "host" || name == "dbname"))
      is_sound &= !value.contains('@') || connection.address.contains("%40");
  }
  client().PQconninfoFree(options);
  if (is_sound) return;
  Failure failure(
      codes::cannot_connect,
      fmt::format("the URL of `{}` is malformed, or has an option that libpq does not know", connection.name));
  failure.hint =
      "write `postgresql://user:password@host:5432/database?sslmode=…`, with %40 for `@`, %2F for `/` and %25 for `%` "
      "in a password";
  throw failure;
}

}  // namespace

const Client& client() {
  static const Client loaded;
  return loaded;
}

Parameters::Parameters(const std::vector<Value>& values) {
  for (const Value& value : values) {
    const bool is_bytes = value.type().is(Kind::Bytes);
    // Text takes whatever type its place asks for, as a literal in quotes does.
    const Oid type =
        value.type().is(Kind::Text) || value.type().is(Kind::Null) ? 0 : wire_type_for(value.type().kind()).oid;
    if (value.is_null()) {
      add(type, {}, false);
      continue;
    }
    std::string text(is_bytes ? value.as_text() : ValuePrinter(value.type()).to_text(value.column(), arena).texts()[0]);
    if (value.type().is(Kind::Duration)) text = fmt::format("{} microseconds", value.as_int());
    if (!is_bytes && text.contains('\0'))
      throw Failure(codes::statement_failed, "PostgreSQL takes no text with a NUL in it");
    add(type, arena.copy(text + '\0').substr(0, text.size()), is_bytes);
  }
}

void Parameters::add(Oid type, std::string_view bytes, bool is_binary) {
  types.push_back(type);
  data.push_back(bytes.data());
  lengths.push_back(static_cast<int>(bytes.size()));
  formats.push_back(is_binary);
}

Link::Link(const plan::Connection& connection) : name_(connection.name) {
  check_address(connection);
  // What comes before the URL is a default, and what follows it holds whatever it says.
  const std::array<const char*, 5> names{"connect_timeout", "fallback_application_name", "dbname", "client_encoding"};
  const std::array<const char*, 5> values{std::getenv("PGCONNECT_TIMEOUT") ? "" : "10", "tenon",
                                          connection.address.c_str(), "UTF8"};
  handle_.reset(client().PQconnectdbParams(names.data(), values.data(), 1));
  if (client().PQstatus(handle()) != CONNECTION_OK) {
    const std::string cause = first_line(client().PQerrorMessage(handle()));
    Failure failure(codes::cannot_connect, fmt::format("cannot connect to `{}`: {}", name_, cause));
    // libpq gives no code here. A server that is up and says no will say so again, unless it is full or just starting.
    failure.may_pass = cause.contains("timeout") || cause.contains("too many") || cause.contains("slots") ||
                       cause.contains("database system") || cause.contains("refused") || cause.contains("closed") ||
                       client().PQpingParams(names.data(), values.data(), 1) != PQPING_OK;
    throw failure;
  }
  client().PQsetNoticeProcessor(
      handle(), [](void*, const char*) {}, nullptr);
  run("SET TimeZone = 'UTC'; SET standard_conforming_strings = on; SET cursor_tuple_fraction = 1");
}

Result Link::run(const std::string& text) { return check(Result(client().PQexec(handle(), text.c_str()))); }

Result Link::run(const std::string& text, const Parameters& parameters, bool gives_binary) {
  return check(attempt(text, parameters, gives_binary));
}

Result Link::attempt(const std::string& text, const Parameters& parameters, bool gives_binary) {
  return Result(client().PQexecParams(handle(), text.c_str(), static_cast<int>(parameters.types.size()),
                                      parameters.types.data(), parameters.data.data(), parameters.lengths.data(),
                                      parameters.formats.data(), gives_binary));
}

Result Link::finish_copy() {
  Result result(client().PQgetResult(handle()));
  const ExecStatusType status = client().PQresultStatus(result.get());
  if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) throw failure(nullptr);
  while (Result(client().PQgetResult(handle()))) {
  }
  return result;
}

std::vector<TextList> Link::ask(const std::string& text, const std::string& parameter) {
  const Result result = run(text, Parameters({Value::of_text(parameter)}));
  std::vector<TextList> rows(client().PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row)
    for (int column = 0; column < client().PQnfields(result.get()); ++column)
      rows[row].emplace_back(client().PQgetvalue(result.get(), row, column));
  return rows;
}

Result Link::describe(const std::string& text, const Parameters& parameters) {
  check(Result(client().PQprepare(handle(), "", text.c_str(), static_cast<int>(parameters.types.size()),
                                  parameters.types.data())));
  return check(Result(client().PQdescribePrepared(handle(), "")));
}

Result Link::check(Result result) const {
  if (!is_good(result.get())) throw failure(result.get());
  return result;
}

std::optional<Refusal> Link::refusal_in(const PGresult* result) const {
  if (is_good(result)) return std::nullopt;
  // Bad data, a constraint, a view's check, a trigger's RAISE, and a value too long for an index.
  if (!starts_with_any(error_field(result, PG_DIAG_SQLSTATE), {"22", "23", "44", "P0", "54000"})) throw failure(result);
  return Refusal{message_of(result), std::string(error_field(result, PG_DIAG_COLUMN_NAME))};
}

Failure Link::failure(const PGresult* result) const {
  const std::string_view state = error_field(result, PG_DIAG_SQLSTATE);
  const std::string cause = state.empty() ? first_line(client().PQerrorMessage(handle())) : message_of(result);
  if (client().PQstatus(handle()) != CONNECTION_OK || state.empty() || starts_with_any(state, {"08", "57P"})) {
    Failure failure(codes::connection_lost, fmt::format("the connection to `{}` was lost: {}", name_, cause));
    failure.may_pass = true;
    return failure;
  }
  Failure failure(state == "42P01" ? codes::no_such_table : codes::statement_failed,
                  fmt::format("`{}` says: {}", name_, cause));
  failure.hint = error_field(result, PG_DIAG_MESSAGE_HINT);
  // A deadlock, a lack of resources, a lock or statement that timed out, and a server that is a standby for now.
  failure.may_pass = starts_with_any(state, {"40", "53", "55P03", "57014", "25006"});
  return failure;
}

}  // namespace tenon::connect::postgres
