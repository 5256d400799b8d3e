#include "connect/mariadb/mariadb_link.h"

#include <errmsg.h>
#include <fmt/format.h>
#include <mysqld_error.h>
#include <algorithm>

#include "connect/database/codes.h"
#include "connect/mariadb/mariadb_address.h"

namespace tenon::connect::mariadb {
namespace {

bool is_among(unsigned error, std::initializer_list<unsigned> errors) { return std::ranges::count(errors, error) > 0; }

bool is_lost(unsigned error) {
  return is_among(error, {CR_SERVER_GONE_ERROR, CR_SERVER_LOST, CR_SERVER_LOST_EXTENDED, CR_ERR_NET_READ,
                          CR_ERR_NET_WRITE, ER_SERVER_SHUTDOWN, ER_CONNECTION_KILLED});
}

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

void set_options(MYSQL* handle, const Address& address) {
  const auto set = [&](mysql_option option, const void* value) { client().mysql_optionsv(handle, option, value); };
  const unsigned off = 0;
  const unsigned tcp = MYSQL_PROTOCOL_TCP;
  const auto verifies = static_cast<my_bool>(address.tls == Address::Tls::VerifyFull);
  const auto encrypts = static_cast<my_bool>(address.tls != Address::Tls::Disable);
  set(MYSQL_SET_CHARSET_NAME, "utf8mb4");
  set(MYSQL_OPT_CONNECT_TIMEOUT, &address.connect_seconds);
  // Otherwise a server could ask for any file of this machine.
  set(MYSQL_OPT_LOCAL_INFILE, &off);
  if (address.socket.empty() && !address.host.empty()) set(MYSQL_OPT_PROTOCOL, &tcp);
  set(MYSQL_OPT_SSL_ENFORCE, &encrypts);
  set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
  if (!encrypts) return;
  set(MYSQL_OPT_SSL_CA, or_null(address.authority_file));
  set(MYSQL_OPT_SSL_CERT, or_null(address.certificate_file));
  set(MYSQL_OPT_SSL_KEY, or_null(address.key_file));
}

enum_field_types type_of(const BoundColumn& column) {
  if (column.values->layout == Layout::Text) return column.is_bytes ? MYSQL_TYPE_BLOB : MYSQL_TYPE_STRING;
  return column.values->layout == Layout::Int ? MYSQL_TYPE_LONGLONG : MYSQL_TYPE_DOUBLE;
}

}  // namespace

const Client& client() {
  static const Client loaded;
  return loaded;
}

Link::Link(const plan::Connection& connection) : name_(connection.name) {
  const Address address(connection);
  handle_.reset(client().mysql_init(nullptr));
  if (!handle_) throw std::bad_alloc();
  set_options(handle(), address);
  if (!client().mysql_real_connect(handle(), address.socket.empty() ? or_null(address.host) : nullptr,
                                   or_null(address.user), or_null(address.password), or_null(address.database),
                                   address.port, or_null(address.socket), CLIENT_FOUND_ROWS)) {
    const unsigned error = client().mysql_errno(handle());
    Failure failure(codes::cannot_connect,
                    fmt::format("cannot connect to `{}`: {}", name_, client().mysql_error(handle())));
    failure.may_pass = is_lost(error) || is_among(error, {CR_CONNECTION_ERROR, CR_CONN_HOST_ERROR, CR_UNKNOWN_HOST,
                                                          ER_CON_COUNT_ERROR, ER_TOO_MANY_USER_CONNECTIONS});
    throw failure;
  }
  // The client goes on in the clear where the server has no TLS.
  if (address.tls >= Address::Tls::Require && !client().mysql_get_ssl_cipher(handle())) {
    throw Failure(codes::cannot_connect,
                  fmt::format("cannot connect to `{}`: the server has no TLS, which the URL requires", name_));
  }
  // A slow flow may leave a result unread for long.
  run("SET autocommit = 0, time_zone = '+00:00', net_write_timeout = 86400, "
      "sql_mode = 'STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO'");
}

std::vector<TextList> Link::run(const std::string& text) {
  const Client& maria = client();
  const bool is_good = maria.mysql_real_query(handle(), text.data(), text.size()) == 0;
  const std::unique_ptr<MYSQL_RES, Release> result(is_good ? maria.mysql_store_result(handle()) : nullptr);
  if (const unsigned error = maria.mysql_errno(handle())) throw failure(error, maria.mysql_error(handle()));
  std::vector<TextList> rows;
  while (MYSQL_ROW cells = result ? maria.mysql_fetch_row(result.get()) : nullptr) {
    TextList& row = rows.emplace_back();
    for (const char* cell : std::span(cells, maria.mysql_num_fields(result.get()))) row.emplace_back(cell ? cell : "");
  }
  return rows;
}

Prepared Link::prepare(const std::string& text) {
  Prepared statement(client().mysql_stmt_init(handle()));
  if (!statement) throw std::bad_alloc();
  if (client().mysql_stmt_prepare(statement.get(), text.data(), text.size())) throw failure(statement.get());
  return statement;
}

MYSQL_STMT* Link::cached(const std::string& text) {
  Prepared& prepared = cache_[text];
  if (!prepared) prepared = prepare(text);
  return prepared.get();
}

Prepared Link::execute(const Statement& statement) {
  Prepared prepared = prepare(statement.text);
  if (client().mysql_stmt_param_count(prepared.get()) != statement.parameters.size()) {
    throw Failure(codes::statement_failed, "the query has a `?`; write `$name` for a param");
  }
  Arena arena;
  std::vector<MYSQL_BIND> binds;
  for (const Value& value : statement.parameters) {
    binds.push_back(bind_value(Binder(value.type()).bind(value.column(), arena), 0));
    if (value.type().is(Kind::Decimal) && !value.is_null()) binds.back().buffer_type = MYSQL_TYPE_NEWDECIMAL;
  }
  if (client().mysql_stmt_bind_param(prepared.get(), binds.data()) || client().mysql_stmt_execute(prepared.get()))
    throw failure(prepared.get());
  return prepared;
}

Failure Link::failure(MYSQL_STMT* statement) const {
  return failure(client().mysql_stmt_errno(statement), client().mysql_stmt_error(statement));
}

Failure Link::failure(unsigned error, std::string_view message) const {
  Failure failure = is_lost(error) ? Failure(codes::connection_lost,
                                             fmt::format("the connection to `{}` was lost: {}", name_, message))
                                   : Failure(error == ER_NO_SUCH_TABLE ? codes::no_such_table : codes::statement_failed,
                                             fmt::format("`{}` says: {}", name_, message));
  failure.may_pass = is_lost(error) || is_among(error, {ER_LOCK_DEADLOCK, ER_LOCK_WAIT_TIMEOUT, ER_QUERY_INTERRUPTED,
                                                        ER_OPTION_PREVENTS_STATEMENT, ER_RECORD_FILE_FULL});
  return failure;
}

Refusal Link::refusal(MYSQL_STMT* statement) const {
  const std::string_view state = std::string_view(client().mysql_stmt_sqlstate(statement)).substr(0, 2);
  // Bad data, a constraint, a view's check, and a trigger's SIGNAL.
  const bool is_about_row =
      state == "22" || state == "23" || state == "44" || state == "45" ||
      is_among(client().mysql_stmt_errno(statement),
               {WARN_DATA_TRUNCATED, ER_NO_DEFAULT_FOR_FIELD, ER_NO_PARTITION_FOR_GIVEN_VALUE, ER_SIGNAL_EXCEPTION});
  if (!is_about_row) throw failure(statement);
  const std::string_view message = client().mysql_stmt_error(statement);
  return {std::string(message.substr(0, message.rfind(" at row ")))};
}

MYSQL_BIND bind_value(const BoundColumn& column, size_t row) {
  const Column& values = *column.values;
  MYSQL_BIND bind{};
  bind.buffer_type = values.is_null(row) ? MYSQL_TYPE_NULL : type_of(column);
  const bool is_text = values.layout == Layout::Text;
  bind.buffer = const_cast<char*>(is_text ? values.texts()[row].data() : values.values<char>() + 8 * row);
  bind.buffer_length = is_text ? values.texts()[row].size() : 8;
  return bind;
}

MYSQL_BIND bind_array(const BoundColumn& column, RowNumbers rows, Arena& arena) {
  const Column& values = gather(arena, *column.values, rows);
  MYSQL_BIND bind{};
  bind.buffer_type = type_of(column);
  bind.buffer = const_cast<void*>(values.data);
  static_assert(STMT_INDICATOR_NULL == 1);
  bind.u.indicator = reinterpret_cast<char*>(const_cast<uint8_t*>(values.nulls));
  if (values.layout != Layout::Text) return bind;
  auto* starts = arena.allocate<const char*>(rows.size());
  bind.buffer = static_cast<void*>(starts);
  bind.length = arena.allocate<unsigned long>(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    starts[row] = values.texts()[row].data();
    bind.length[row] = values.texts()[row].size();
  }
  return bind;
}

std::span<const MYSQL_FIELD> fields_of(MYSQL_STMT* statement) {
  return {client().mariadb_stmt_fetch_fields(statement), client().mysql_stmt_field_count(statement)};
}

}  // namespace tenon::connect::mariadb
