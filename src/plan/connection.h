#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "types/options.h"
#include "types/type.h"

namespace tenon::plan {

struct Connection {
  std::string name;
  std::string kind;  ///< "postgres" and so on.
  /// A URL, or a path that is ready to open. It may hold a password, as may the options, so neither is ever shown.
  /// Empty while a setting that it needs has no value.
  std::string address;
  Options options;

  /// Two declarations of one address are one connection.
  bool operator==(const Connection& other) const {
    return kind == other.kind && address == other.address && options.all() == other.options.all();
  }
};

struct TableColumn {
  std::string name;
  /// With no `!`. It is text where Tenon has no such type.
  Type type;
  /// The database's own type, in lower case: "character varying(20)", "int(10) unsigned". Empty if it has none.
  std::string declared;
  /// For text: its name in the database. PostgreSQL's default is given as the database's locale.
  std::string collation;
  /// False where `type` only stands for the database's type, as text does for a UUID or an enum.
  bool is_exact = true;
  bool not_null = false;
  /// An insert may leave it out.
  bool has_default = false;
  /// It cannot be written.
  bool is_computed = false;
  /// The most characters that it holds; 0 for no limit.
  size_t max_length = 0;
  /// The places that it keeps of a second, or of a decimal, where they may be more than those of `type`.
  int fraction_digits = 6;
  /// MariaDB's AUTO_INCREMENT.
  bool is_serial = false;
};

/// What a database's catalogue says of a table, a view or a query's result.
struct Table {
  std::vector<TableColumn> columns;
  /// The columns of each unique key. The primary key, if there is one, comes first.
  std::vector<TextList> keys;
  bool has_primary_key = false;
  bool is_view = false;
  /// False where a write cannot be rolled back.
  bool has_transactions = true;
  /// One spelling of its name, however a script writes it.
  std::string identity;
  /// The identities of the tables whose rows are deleted or changed when its own are deleted.
  TextList cascades;
  /// PostgreSQL then takes no COPY.
  bool has_row_security = false;

  const TableColumn* find(std::string_view name) const;
  /// Whether just these columns, in any order, are a unique key.
  bool has_key(const TextList& names) const;
};

/// Each is for a kind of connection that is a database.
std::string quote_name(std::string_view kind, std::string_view name);
/// On a server, what comes before the first dot is the schema.
std::string quote_table(std::string_view kind, std::string_view name);
/// What stands for a statement's parameter, counted from 1. Each is used once, in order.
std::string placeholder(std::string_view kind, size_t number);

}  // namespace tenon::plan
