#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "base/codes.h"
#include "connect/mariadb/mariadb_link.h"

namespace tenon::connect::mariadb {
namespace {

using Action = Change::Action;

/// ON DUPLICATE KEY asks even of a row that is there for every NOT NULL column, and on a clash in any other unique key
/// it would overwrite another row.
bool may_upsert_in_bulk(const Load& load) {
  const plan::Table& table = *load.catalogue;
  const auto is_given = [&](const plan::TableColumn& column) {
    return column.has_default || column.is_computed || load.row.find_field(column.name);
  };
  const auto is_harmless = [&](const TextList& key) {
    const plan::TableColumn* first = table.find(key[0]);
    return std::ranges::is_permutation(key, load.key) ||
           (key.size() == 1 && first && first->is_serial && !load.row.find_field(key[0]));
  };
  return table.has_key(load.key) && std::ranges::all_of(table.columns, is_given) &&
         std::ranges::all_of(table.keys, is_harmless);
}

RowStatement upsert_statement(const Load& load) {
  RowStatement statement = insert_statement("mariadb", load);
  const char* joint = " ON DUPLICATE KEY UPDATE ";
  for (const size_t field : load.other_fields.empty() ? load.key_fields : load.other_fields) {
    statement.text += fmt::format("{0}{1} = VALUES({1})", std::exchange(joint, ", "),
                                  plan::quote_name("mariadb", load.columns[field]->name));
  }
  return statement;
}

/// Sends many rows with one statement, as arrays of bound values. LOAD DATA LOCAL would turn errors into warnings.
class MariadbLoader final : public Loader {
 public:
  MariadbLoader(const std::unique_ptr<Link>& link, const Load& load) : link_(link), load_(load) {
    for (const Field& field : load.row.fields()) binders_.emplace_back(field.type);
    if (load.action == Action::Insert) {
      statement_ = insert_statement("mariadb", load);
    } else if (load.action == Action::Upsert && may_upsert_in_bulk(load)) {
      statement_ = upsert_statement(load);
    } else {
      statement_ = (load.action == Action::Delete ? delete_statement : update_statement)("mariadb", load);
      if (load.action == Action::Upsert) insert_if_missing_ = insert_statement("mariadb", load);
    }
  }

  void pack(const Column& rows, Arena& arena, Faults& faults) override {
    columns_.clear();
    for (size_t field = 0; field < binders_.size(); ++field) {
      const Column& values = rows.field(field);
      columns_.push_back(binders_[field].bind(values, arena));
      for (uint32_t row = 0; values.layout == Layout::Float && row < values.size; ++row) {
        if (std::isfinite(values.floats()[row])) continue;
        faults.push_back(
            {row, codes::unwritable_value, "MariaDB cannot hold NaN or infinity", load_.columns[field]->name});
      }
    }
  }

  std::optional<Refusal> send(RowNumbers rows) override {
    link_->run("SAVEPOINT block");
    while (!rows.empty()) {
      const RowNumbers some = rows.first(insert_if_missing_ ? 1 : rows_in_packet(rows));
      std::optional<Refusal> refusal = run(statement_, some);
      if (!refusal && insert_if_missing_ && rows_found_ == 0) refusal = run(*insert_if_missing_, some);
      if (refusal) {
        link_->run("ROLLBACK TO block");
        return refusal;
      }
      rows = rows.subspan(some.size());
    }
    return std::nullopt;
  }

 private:
  /// Well under the server's `max_allowed_packet`.
  size_t rows_in_packet(RowNumbers rows) const {
    size_t count = 0;
    for (size_t bytes = 0; count < rows.size() && bytes < (size_t{512} << 10); ++count)
      for (const BoundColumn& column : columns_)
        bytes += 9 + (column.values->layout == Layout::Text ? column.values->texts()[rows[count]].size() : 0);
    return count;
  }

  std::optional<Refusal> run(const RowStatement& statement, RowNumbers rows) {
    const Client& maria = client();
    MYSQL_STMT* prepared = link_->cached(statement.text);
    arena_.reset();
    std::vector<MYSQL_BIND> binds;
    for (const size_t field : statement.fields) binds.push_back(bind_array(columns_[field], rows, arena_));
    const auto count = static_cast<unsigned>(rows.size());
    if (maria.mysql_stmt_attr_set(prepared, STMT_ATTR_ARRAY_SIZE, &count) ||
        maria.mysql_stmt_bind_param(prepared, binds.data()) || maria.mysql_stmt_execute(prepared)) {
      return link_->refusal(prepared);
    }
    rows_found_ = maria.mysql_stmt_affected_rows(prepared);
    return std::nullopt;
  }

  const std::unique_ptr<Link>& link_;
  const Load& load_;
  std::vector<Binder> binders_;
  RowStatement statement_;
  std::optional<RowStatement> insert_if_missing_;
  std::vector<BoundColumn> columns_;
  Arena arena_;
  uint64_t rows_found_ = 0;
};

}  // namespace

std::unique_ptr<Loader> make_loader(const std::unique_ptr<Link>& link, const Load& load) {
  return std::make_unique<MariadbLoader>(link, load);
}

}  // namespace tenon::connect::mariadb
