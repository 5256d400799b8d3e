#include "connect/database/database_connector.h"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>

#include "base/codes.h"
#include "connect/database/codes.h"
#include "connect/database/cursor.h"
#include "connect/database/row_reader.h"
#include "connect/database/synced_table.h"
#include "connect/database/table_writer.h"

namespace tenon::connect {
namespace {

class Target final : public TableTarget {
 public:
  Target(Database& database, const plan::Endpoint& target) : database_(database), table_(target.subject) {
    const std::string mode = target.options.text("mode").value_or("append");
    const Change change{mode == "upsert" ? Change::Action::Upsert : Change::Action::Insert, table_, target.row,
                        target.options.texts("key"), target.follows};
    database.create(table_, target.row, change.key);
    writer_.emplace(database, change);
    if (mode == "replace") database.clear(table_);
    needs_rows_ = mode == "replace" && target.options.flag("empty") != true;
  }
  ~Target() override {
    if (!is_committed_) database_.rollback();
  }

  formats::Writer& writer() override { return *writer_; }
  uint64_t insert_from(const Statement& statement) override {
    const uint64_t rows = database_.execute(statement);
    needs_rows_ &= rows == 0;
    return rows;
  }
  void prepare() override {
    if (needs_rows_ && writer_->rows_written() == 0) {
      Failure failure(codes::refused,
                      fmt::format("there are no rows to replace the table {} with", quote_value(table_)));
      failure.hint = "if it may be emptied, add `empty: true`";
      failure.status = ExitStatus::Refused;
      throw failure;
    }
    database_.prepare();
  }
  void commit() override {
    database_.commit();
    is_committed_ = true;
  }
  bool is_direct() const override { return false; }

 private:
  Database& database_;
  std::string table_;
  std::optional<TableWriter> writer_;
  bool needs_rows_ = false;
  bool is_committed_ = false;
};

bool is_same_database(const plan::Connection& a, const plan::Connection& b) {
  namespace fs = std::filesystem;
  if (a == b) return true;
  std::error_code error;
  return a.kind == "sqlite" && b.kind == "sqlite" &&
         fs::weakly_canonical(fs::absolute(a.address), error) == fs::weakly_canonical(fs::absolute(b.address), error) &&
         !error;
}

}  // namespace

DatabaseConnector::DatabaseConnector(Context& context) : context_(context) {}
DatabaseConnector::~DatabaseConnector() = default;

Database& DatabaseConnector::database(const std::shared_ptr<const plan::Connection>& connection) {
  for (const auto& known : databases_)
    if (is_same_database(known->connection(), *connection)) return *known;
  return *databases_.emplace_back(std::make_unique<Database>(connection, context_));
}

std::shared_ptr<const plan::Table> DatabaseConnector::look_up(const plan::Endpoint& endpoint, bool must_exist) {
  Database& asked = database(endpoint.connection);
  if (std::error_code error;
      must_exist && asked.kind() == "sqlite" && !std::filesystem::exists(endpoint.connection->address, error)) {
    throw Failure(codes::cannot_connect,
                  fmt::format("`{}`: there is no file {}", endpoint.connection->name, endpoint.connection->address));
  }
  if (endpoint.format == "table") {
    std::shared_ptr<const plan::Table> table = asked.describe(endpoint.subject);
    if (!table && must_exist) throw asked.missing_table(endpoint.subject);
    return table;
  }
  try {
    return std::make_shared<const plan::Table>(asked.describe(Statement{endpoint.subject, endpoint.parameters}));
  } catch (Failure& failure) {
    if (failure.code == codes::statement_failed && !failure.may_pass) failure.status = ExitStatus::Usage;
    throw;
  }
}

bool DatabaseConnector::serves(const plan::Endpoint& endpoint) const {
  return endpoint.format == "table" || endpoint.format == "query";
}

std::string DatabaseConnector::describe(const plan::Endpoint& endpoint) const {
  return endpoint.format == "table" ? "table " + endpoint.subject : "query on " + endpoint.connection->name;
}

Cursor& DatabaseConnector::cursor_of(const plan::Endpoint& source) {
  for (const auto& cursor : cursors_)
    if (cursor->source_name() == source.declared_as) return *cursor;
  return *cursors_.emplace_back(std::make_unique<Cursor>(source, context_.state_prefix));
}

Statement DatabaseConnector::select(const plan::Endpoint& source) {
  if (source.format == "query") return {source.subject, source.parameters};
  const std::string& kind = source.connection->kind;
  std::string columns;
  for (const Field& field : source.row.fields())
    columns += (columns.empty() ? "" : ", ") + plan::quote_name(kind, field.name);
  if (source.options.has("cursor")) return cursor_of(source).select(columns);
  return {fmt::format("SELECT {} FROM {}", columns, plan::quote_table(kind, source.subject))};
}

std::optional<uint64_t> DatabaseConnector::source_size(const plan::Endpoint& source) {
  database(source.connection).expect(select(source));
  return std::nullopt;
}

std::unique_ptr<formats::Reader> DatabaseConnector::open_source(const plan::Endpoint& source, const Usage& usage) {
  std::unique_ptr<RowStream> rows = database(source.connection).stream(select(source));
  if (source.options.has("cursor")) rows = cursor_of(source).follow(std::move(rows));
  RowReading reading{source.row, usage, describe(source), context_.block_size};
  // A shape picks from a query's columns here: MariaDB would drop the order of a query inside another.
  if (source.format == "query" && source.table) {
    for (const Field& field : source.row.fields())
      reading.columns.push_back(source.table->find(field.name) - source.table->columns.data());
  }
  return read_rows(std::move(rows), std::move(reading));
}

std::unique_ptr<TableTarget> DatabaseConnector::open_table(const plan::Endpoint& target) {
  return std::make_unique<Target>(database(target.connection), target);
}

std::unique_ptr<sync::Target> DatabaseConnector::open_sync_target(const plan::Endpoint& target) {
  return open_synced_table(database(target.connection), target, describe(target));
}

void DatabaseConnector::confirm() {
  for (const auto& cursor : cursors_) cursor->save();
}

std::optional<int64_t> DatabaseConnector::read_mark(const plan::Endpoint& target, const std::string& name) {
  return database(target.connection).read_mark(name);
}

void DatabaseConnector::write_mark(const plan::Endpoint& target, const std::string& name, int64_t number) {
  database(target.connection).write_mark(name, number);
}

void DatabaseConnector::disconnect() {
  databases_.clear();
  cursors_.clear();
}

}  // namespace tenon::connect
