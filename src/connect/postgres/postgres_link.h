#pragma once

#include <libpq-fe.h>
#include <memory>
#include <string>
#include <vector>

#include "connect/database/driver.h"
#include "connect/shared_library.h"

namespace tenon::connect::postgres {

struct Client {
  SharedLibrary library{"libpq.so.5", "libpq5"};
  TENON_IMPORT(PQclear);
  TENON_IMPORT(PQcmdStatus);
  TENON_IMPORT(PQcmdTuples);
  TENON_IMPORT(PQconnectdbParams);
  TENON_IMPORT(PQconninfoFree);
  TENON_IMPORT(PQconninfoParse);
  TENON_IMPORT(PQdescribePrepared);
  TENON_IMPORT(PQerrorMessage);
  TENON_IMPORT(PQexec);
  TENON_IMPORT(PQexecParams);
  TENON_IMPORT(PQfinish);
  TENON_IMPORT(PQfmod);
  TENON_IMPORT(PQfname);
  TENON_IMPORT(PQfreemem);
  TENON_IMPORT(PQftype);
  TENON_IMPORT(PQgetCopyData);
  TENON_IMPORT(PQgetResult);
  TENON_IMPORT(PQgetisnull);
  TENON_IMPORT(PQgetlength);
  TENON_IMPORT(PQgetvalue);
  TENON_IMPORT(PQnfields);
  TENON_IMPORT(PQntuples);
  TENON_IMPORT(PQpingParams);
  TENON_IMPORT(PQprepare);
  TENON_IMPORT(PQputCopyData);
  TENON_IMPORT(PQputCopyEnd);
  TENON_IMPORT(PQresultErrorField);
  TENON_IMPORT(PQresultStatus);
  TENON_IMPORT(PQsetNoticeProcessor);
  TENON_IMPORT(PQstatus);
};

const Client& client();

struct Release {
  void operator()(PGresult* result) const { client().PQclear(result); }
  void operator()(PGconn* handle) const { client().PQfinish(handle); }
};
using Result = std::unique_ptr<PGresult, Release>;

/// A statement's parameters as libpq takes them.
struct Parameters {
  Parameters() = default;
  explicit Parameters(const std::vector<Value>& values);
  /// Text must be followed by a NUL. No data at all stands for null.
  void add(Oid type, std::string_view bytes, bool is_binary);

  std::vector<Oid> types;
  std::vector<const char*> data;
  std::vector<int> lengths;
  std::vector<int> formats;
  Arena arena;
};

/// One connection to the server.
class Link {
 public:
  explicit Link(const plan::Connection& connection);

  PGconn* handle() const { return handle_.get(); }
  /// Tenon's own statements, of which there may be several.
  Result run(const std::string& text);
  /// One statement. The second leaves an error in the result.
  Result run(const std::string& text, const Parameters& parameters, bool gives_binary = false);
  Result attempt(const std::string& text, const Parameters& parameters, bool gives_binary = false);
  /// The result of a COPY whose data has ended.
  Result finish_copy();
  /// A small result, with "" for null.
  std::vector<TextList> ask(const std::string& text, const std::string& parameter);
  /// The columns that a statement would give.
  Result describe(const std::string& text, const Parameters& parameters);

  Result check(Result result) const;
  /// Nothing for a good result. Throws for an error that is not about a row.
  std::optional<Refusal> refusal_in(const PGresult* result) const;
  Failure failure(const PGresult* result) const;

 private:
  std::string name_;
  std::unique_ptr<PGconn, Release> handle_;
};

std::optional<plan::Table> describe_table(Link& link, const std::string& name);
plan::Table describe_result(const PGresult* result);

/// The link is in a transaction. It is given back if the stream has left it fit for more.
std::unique_ptr<RowStream> open_stream(std::unique_ptr<Link> link, const Statement& query,
                                       std::unique_ptr<Link>& give_back);
/// The link has the savepoint `block`.
std::unique_ptr<Loader> make_loader(const std::unique_ptr<Link>& link, const Load& load);

}  // namespace tenon::connect::postgres
