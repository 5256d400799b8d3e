#include "connect/database/synced_table.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include <set>

#include "sync/cells.h"
#include "values/utf8.h"

namespace tenon::connect {
namespace {

using sync::Cell;
using sync::Write;

/// Within every database's limits on parameters and on the depth of an expression.
constexpr size_t keys_in_statement = 500;

/// A write's modifications are in the order of the attributes.
const sync::Modification* find_modification(const Write& write, uint32_t attribute) {
  const auto found = std::ranges::lower_bound(write.modifications, attribute, {}, &sync::Modification::attribute);
  return found != write.modifications.end() && found->attribute == attribute ? &*found : nullptr;
}

class SyncedTable final : public sync::Target {
 public:
  SyncedTable(Database& database, const plan::Endpoint& endpoint, std::string name)
      : database_(database),
        subject_(endpoint.subject),
        name_(std::move(name)),
        table_(endpoint.table ? endpoint.table : database.describe(subject_)),
        exists_(table_ != nullptr) {}

  sync::Attribute attribute(std::string_view name) override {
    sync::Attribute attribute{std::string(name)};
    const plan::TableColumn* column = table_ && database_.kind() != "sqlite" ? table_->find(name) : nullptr;
    // The server respells these, so that what was written would otherwise seem to differ in every run.
    if (column && (column->declared.starts_with("character(") || column->declared.starts_with("char("))) {
      attribute.normalize = [](Cell value, std::string& form) {
        form += value.substr(0, value.find_last_not_of(' ') + 1);
      };
    } else if (column && column->declared == "uuid") {
      attribute.normalize = [](Cell value, std::string& form) {
        for (const char byte : value) {
          if (!std::string_view("-{}").contains(byte)) form += ascii_lower(byte);
        }
      };
    }
    return attribute;
  }
  std::string base() const override { return {}; }
  bool is_direct() const override { return false; }
  void commit() override { database_.commit(); }
  void prepare() override { database_.prepare(); }

  void read(const sync::Search& search, const sync::EntryVisitor& visit) override {
    if (!table_) return;
    std::vector<std::string> columns;
    for (const Field& field : search.attributes) columns.push_back(plan::quote_name(database_.kind(), field.name));
    const std::string select =
        fmt::format("SELECT {} FROM {}", fmt::join(columns, ", "), plan::quote_table(database_.kind(), subject_));
    if (search.keys.empty()) return scan({select}, search.attributes, visit);
    // A key that came twice would give its row twice.
    std::set<std::vector<Cell>> distinct;
    for (size_t start = 0; start < search.keys.size(); start += search.key_count) {
      distinct.emplace(&search.keys[start], &search.keys[start] + search.key_count);
    }
    for (auto key = distinct.begin(); key != distinct.end();) {
      Statement statement;
      std::vector<std::string> tests;
      for (; key != distinct.end() && tests.size() < keys_in_statement; ++key)
        tests.push_back(bind_key(*key, search, columns, statement));
      statement.text = search.key_count == 1
                           ? fmt::format("{} WHERE {} IN ({})", select, columns[0], fmt::join(tests, ", "))
                           : fmt::format("{} WHERE ({})", select, fmt::join(tests, ") OR ("));
      scan(statement, search.attributes, visit);
    }
  }

  void write(std::span<const Field> attributes, size_t key_count, std::span<const Write> writes,
             const std::function<void(size_t)>& done) override {
    TextList key;
    for (const Field& field : attributes.first(key_count)) key.push_back(field.name);
    if (!std::exchange(exists_, true))
      database_.create(subject_, Type::record({attributes.begin(), attributes.end()}), key);
    // Rows that write the same columns share a statement. New rows stay in order, as one may refer to another.
    const bool inserts = writes[0].kind == Write::Kind::Insert;
    std::vector<uint8_t> is_always_written(attributes.size());
    for (size_t index = 0; inserts && index < attributes.size(); ++index)
      is_always_written[index] = is_null_by_default(attributes[index].name);
    std::map<std::vector<uint32_t>, std::vector<const Write*>> groups;
    const auto flush = [&] {
      for (const auto& [columns, group] : std::exchange(groups, {})) apply(attributes, key, columns, group);
    };
    std::vector<uint32_t> columns;
    for (const Write& write : writes) {
      columns.clear();
      for (auto attribute = static_cast<uint32_t>(key_count); attribute < attributes.size(); ++attribute) {
        if (is_always_written[attribute] || find_modification(write, attribute)) columns.push_back(attribute);
      }
      if (write.kind != writes[0].kind) throw std::logic_error("a table takes writes of one kind at a time");
      if (inserts && !groups.contains(columns)) flush();
      groups[columns].push_back(&write);
    }
    flush();
    for (size_t place = 0; place < writes.size(); ++place) done(place);
  }

