#pragma once

#include <memory>
#include <optional>

#include "connect/database/digests.h"
#include "connect/database/driver.h"
#include "io/state_file.h"

namespace tenon::connect {

/// How far a table with `cursor:` has been read. Rows may yet arrive with the highest value that was seen, so unless
/// the column is unique, that value is read again, without the rows that are known.
class Cursor {
 public:
  /// Takes the state's lock.
  Cursor(const plan::Endpoint& source, const std::string& state_prefix);

  const std::string& source_name() const { return source_name_; }
  /// The new rows in the cursor's order, with its column after the given ones.
  Statement select(const std::string& columns) const;
  /// Takes the rows of `select`.
  std::unique_ptr<RowStream> follow(std::unique_ptr<RowStream> rows);
  /// Does nothing unless all the rows were read.
  void save();

 private:
  class Stream;
  struct Position {
    /// As the database prints it.
    std::optional<std::string> value;
    std::vector<Digest> rows;
  };

  void load();

  std::string source_name_;
  std::string kind_;
  std::string table_;
  plan::TableColumn column_;
  bool is_unique_;
  io::StateFile file_;
  bool has_run_ = false;
  Position saved_;
  std::optional<Position> reached_;
};

}  // namespace tenon::connect
