#include "connect/database/database.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include <ranges>

#include "base/codes.h"
#include "connect/database/codes.h"
#include "connect/database/row_reader.h"
#include "connect/database/spooled_stream.h"
#include "connect/database/table_writer.h"
#include "values/sort_key.h"

namespace tenon::connect {
namespace {

constexpr const char* marks_table = "tenon_checkpoints";

std::string fingerprint(const Statement& statement) {
  std::string bytes = statement.text + '\0';
  Arena arena;
  for (const Value& value : statement.parameters) bytes += *sort_keys(arena, {{KeyPart{&value.column()}}}, 1);
  return bytes;
}

}  // namespace

struct Database::State {
  struct Expected {
    Statement query;
    std::unique_ptr<SpooledStream> read_ahead;
  };

  std::unique_ptr<Driver> driver;
  std::map<std::string, std::shared_ptr<const plan::Table>> tables;
  /// So that a server that does not answer is waited for only once in a check.
  std::optional<Failure> unreachable;
  std::multimap<std::string, Expected> expected;
  std::vector<SpooledStream*> open_streams;

  bool is_writing = false;
  bool is_prepared = false;
  TextList to_clear;
  /// After a write has failed, the transaction may be gone, and no other write may follow.
  std::optional<Failure> broken;

  template <class Ask>
  auto ask(Ask question) {
    if (unreachable) throw *unreachable;
    try {
      return question();
    } catch (const Failure& failure) {
      if (failure.code == codes::cannot_connect) unreachable = failure;
      throw;
    }
  }
};

class Database::Stream final : public RowStream {
 public:
  Stream(Database& database, std::unique_ptr<SpooledStream> rows)
      : database_(database), state_(*database.state_), rows_(std::move(rows)) {
    state_.open_streams.push_back(rows_.get());
  }

  ~Stream() override {
    const std::lock_guard lock(database_.mutex_);
    std::erase(state_.open_streams, rows_.get());
    rows_.reset();
    if (state_.open_streams.empty() && state_.expected.empty()) state_.driver->end_snapshot();
  }

  size_t fetch(Buffer& block, size_t bytes) override {
    std::unique_lock lock(database_.mutex_, std::defer_lock);
    if (state_.driver->has_one_connection()) lock.lock();
    return rows_->fetch(block, bytes);
  }
  const Column* decode(size_t column, const Column& cells, const Type& type, Arena& arena) const override {
    return rows_->stream().decode(column, cells, type, arena);
  }
  const Column& to_text(size_t column, const Column& cells, const Type& type, Arena& arena) const override {
    return rows_->stream().to_text(column, cells, type, arena);
  }

