#pragma once

#include <sqlite3.h>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "connect/database/bound_values.h"

namespace tenon::connect::sqlite {

struct Release {
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  void operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }
};
using Prepared = std::unique_ptr<sqlite3_stmt, Release>;

/// An open database. One thread at a time may use it.
class File {
 public:
  File(const plan::Connection& connection, bool may_create);

  sqlite3* handle() const { return handle_.get(); }
  /// With its parameters bound.
  Prepared prepare(const Statement& statement);
  /// Kept for the next call with the same text.
  sqlite3_stmt* cached(const std::string& text);
  /// False at the end.
  bool step(sqlite3_stmt* statement) const;
  void run(const std::string& text);
  /// A small result, with "" for null.
  std::vector<TextList> ask(const std::string& text, const std::string& parameter);

  /// For the latest error.
  Failure failure() const;

 private:
  std::string name_;
  std::unique_ptr<sqlite3, Release> handle_;
  std::map<std::string, Prepared> cache_;
};

inline int bind(sqlite3_stmt* statement, int place, const BoundColumn& column, size_t row,
                sqlite3_destructor_type keep = SQLITE_STATIC) {
  const Column& values = *column.values;
  if (values.is_null(row)) return sqlite3_bind_null(statement, place);
  if (values.layout == Layout::Int) return sqlite3_bind_int64(statement, place, values.ints()[row]);
  if (values.layout == Layout::Float) return sqlite3_bind_double(statement, place, values.floats()[row]);
  const std::string_view text = values.texts()[row];
  if (column.is_bytes) return sqlite3_bind_blob64(statement, place, text.data(), text.size(), keep);
  return sqlite3_bind_text64(statement, place, text.data(), text.size(), keep, SQLITE_UTF8);
}

std::optional<plan::Table> describe_table(File& file, const std::string& name);
plan::Table describe_result(sqlite3_stmt* statement);
std::unique_ptr<Loader> make_loader(const std::function<File&()>& file, const Load& load);

}  // namespace tenon::connect::sqlite
