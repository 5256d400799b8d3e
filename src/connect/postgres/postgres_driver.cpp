#include <fmt/format.h>
#include <cstdlib>

#include "connect/database/codes.h"
#include "connect/database/idle_link.h"
#include "connect/postgres/postgres_link.h"
#include "connect/postgres/postgres_types.h"

namespace tenon::connect {
namespace {

using postgres::client;
using postgres::Link;

/// Sources are read on another connection than the targets', where the run's writes do not show.
class PostgresDriver final : public Driver {
 public:
  explicit PostgresDriver(const plan::Connection& connection) : connection_(connection) {}

  std::optional<plan::Table> describe(const std::string& table) override {
    return describe_table(writer_ ? *writer_ : idle_.get(), table);
  }

  plan::Table describe(const Statement& query) override {
    plan::Table table =
        postgres::describe_result(idle_.get().describe(query.text, postgres::Parameters(query.parameters)).get());
    if (table.columns.empty()) throw Failure(codes::statement_failed, "a query must give rows, and change nothing");
    return table;
  }

  std::unique_ptr<RowStream> open(const Statement& query) override {
    std::unique_ptr<Link> link = std::move(snapshot_);
    if (!link)
      link = idle_.start(
          "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0");
    return open_stream(std::move(link), query, snapshot_);
  }
  void end_snapshot() override { snapshot_.reset(); }

  void begin() override { writer_ = idle_.start("BEGIN; SAVEPOINT block"); }

  uint64_t execute(const Statement& statement) override {
    const postgres::Result result = writer_->run(statement.text, postgres::Parameters(statement.parameters));
    return std::strtoull(client().PQcmdTuples(result.get()), nullptr, 10);
  }

  std::string column_type(const Type& type, bool /*is_key*/) const override {
    if (type.is(Kind::Decimal)) return fmt::format("numeric({}, {})", type.precision(), type.scale());
    return std::string(postgres::wire_type_for(type.kind()).name);
  }

  std::unique_ptr<Loader> make_loader(const Load& load) override { return postgres::make_loader(writer_, load); }
  void prepare() override { writer_->run("SET CONSTRAINTS ALL IMMEDIATE"); }

  void commit() override {
    if (client().PQcmdStatus(writer_->run("COMMIT").get()) != std::string_view("COMMIT")) {
      throw Failure(codes::statement_failed, fmt::format("`{}` rolled the transaction back", connection_.name));
    }
    idle_.keep(std::move(writer_));
  }
  void rollback() noexcept override { writer_.reset(); }

 private:
  const plan::Connection& connection_;
  IdleLink<Link> idle_{connection_};
  std::unique_ptr<Link> snapshot_;
  std::unique_ptr<Link> writer_;
};

}  // namespace

std::unique_ptr<Driver> make_postgres_driver(const plan::Connection& connection) {
  return std::make_unique<PostgresDriver>(connection);
}

}  // namespace tenon::connect