 private:
  Database& database_;
  State& state_;
  std::unique_ptr<SpooledStream> rows_;
};

Database::Database(std::shared_ptr<const plan::Connection> connection, Context& context)
    : connection_(std::move(connection)), context_(context), state_(std::make_unique<State>()) {
  const auto make = kind() == "sqlite"     ? make_sqlite_driver
                    : kind() == "postgres" ? make_postgres_driver
                                           : make_mariadb_driver;
  state_->driver = make(*connection_);
}

Database::~Database() {
  state_->expected.clear();
  rollback();
}

Driver& Database::driver() { return *state_->driver; }

std::shared_ptr<const plan::Table> Database::describe(const std::string& table) {
  const std::lock_guard lock(mutex_);
  if (const auto known = state_->tables.find(table); known != state_->tables.end()) return known->second;
  std::optional<plan::Table> found = state_->ask([&] { return driver().describe(table); });
  return state_->tables[table] = found ? std::make_shared<const plan::Table>(std::move(*found)) : nullptr;
}

plan::Table Database::describe(const Statement& query) {
  const std::lock_guard lock(mutex_);
  return state_->ask([&] { return driver().describe(query); });
}

Failure Database::missing_table(const std::string& table) const {
  return {codes::no_such_table, fmt::format("`{}` has no table {}", connection_->name, quote_value(table))};
}

void Database::expect(const Statement& query) {
  const std::lock_guard lock(mutex_);
  state_->expected.emplace(fingerprint(query), State::Expected{query});
}

std::unique_ptr<RowStream> Database::stream(const Statement& query) {
  const std::lock_guard lock(mutex_);
  auto expected = state_->expected.extract(fingerprint(query));
  std::unique_ptr<SpooledStream> rows = expected ? std::move(expected.mapped().read_ahead) : nullptr;
  return std::make_unique<Stream>(*this,
                                  rows ? std::move(rows) : std::make_unique<SpooledStream>(driver().open(query)));
}

std::unique_ptr<formats::Reader> Database::read(const Statement& query, const Type& row, std::string name,
                                                const Usage& usage) {
  return read_rows(stream(query), {row, usage, std::move(name), context_.block_size});
}

void Database::read_ahead() {
  for (auto& [text, expected] : state_->expected) {
    if (!expected.read_ahead) expected.read_ahead = std::make_unique<SpooledStream>(driver().open(expected.query));
    expected.read_ahead->read_ahead(context_);
  }
  for (SpooledStream* open : state_->open_streams) open->read_ahead(context_);
}

void Database::write(const std::function<void(Driver&)>& work) {
  const std::lock_guard lock(mutex_);
  if (state_->broken) throw *state_->broken;
  try {
    if (driver().has_one_connection()) read_ahead();
    if (!std::exchange(state_->is_writing, true)) driver().begin();
    state_->is_prepared = false;
    work(driver());
  } catch (const Failure& failure) {
    state_->broken = failure;
    throw;
  }
}

void Database::change_rows(const std::function<void(Driver&)>& work) {
  write([&](Driver& driver) {
    const TextList tables = std::exchange(state_->to_clear, {});
    for (const std::string& table : tables) refuse_cascades(table, tables);
    // TRUNCATE would lock out the run's own sources, and in MariaDB commit.
    for (const std::string& table : tables | std::views::reverse)
      driver.execute({"DELETE FROM " + plan::quote_table(kind(), table)});
    work(driver);
  });
}

void Database::refuse_cascades(const std::string& table, const TextList& cleared) {
  for (const std::string& child : describe(table)->cascades) {
    if (std::ranges::any_of(cleared, [&](const std::string& each) { return describe(each)->identity == child; }))
      continue;
    Failure failure(codes::refused, fmt::format("replacing {} would delete or change rows of {}, by its foreign key",
                                                quote_value(table), child));
    failure.hint = R"(use `mode: "upsert"`, or replace that table too)";
    failure.status = ExitStatus::Refused;
    throw failure;
  }
}

uint64_t Database::execute(const Statement& statement) {
  uint64_t rows = 0;
  change_rows([&](Driver& driver) { rows = driver.execute(statement); });
  return rows;
}

void Database::create(const std::string& table, const Type& row, const TextList& key) {
  const std::lock_guard lock(mutex_);
  if (describe(table)) return;
  TextList parts;
  TextList key_names;
  for (const Field& field : row.fields()) {
    const bool is_key = std::ranges::count(key, field.name) > 0;
    parts.push_back(fmt::format("{} {}{}", plan::quote_name(kind(), field.name),
                                driver().column_type(field.type, is_key),
                                is_key || field.type.required() ? " NOT NULL" : ""));
  }
  for (const std::string& name : key) key_names.push_back(plan::quote_name(kind(), name));
  if (!key.empty()) parts.push_back(fmt::format("PRIMARY KEY ({})", fmt::join(key_names, ", ")));
  write(
      [&](Driver& driver) { driver.create(plan::quote_table(kind(), table), fmt::to_string(fmt::join(parts, ", "))); });
  std::erase_if(state_->tables, [](const auto& entry) { return !entry.second; });
}

void Database::clear(const std::string& table) {
  const std::lock_guard lock(mutex_);
  if (!describe(table)) throw missing_table(table);
  state_->to_clear.push_back(table);
}

std::unique_ptr<formats::Writer> Database::open_writer(const Change& change) {
  return std::make_unique<TableWriter>(*this, change);
}

Faults Database::apply(const Change& change, const Column& rows, bool stop_at_first) {
  TableWriter writer(*this, change);
  const std::unique_ptr<formats::BlockWriter> block = writer.make_block_writer();
  Arena arena;
  Faults faults;
  block->encode(rows, arena, faults);
  std::ranges::stable_sort(faults, {}, &Fault::row);
  faults.erase(std::ranges::unique(faults, {}, &Fault::row).begin(), faults.end());
  if (stop_at_first && !faults.empty()) {
    const Faults earlier = apply(change, slice(arena, rows, 0, faults[0].row), true);
    return {earlier.empty() ? faults[0] : earlier[0]};
  }
  std::span<uint32_t> kept = all_rows(arena, rows.size);
  for (const Fault& fault : faults) kept[fault.row] = no_row;
  kept = {kept.begin(), std::ranges::remove(kept, no_row).begin()};
  for (Fault& refused : block->write_or_refuse(stop_at_first)) {
    refused.row = kept[refused.row];
    faults.push_back(std::move(refused));
  }
  std::ranges::stable_sort(faults, {}, &Fault::row);
  return faults;
}

void Database::prepare() {
  const std::lock_guard lock(mutex_);
  if (state_->to_clear.empty() && (!state_->is_writing || state_->is_prepared)) return;
  change_rows([](Driver& driver) { driver.prepare(); });
  state_->is_prepared = true;
}

void Database::commit() {
  const std::lock_guard lock(mutex_);
  if (!state_->is_writing && state_->to_clear.empty()) return;
  try {
    change_rows([](Driver& driver) { driver.commit(); });
  } catch (Failure& failure) {
    if (failure.code == codes::connection_lost)
      failure.hint = "this was during the commit, so look whether the rows are there: all of them are, or none";
    throw;
  }
  state_->is_writing = false;
}

void Database::rollback() noexcept {
  const std::lock_guard lock(mutex_);
  state_->to_clear.clear();
  state_->broken.reset();
  if (!std::exchange(state_->is_writing, false)) return;
  state_->tables.clear();
  driver().rollback();
}

int64_t Database::read_mark(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const std::string mark = plan::placeholder(kind(), 1);
  const std::vector<Value> parameters{Value::of_text(name)};
  create(marks_table, Type::record({{"name", Kind::Text}, {"number", Kind::Int}}), {"name"});
  // The update waits for a commit that a killed run may still have under way.
  if (execute({fmt::format("UPDATE {} SET number = number WHERE name = {}", marks_table, mark), parameters}) == 0) {
    execute({fmt::format("INSERT INTO {} (name, number) VALUES ({}, 0)", marks_table, mark), parameters});
  }
  commit();
  driver().end_snapshot();
  const auto reader = read({fmt::format("SELECT number FROM {} WHERE name = {}", marks_table, mark), parameters},
                           Type::record({{"number", Kind::Int}}), marks_table);
  const std::unique_ptr<formats::BlockReader> block = reader->make_block_reader();
  Arena arena;
  return block->fetch() ? block->decode(arena).rows->field(0).ints()[0] : 0;
}

void Database::write_mark(const std::string& name, int64_t number) {
  const Statement update{fmt::format("UPDATE {} SET number = {} WHERE name = {}", marks_table,
                                     plan::placeholder(kind(), 1), plan::placeholder(kind(), 2)),
                         {Value::of_int(number), Value::of_text(name)}};
  if (execute(update) == 1) return;
  throw Failure(codes::unusable_state, fmt::format("this run's row in the table {} has been deleted", marks_table));
}

}  // namespace tenon::connect
