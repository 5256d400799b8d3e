#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "base/codes.h"
#include "connect/sqlite/sqlite_file.h"

namespace tenon::connect::sqlite {
namespace {

using Action = Change::Action;

bool has_text_affinity(const std::string& declared) {
  return !declared.contains("int") &&
         (declared.contains("char") || declared.contains("clob") || declared.contains("text"));
}

/// Outside a text column a decimal becomes a float, of which SQLite keeps 15 digits.
bool survives_as_float(Int128 units) {
  constexpr int kept_digits = 15;
  while (!fits_precision(units, kept_digits) && units % 10 == 0) units /= 10;
  return fits_precision(units, kept_digits);
}

class SqliteLoader final : public Loader {
 public:
  SqliteLoader(std::function<File&()> file, const Load& load)
      : file_(std::move(file)), load_(load), rows_at_once_(std::max<size_t>(1, values_at_once / load.columns.size())) {
    for (const Field& field : load.row.fields()) binders_.emplace_back(field.type);
    if (load.action == Action::Insert) insert_many_ = insert_statement("sqlite", load, rows_at_once_);
    insert_ = insert_statement("sqlite", load);
    if (load.action != Action::Insert)
      by_key_ = (load.action == Action::Delete ? delete_statement : update_statement)("sqlite", load);
  }

  void pack(const Column& rows, Arena& arena, Faults& faults) override {
    columns_.clear();
    for (size_t field = 0; field < binders_.size(); ++field) {
      check_numbers(field, rows.field(field), faults);
      columns_.push_back(binders_[field].bind(rows.field(field), arena));
    }
  }

  std::optional<Refusal> send(RowNumbers rows) override {
    File& file = file_();
    // With SQLite's usual cache of 2 MiB, each key that comes out of order reads and writes a page.
    if (!load_.catalogue->keys.empty()) file.run("PRAGMA cache_size = -131072");
    file.run("SAVEPOINT block");
    std::optional<Refusal> refusal;
    if (!(load_.action == Action::Insert ? insert(file, rows) : change_by_key(file, rows))) {
      const int error = sqlite3_errcode(file.handle());
      const bool is_about_row = error == SQLITE_CONSTRAINT || error == SQLITE_MISMATCH || error == SQLITE_TOOBIG;
      // ON CONFLICT ROLLBACK ends the whole transaction.
      if (!is_about_row || sqlite3_get_autocommit(file.handle())) throw file.failure();
      refusal = {sqlite3_errmsg(file.handle())};
      file.run("ROLLBACK TO block");
    }
    file.run("RELEASE block");
    return refusal;
  }

 private:
  static constexpr size_t values_at_once = 384;

  void check_numbers(size_t field, const Column& values, Faults& faults) const {
    const Field& checked = load_.row.fields()[field];
    const std::string& declared = load_.columns[field]->declared;
    const bool becomes_float = values.layout == Layout::Decimal && !declared.empty() && !has_text_affinity(declared);
    if (!becomes_float && values.layout != Layout::Float) return;
    for (uint32_t row = 0; row < values.size; ++row) {
      if (!becomes_float) {
        if (std::isnan(values.floats()[row]))
          faults.push_back({row, codes::unwritable_value, "SQLite cannot hold NaN", checked.name});
        continue;
      }
      const Int128 units = values.decimals()[row];
      if (survives_as_float(units) || (checked.type.scale() == 0 && fits_64_bits(units))) continue;
      faults.push_back(
          {row, codes::does_not_fit,
           fmt::format("{} has more than the 15 digits that SQLite keeps of a decimal; round it, or use a text column",
                       describe_value(checked.type, values, row)),
           checked.name});
    }
  }

  bool run(sqlite3_stmt* statement, const std::vector<size_t>& fields, RowNumbers rows) const {
    int place = 0;
    for (const uint32_t row : rows)
      for (const size_t field : fields)
        if (bind(statement, ++place, columns_[field], row) != SQLITE_OK) return false;
    sqlite3_step(statement);
    return sqlite3_reset(statement) == SQLITE_OK;
  }

  bool insert(File& file, RowNumbers rows) const {
    for (const RowStatement* statement : {&insert_many_, &insert_}) {
      const size_t count = statement == &insert_ ? 1 : rows_at_once_;
      sqlite3_stmt* prepared = rows.size() >= count ? file.cached(statement->text) : nullptr;
      for (; rows.size() >= count; rows = rows.subspan(count))
        if (!run(prepared, statement->fields, rows.first(count))) return false;
    }
    return true;
  }

  /// ON CONFLICT would not do for an upsert: it asks even of a row that is there for every NOT NULL column.
  bool change_by_key(File& file, RowNumbers rows) const {
    sqlite3_stmt* by_key = file.cached(by_key_.text);
    sqlite3_stmt* insert = load_.action == Action::Upsert ? file.cached(insert_.text) : nullptr;
    return std::ranges::all_of(rows, [&](const uint32_t& row) {
      const sqlite3_int64 before = sqlite3_total_changes64(file.handle());
      if (!run(by_key, by_key_.fields, {&row, 1})) return false;
      return !insert || sqlite3_total_changes64(file.handle()) > before || run(insert, insert_.fields, {&row, 1});
    });
  }

  std::function<File&()> file_;
  const Load& load_;
  size_t rows_at_once_;
  std::vector<Binder> binders_;
  RowStatement insert_many_;
  RowStatement insert_;
  RowStatement by_key_;
  std::vector<BoundColumn> columns_;
};

}  // namespace

std::unique_ptr<Loader> make_loader(const std::function<File&()>& file, const Load& load) {
  return std::make_unique<SqliteLoader>(file, load);
}

}  // namespace tenon::connect::sqlite