 private:
  bool is_null_by_default(const std::string& name) const {
    const plan::TableColumn* column = table_ ? table_->find(name) : nullptr;
    return !column || (!column->has_default && !column->is_computed);
  }

  /// Adds the key's values as parameters, and gives a placeholder, or for several parts a condition.
  std::string bind_key(sync::Cells key, const sync::Search& search, const std::vector<std::string>& columns,
                       Statement& statement) {
    std::vector<std::string> parts;
    for (size_t part = 0; part < key.size(); ++part) {
      const Type type = search.attributes[part].type.with_required(false);
      arena_.reset();
      statement.parameters.emplace_back(type, sync::column_of_cells(arena_, type, key.subspan(part, 1)), 0);
      parts.push_back((key.size() == 1 ? "" : columns[part] + " = ") +
                      plan::placeholder(database_.kind(), statement.parameters.size()));
    }
    return fmt::format("{}", fmt::join(parts, " AND "));
  }

  void scan(const Statement& statement, std::span<const Field> attributes, const sync::EntryVisitor& visit) {
    std::vector<Field> fields;
    for (const auto& [name, type] : attributes) fields.push_back({name, type.with_required(false)});
    const std::unique_ptr<formats::Reader> reader = database_.read(statement, Type::record(fields), name_);
    const std::unique_ptr<formats::BlockReader> block = reader->make_block_reader();
    std::vector<Cell> cells;
    cells.reserve(fields.size());
    std::vector<sync::Cells> values(fields.size());
    while (block->fetch()) {
      arena_.reset();
      const formats::Decoded decoded = block->decode(arena_);
      if (decoded.failure) std::rethrow_exception(decoded.failure);
      if (!decoded.faults.empty()) fail(decoded.faults[0], "a row that is there cannot be read");
      for (size_t row = 0; row < decoded.rows->size; ++row) {
        cells.clear();
        for (size_t field = 0; field < fields.size(); ++field) {
          const size_t start = cells.size();
          sync::append_cells(decoded.rows->field(field), row, cells);
          values[field] = sync::Cells(cells).subspan(start);
        }
        visit({}, values);
      }
    }
  }

  /// `columns` are those beside the key's.
  void apply(std::span<const Field> attributes, const TextList& key, const std::vector<uint32_t>& columns,
             const std::vector<const Write*>& writes) {
    arena_.reset();
    std::vector<Field> fields;
    Column& rows = make_record(arena_, writes.size(), key.size() + columns.size());
    std::vector<Cell> cells(writes.size());
    for (size_t index = 0; index < rows.field_count; ++index) {
      const bool is_key = index < key.size();
      fields.push_back(attributes[is_key ? index : columns[index - key.size()]]);
      for (size_t row = 0; row < writes.size(); ++row) {
        const sync::Modification* found =
            is_key ? nullptr : find_modification(*writes[row], columns[index - key.size()]);
        cells[row] = is_key ? writes[row]->key[index] : found && !found->values.empty() ? found->values[0] : Cell();
      }
      rows.fields[index] = &sync::column_of_cells(arena_, fields.back().type, cells);
    }
    const Write::Kind kind = writes[0]->kind;
    const Change change{kind == Write::Kind::Insert   ? Change::Action::Insert
                        : kind == Write::Kind::Delete ? Change::Action::Delete
                                                      : Change::Action::Update,
                        subject_, Type::record(fields), kind == Write::Kind::Insert ? TextList() : key, true};
    const Faults faults = database_.apply(change, rows, true);
    if (faults.empty()) return;
    const Fault& first = *std::ranges::min_element(faults, {}, &Fault::row);
    std::vector<std::string> parts;
    for (size_t part = 0; part < key.size(); ++part) {
      parts.push_back(
          fmt::format("{} = {}", key[part], sync::quote_cell(attributes[part].type, writes[first.row]->key[part])));
    }
    fail(first, fmt::format("for {}", fmt::join(parts, ", ")));
  }

  [[noreturn]] void fail(const Fault& fault, const std::string& context) const {
    Failure failure(fault.code, fmt::format("{}: {}", context, fault.message), name_);
    failure.field = fault.field;
    throw failure;
  }

  Database& database_;
  std::string subject_;
  std::string name_;
  /// As it was before the run; null if it was missing.
  std::shared_ptr<const plan::Table> table_;
  bool exists_;
  Arena arena_;
};

}  // namespace

std::unique_ptr<sync::Target> open_synced_table(Database& database, const plan::Endpoint& endpoint, std::string name) {
  return std::make_unique<SyncedTable>(database, endpoint, std::move(name));
}

}  // namespace tenon::connect
