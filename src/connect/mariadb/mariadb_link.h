#pragma once

#include <mysql.h>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "connect/database/bound_values.h"
#include "connect/shared_library.h"

namespace tenon::connect::mariadb {

struct Client {
  SharedLibrary library{"libmariadb.so.3", "libmariadb3"};
  TENON_IMPORT(mariadb_cancel);
  TENON_IMPORT(mariadb_field_attr);
  TENON_IMPORT(mysql_close);
  TENON_IMPORT(mysql_errno);
  TENON_IMPORT(mysql_error);
  TENON_IMPORT(mysql_fetch_row);
  TENON_IMPORT(mysql_free_result);
  TENON_IMPORT(mysql_get_ssl_cipher);
  TENON_IMPORT(mysql_init);
  TENON_IMPORT(mysql_num_fields);
  TENON_IMPORT(mysql_optionsv);
  TENON_IMPORT(mysql_real_connect);
  TENON_IMPORT(mysql_real_query);
  TENON_IMPORT(mysql_stmt_affected_rows);
  TENON_IMPORT(mysql_stmt_attr_set);
  TENON_IMPORT(mysql_stmt_bind_param);
  TENON_IMPORT(mysql_stmt_bind_result);
  TENON_IMPORT(mysql_stmt_close);
  TENON_IMPORT(mysql_stmt_errno);
  TENON_IMPORT(mysql_stmt_error);
  TENON_IMPORT(mysql_stmt_execute);
  TENON_IMPORT(mysql_stmt_fetch);
  TENON_IMPORT(mysql_stmt_fetch_column);
  TENON_IMPORT(mysql_stmt_field_count);
  TENON_IMPORT(mysql_stmt_init);
  TENON_IMPORT(mysql_stmt_param_count);
  TENON_IMPORT(mysql_stmt_prepare);
  TENON_IMPORT(mysql_stmt_sqlstate);
  TENON_IMPORT(mysql_store_result);
  TENON_IMPORT(mariadb_stmt_fetch_fields);
};

const Client& client();

struct Release {
  void operator()(MYSQL* handle) const { client().mysql_close(handle); }
  void operator()(MYSQL_STMT* statement) const { client().mysql_stmt_close(statement); }
  void operator()(MYSQL_RES* result) const { client().mysql_free_result(result); }
};
using Prepared = std::unique_ptr<MYSQL_STMT, Release>;

/// One connection to the server. It never commits by itself, and is strict about values.
class Link {
 public:
  explicit Link(const plan::Connection& connection);

  MYSQL* handle() const { return handle_.get(); }
  /// One of Tenon's own statements. Gives its rows, with "" for null.
  std::vector<TextList> run(const std::string& text);
  Prepared prepare(const std::string& text);
  /// Kept for the next call with the same text.
  MYSQL_STMT* cached(const std::string& text);
  Prepared execute(const Statement& statement);

  /// For the statement's latest error.
  Failure failure(MYSQL_STMT* statement) const;
  /// Throws for an error that is not about a row.
  Refusal refusal(MYSQL_STMT* statement) const;

 private:
  Failure failure(unsigned error, std::string_view message) const;

  std::string name_;
  std::unique_ptr<MYSQL, Release> handle_;
  std::map<std::string, Prepared> cache_;
};

/// The result points into the column.
MYSQL_BIND bind_value(const BoundColumn& column, size_t row);
MYSQL_BIND bind_array(const BoundColumn& column, RowNumbers rows, Arena& arena);

std::span<const MYSQL_FIELD> fields_of(MYSQL_STMT* statement);
std::optional<plan::Table> describe_table(Link& link, const std::string& name);
plan::Table describe_result(MYSQL_STMT* statement);

/// The link is in a transaction. It is given back if the stream has left it fit for more.
std::unique_ptr<RowStream> open_stream(std::unique_ptr<Link> link, const Statement& query,
                                       std::unique_ptr<Link>& give_back);
std::unique_ptr<Loader> make_loader(const std::unique_ptr<Link>& link, const Load& load);

}  // namespace tenon::connect::mariadb
