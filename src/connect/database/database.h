#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "connect/connector.h"
#include "values/value.h"

namespace tenon::connect {

class Driver;
class RowStream;

/// One statement, with a `plan::placeholder` for each parameter. Names are spelled by `plan::quote_name`.
struct Statement {
  std::string text;
  std::vector<Value> parameters;
};

/// What is done to a table with each of some rows.
struct Change {
  enum class Action : uint8_t { Insert, Upsert, Update, Delete };

  Action action = Action::Insert;
  /// As a script writes it.
  std::string table;
  /// A record of the columns to write, with the key's among them. For `Delete`, only the key's.
  Type row;
  /// A null in it is a bad record. Only `Insert` can do without.
  TextList key;
  /// If false, a key that an upsert has had before is a bad record.
  bool keys_may_repeat = false;
};

/// One SQLite file or one server's database, for a whole run. It connects when it is first used, and many threads may
/// use it. All writes are in one transaction, which the first one begins. Errors are thrown as `Failure`.
class Database {
 public:
  Database(std::shared_ptr<const plan::Connection> connection, Context& context);
  /// Rolls back what is not committed.
  ~Database();

  /// "sqlite", "postgres" or "mariadb".
  const std::string& kind() const { return connection_->kind; }
  const plan::Connection& connection() const { return *connection_; }

  /// Null if there is no such table or view.
  std::shared_ptr<const plan::Table> describe(const std::string& table);
  /// The columns of a SELECT, which is not run.
  plan::Table describe(const Statement& query);
  Failure missing_table(const std::string& table) const;

  /// Says, before the first write, that this will be read. Only then does SQLite too give the state before the run.
  void expect(const Statement& query);
  /// Streams a SELECT. Its columns, by position, become the fields of the record `row`; a value that does not fit is a
  /// bad record. `name` stands for the file in messages.
  std::unique_ptr<formats::Reader> read(const Statement& query, const Type& row, std::string name,
                                        const Usage& usage = Usage::whole());
  /// The same rows, not yet decoded.
  std::unique_ptr<RowStream> stream(const Statement& query);

  /// Runs a statement in the transaction, where it sees the run's own writes. Gives the number of rows it changed.
  uint64_t execute(const Statement& statement);
  /// Makes a missing table with the record's fields as columns. A rollback takes it away again.
  void create(const std::string& table, const Type& row, const TextList& key);
  /// Has the table emptied before the next write. Of several, the last is emptied first, so children go before parents.
  void clear(const std::string& table);
  /// A writer that takes rows a block at a time. `BlockWriter::write_or_refuse` tells which the database refused.
  std::unique_ptr<formats::Writer> open_writer(const Change& change);
  /// The same for one block. Gives the rows that were not written; with `stop_at_first`, none after the first was
  /// tried.
  Faults apply(const Change& change, const Column& rows, bool stop_at_first);

  /// Does all that can still fail short of the commit, such as checking deferred constraints.
  void prepare();
  /// Each does nothing if there is no transaction.
  void commit();
  void rollback() noexcept;

  /// For `Connector::read_mark` and `write_mark`.
  int64_t read_mark(const std::string& name);
  void write_mark(const std::string& name, int64_t number);

 private:
  friend class TableWriter;
  struct State;
  class Stream;

  Driver& driver();
  void read_ahead();
  /// Each does the work in the transaction, with the lock held. The second first empties the tables that `clear` named.
  void write(const std::function<void(Driver&)>& work);
  void change_rows(const std::function<void(Driver&)>& work);
  void refuse_cascades(const std::string& table, const TextList& cleared);

  std::shared_ptr<const plan::Connection> connection_;
  Context& context_;
  std::recursive_mutex mutex_;
  std::unique_ptr<State> state_;
};

}  // namespace tenon::connect
