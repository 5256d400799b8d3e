#pragma once

#include <memory>
#include <vector>

#include "connect/connector.h"
#include "connect/database/database.h"

namespace tenon::connect {

class Cursor;

/// A table that a flow writes. By its first write the table is there, and emptied if the mode is "replace".
class TableTarget : public Destination {
 public:
  /// In place of the writer: runs an `INSERT … SELECT` into this table, and gives the number of its rows.
  virtual uint64_t insert_from(const Statement& statement) = 0;
};

/// `table` and `query` endpoints. A SELECT that a rewrite makes is read as a `query` endpoint with no `table`, whose
/// columns are the row's fields by position.
class DatabaseConnector final : public Connector {
 public:
  explicit DatabaseConnector(Context& context);
  ~DatabaseConnector() override;

  /// The same for all connections with one address. It lasts until `disconnect`.
  Database& database(const std::shared_ptr<const plan::Connection>& connection);
  std::shared_ptr<const plan::Table> look_up(const plan::Endpoint& endpoint, bool must_exist) override;
  std::unique_ptr<TableTarget> open_table(const plan::Endpoint& target);

  bool serves(const plan::Endpoint& endpoint) const override;
  std::string describe(const plan::Endpoint& endpoint) const override;
  std::optional<uint64_t> source_size(const plan::Endpoint& source) override;
  std::unique_ptr<formats::Reader> open_source(const plan::Endpoint& source, const Usage& usage) override;
  std::unique_ptr<Destination> open_target(const plan::Endpoint& target) override { return open_table(target); }
  std::unique_ptr<sync::Target> open_sync_target(const plan::Endpoint& target) override;
  void confirm() override;
  std::optional<int64_t> read_mark(const plan::Endpoint& target, const std::string& name) override;
  void write_mark(const plan::Endpoint& target, const std::string& name, int64_t number) override;
  void disconnect() override;

 private:
  Cursor& cursor_of(const plan::Endpoint& source);
  Statement select(const plan::Endpoint& source);

  Context& context_;
  std::vector<std::unique_ptr<Database>> databases_;
  std::vector<std::unique_ptr<Cursor>> cursors_;
};

}  // namespace tenon::connect
