#include "connect/sqlite/sqlite_file.h"

#include <fmt/format.h>
#include <filesystem>

#include "connect/database/codes.h"
#include "values/decimal.h"

namespace tenon::connect::sqlite {

File::File(const plan::Connection& connection, bool may_create) : name_(connection.address) {
  constexpr int busy_milliseconds = 10'000;
  // Counting its memory would take a lock for each allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  // An absolute path is never taken for ":memory:" or a URI.
  const std::filesystem::path path = std::filesystem::absolute(connection.address);
  if (std::error_code ignored; may_create) std::filesystem::create_directories(path.parent_path(), ignored);
  sqlite3* opened = nullptr;
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (may_create ? SQLITE_OPEN_CREATE : 0);
  const int result = sqlite3_open_v2(path.c_str(), &opened, flags, nullptr);
  handle_.reset(opened);
  if (result != SQLITE_OK) throw failure();
  sqlite3_busy_timeout(handle(), busy_milliseconds);
  run("PRAGMA foreign_keys = ON");
}

Prepared File::prepare(const Statement& statement) {
  const auto compile = [&](const char*& text) {
    sqlite3_stmt* compiled = nullptr;
    if (sqlite3_prepare_v2(handle(), text, -1, &compiled, &text) != SQLITE_OK) throw failure();
    return Prepared(compiled);
  };
  const char* rest = statement.text.c_str();
  Prepared prepared = compile(rest);
  if (!prepared || *rest) throw Failure(codes::statement_failed, "the SQL must be one statement");
  Arena arena;
  for (int place = 1; const Value& value : statement.parameters) {
    // As text, it would compare as a number only with a column.
    const bool is_decimal = value.type().is(Kind::Decimal) && !value.is_null();
    const int result =
        is_decimal ? sqlite3_bind_double(prepared.get(), place,
                                         decimal_to_double(value.column().decimals()[0], value.type().scale()))
                   : bind(prepared.get(), place, Binder(value.type()).bind(value.column(), arena), 0, SQLITE_TRANSIENT);
    if (result != SQLITE_OK) throw failure();
    ++place;
  }
  return prepared;
}

sqlite3_stmt* File::cached(const std::string& text) {
  Prepared& prepared = cache_[text];
  if (!prepared) prepared = prepare({text});
  return prepared.get();
}

bool File::step(sqlite3_stmt* statement) const {
  const int result = sqlite3_step(statement);
  if (result == SQLITE_ROW) return true;
  sqlite3_reset(statement);
  if (result != SQLITE_DONE) throw failure();
  return false;
}

void File::run(const std::string& text) { step(cached(text)); }

std::vector<TextList> File::ask(const std::string& text, const std::string& parameter) {
  const Prepared statement = prepare({text, {Value::of_text(parameter)}});
  std::vector<TextList> rows;
  while (step(statement.get())) {
    TextList& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement.get()); ++column) {
      const unsigned char* cell = sqlite3_column_text(statement.get(), column);
      row.emplace_back(cell ? reinterpret_cast<const char*>(cell) : "");
    }
  }
  return rows;
}

Failure File::failure() const {
  const int error = sqlite3_errcode(handle());
  const std::string_view message = sqlite3_errmsg(handle());
  const Code code = error == SQLITE_CANTOPEN || error == SQLITE_NOTADB ? codes::cannot_connect
                    : message.starts_with("no such table")             ? codes::no_such_table
                                                                       : codes::statement_failed;
  Failure failure(code, fmt::format("{}: {}", name_, message));
  failure.may_pass = error == SQLITE_BUSY || error == SQLITE_LOCKED;
  if (failure.may_pass) failure.hint = "another program is using the file, and 10 seconds were not enough";
  return failure;
}

}  // namespace tenon::connect::sqlite
