#include <fmt/format.h>
#include <filesystem>

#include "connect/database/codes.h"
#include "connect/database/tagged_stream.h"
#include "connect/sqlite/sqlite_file.h"

namespace tenon::connect {
namespace {

using sqlite::File;
using sqlite::Prepared;

class SqliteStream final : public TaggedStream {
 public:
  SqliteStream(File& file, Prepared statement) : file_(file), statement_(std::move(statement)) {}

  size_t fetch(Buffer& block, size_t bytes) override {
    size_t rows = 0;
    for (; statement_ && block.size() < bytes; ++rows) {
      if (!file_.step(statement_.get())) {
        statement_.reset();
        break;
      }
      const int width = sqlite3_column_count(statement_.get());
      begin_row(block, width);
      for (int column = 0; column < width; ++column) add_value(block, sqlite3_column_value(statement_.get(), column));
    }
    return rows;
  }

 private:
  static void add_value(Buffer& block, sqlite3_value* value) {
    const int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL) return add_null_cell(block);
    if (type == SQLITE_INTEGER) return add_int(block, sqlite3_value_int64(value));
    if (type == SQLITE_FLOAT) return add_float(block, sqlite3_value_double(value));
    const void* bytes = type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    add_text(block, {static_cast<const char*>(bytes), static_cast<size_t>(sqlite3_value_bytes(value))});
  }

  File& file_;
  Prepared statement_;
};

class SqliteDriver final : public Driver {
 public:
  explicit SqliteDriver(const plan::Connection& connection) : connection_(connection) {}

  std::optional<plan::Table> describe(const std::string& table) override {
    return file_ || exists() ? describe_table(file(), table) : std::nullopt;
  }
  plan::Table describe(const Statement& query) override { return sqlite::describe_result(prepare_query(query).get()); }

  std::unique_ptr<RowStream> open(const Statement& query) override {
    if (sqlite3_get_autocommit(file().handle())) file().run("BEGIN");
    return std::make_unique<SqliteStream>(file(), prepare_query(query));
  }
  void end_snapshot() override {
    if (!is_writing_) end_transaction();
  }
  bool has_one_connection() const override { return true; }

  void begin() override {
    is_new_ = !exists();
    if (!file_) file_.emplace(connection_, true);
    end_snapshot();
    file().run("BEGIN IMMEDIATE");
    is_writing_ = true;
  }

  uint64_t execute(const Statement& statement) override {
    const Prepared prepared = file().prepare(statement);
    while (file().step(prepared.get())) {
    }
    return sqlite3_changes64(file().handle());
  }

  std::string column_type(const Type& type, bool /*is_key*/) const override {
    // With TEXT in its name, a column never turns its values into numbers.
    static const std::map<Kind, std::string> names = {{Kind::Bool, "BOOLEAN"},      {Kind::Int, "INTEGER"},
                                                      {Kind::Float, "REAL"},        {Kind::Bytes, "BLOB"},
                                                      {Kind::Date, "DATE"},         {Kind::Time, "TIME"},
                                                      {Kind::DateTime, "DATETIME"}, {Kind::Timestamp, "TIMESTAMPTZ"},
                                                      {Kind::Duration, "DURATION"}, {Kind::Json, "JSON TEXT"}};
    if (type.is(Kind::Decimal)) return fmt::format("DECIMAL({}, {})", type.precision(), type.scale());
    return names.contains(type.kind()) ? names.at(type.kind()) : "TEXT";
  }

  std::unique_ptr<Loader> make_loader(const Load& load) override {
    return sqlite::make_loader([this]() -> File& { return file(); }, load);
  }

  void prepare() override {
    int unresolved = 0;
    int ignored = 0;
    sqlite3_db_status(file().handle(), SQLITE_DBSTATUS_DEFERRED_FKS, &unresolved, &ignored, 0);
    if (unresolved)
      throw Failure(codes::statement_failed, connection_.address + ": a deferred FOREIGN KEY constraint failed");
    // This waits for readers and finds a full disk now, before any other target is committed.
    const int result = sqlite3_db_cacheflush(file().handle());
    if (result == SQLITE_OK) return;
    Failure failure(codes::statement_failed, fmt::format("{}: {}", connection_.address, sqlite3_errstr(result)));
    failure.may_pass = result == SQLITE_BUSY;
    throw failure;
  }

  void commit() override {
    file().run("COMMIT");
    is_writing_ = is_new_ = false;
  }

  void rollback() noexcept override {
    end_transaction();
    is_writing_ = false;
    std::error_code error;
    if (!std::exchange(is_new_, false) || std::filesystem::file_size(connection_.address, error) != 0) return;
    file_.reset();
    std::filesystem::remove(connection_.address, error);
  }

 private:
  bool exists() const {
    std::error_code error;
    return std::filesystem::exists(connection_.address, error) || error;
  }

  File& file() { return file_ ? *file_ : file_.emplace(connection_, false); }

  void end_transaction() noexcept {
    if (file_ && !sqlite3_get_autocommit(file_->handle()))
      sqlite3_exec(file_->handle(), "ROLLBACK", nullptr, nullptr, nullptr);
  }

  Prepared prepare_query(const Statement& query) {
    Prepared prepared = file().prepare(query);
    if (sqlite3_stmt_readonly(prepared.get()) && sqlite3_column_count(prepared.get()) > 0) return prepared;
    throw Failure(codes::statement_failed, "a query must give rows, and change nothing");
  }

  const plan::Connection& connection_;
  std::optional<File> file_;
  bool is_writing_ = false;
  /// This transaction made the file.
  bool is_new_ = false;
};

}  // namespace

std::unique_ptr<Driver> make_sqlite_driver(const plan::Connection& connection) {
  return std::make_unique<SqliteDriver>(connection);
}

}  // namespace tenon::connect
