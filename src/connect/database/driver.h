#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "connect/database/database.h"
#include "values/gather.h"

/// What each database product provides. Errors are thrown as `Failure`, and hold no password.
namespace tenon::connect {

/// The rows of one SELECT, as cells.h lays them out. What a cell's bytes mean is the product's own matter.
class RowStream {
 public:
  virtual ~RowStream() = default;
  /// Appends whole rows, about so many bytes of them, and gives their count: 0 at the end.
  virtual size_t fetch(Buffer& block, size_t bytes) = 0;

  /// These two run on many threads. Null unless every cell is such a value as it stands; the text is then read instead.
  virtual const Column* decode(size_t column, const Column& cells, const Type& type, Arena& arena) const = 0;
  /// Text to be read as the type. It need not be valid UTF-8.
  virtual const Column& to_text(size_t column, const Column& cells, const Type& type, Arena& arena) const = 0;
};

/// A change, and where its fields go.
struct Load : Change {
  std::shared_ptr<const plan::Table> catalogue;
  /// One for each field.
  std::vector<const plan::TableColumn*> columns;
  std::vector<size_t> key_fields;
  std::vector<size_t> other_fields;
};

struct Refusal {
  std::string message;
  std::string column;
};

/// One worker's share of a `Load`.
class Loader {
 public:
  virtual ~Loader() = default;
  /// Runs on many workers at once. The rows and the arena last until they are sent.
  virtual void pack(const Column& rows, Arena& arena, Faults& faults) = 0;
  /// Writes all of these rows, whose keys differ, or none if the database refuses one.
  virtual std::optional<Refusal> send(RowNumbers rows) = 0;
};

/// One thread at a time calls it, and `Loader::send`.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual std::optional<plan::Table> describe(const std::string& table) = 0;
  virtual plan::Table describe(const Statement& query) = 0;

  /// All streams see one state of the database, until `end_snapshot`, and none of the run's writes.
  virtual std::unique_ptr<RowStream> open(const Statement& query) = 0;
  virtual void end_snapshot() = 0;
  /// If so, streams would see the run's writes after all, so none may be open during one.
  virtual bool has_one_connection() const { return false; }

  virtual void begin() = 0;
  virtual uint64_t execute(const Statement& statement) = 0;
  virtual std::string column_type(const Type& type, bool is_key) const = 0;
  virtual void create(const std::string& quoted_table, const std::string& columns) {
    execute({"CREATE TABLE " + quoted_table + " (" + columns + ")"});
  }
  virtual std::unique_ptr<Loader> make_loader(const Load& load) = 0;
  virtual void prepare() = 0;
  virtual void commit() = 0;
  virtual void rollback() noexcept = 0;
};

std::unique_ptr<Driver> make_sqlite_driver(const plan::Connection& connection);
std::unique_ptr<Driver> make_postgres_driver(const plan::Connection& connection);
std::unique_ptr<Driver> make_mariadb_driver(const plan::Connection& connection);

}  // namespace tenon::connect
