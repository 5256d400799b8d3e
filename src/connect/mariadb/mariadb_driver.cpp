#include <fmt/format.h>

#include "connect/database/codes.h"
#include "connect/database/idle_link.h"
#include "connect/mariadb/mariadb_link.h"

namespace tenon::connect {
namespace {

using mariadb::Link;

/// Sources are read on another connection than the targets', where the run's writes do not show.
class MariadbDriver final : public Driver {
 public:
  explicit MariadbDriver(const plan::Connection& connection) : connection_(connection) {}

  std::optional<plan::Table> describe(const std::string& table) override {
    std::optional<plan::Table> found = describe_table(idle_.get(), table);
    idle_.get().run("ROLLBACK");
    return found;
  }

  plan::Table describe(const Statement& query) override {
    plan::Table table = mariadb::describe_result(idle_.get().prepare(query.text).get());
    if (table.columns.empty()) throw Failure(codes::statement_failed, "a query must give rows, and change nothing");
    return table;
  }

  std::unique_ptr<RowStream> open(const Statement& query) override {
    std::unique_ptr<Link> link = std::move(snapshot_);
    if (!link) {
      link = idle_.start("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
      link->run("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
    }
    return open_stream(std::move(link), query, snapshot_);
  }
  void end_snapshot() override { snapshot_.reset(); }

  void begin() override { writer_ = idle_.start("START TRANSACTION"); }
  uint64_t execute(const Statement& statement) override {
    return mariadb::client().mysql_stmt_affected_rows(writer_->execute(statement).get());
  }

  std::string column_type(const Type& type, bool is_key) const override {
    // A TIMESTAMP ends in 2038 and a TIME at 838 hours, so a comment tells what these columns hold.
    static const std::map<Kind, std::string> names = {{Kind::Bool, "BOOLEAN"},
                                                      {Kind::Int, "BIGINT"},
                                                      {Kind::Float, "DOUBLE"},
                                                      {Kind::Date, "DATE"},
                                                      {Kind::Time, "TIME(6)"},
                                                      {Kind::DateTime, "DATETIME(6)"},
                                                      {Kind::Timestamp, "DATETIME(6) COMMENT 'UTC'"},
                                                      {Kind::Duration, "VARCHAR(48) COMMENT 'ISO 8601 duration'"},
                                                      {Kind::Json, "JSON"}};
    if (type.is(Kind::Decimal)) return fmt::format("DECIMAL({}, {})", type.precision(), type.scale());
    if (type.is(Kind::Bytes)) return is_key ? "VARBINARY(255)" : "LONGBLOB";
    return names.contains(type.kind()) ? names.at(type.kind()) : is_key ? "VARCHAR(255)" : "LONGTEXT";
  }

  /// It would commit the transaction, so it runs on another connection, and a rollback drops the table.
  void create(const std::string& quoted_table, const std::string& columns) override {
    idle_.get().run(fmt::format("CREATE TABLE {} ({}) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin",
                                quoted_table, columns));
    created_.push_back(quoted_table);
  }

  std::unique_ptr<Loader> make_loader(const Load& load) override { return mariadb::make_loader(writer_, load); }
  void prepare() override { writer_->run("DO 0"); }

  void commit() override {
    // If the answer is lost, the rows may be there.
    created_.clear();
    writer_->run("COMMIT");
    idle_.keep(std::move(writer_));
  }

  void rollback() noexcept override {
    writer_.reset();
    snapshot_.reset();
    for (const std::string& table : std::exchange(created_, {})) drop_if_empty(table);
  }

 private:
  /// Another program may have written to it by now. With the server gone, the empty table stays.
  void drop_if_empty(const std::string& table) noexcept {
    try {
      if (idle_.get().run("SELECT 1 FROM " + table + " LIMIT 1").empty()) idle_.get().run("DROP TABLE " + table);
    } catch (const std::exception&) {
      idle_.close();
    }
  }

  const plan::Connection& connection_;
  IdleLink<Link> idle_{connection_};
  std::unique_ptr<Link> snapshot_;
  std::unique_ptr<Link> writer_;
  TextList created_;
};

}  // namespace

std::unique_ptr<Driver> make_mariadb_driver(const plan::Connection& connection) {
  return std::make_unique<MariadbDriver>(connection);
}

}  // namespace tenon::connect
