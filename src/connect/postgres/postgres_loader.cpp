#include <fmt/ranges.h>
#include <algorithm>

#include "connect/database/cells.h"
#include "connect/postgres/postgres_encoder.h"
#include "connect/postgres/postgres_link.h"

namespace tenon::connect::postgres {
namespace {

using Action = Change::Action;
using namespace std::string_view_literals;

constexpr std::string_view next_savepoint = "RELEASE block; SAVEPOINT block; ";

char* put_cell(char* out, const Column& cells, size_t row) {
  if (cells.is_null(row)) return put_big_endian<int32_t>(out, -1);
  return print_text(put_big_endian(out, static_cast<int32_t>(cells.texts()[row].size())), cells.texts()[row]);
}

size_t most_bytes(const Column& cells) {
  size_t bytes = size_t{4} * cells.size;
  for (size_t row = 0; row < cells.size; ++row) bytes += cells.texts()[row].size();
  return bytes;
}

/// An insert goes by binary COPY. All else is one statement that gets each column as a binary array, which needs no
/// temporary table.
class PostgresLoader final : public Loader {
 public:
  PostgresLoader(const std::unique_ptr<Link>& link, const Load& load) : link_(link), load_(load) {
    for (size_t field = 0; field < load.columns.size(); ++field)
      encoders_.emplace_back(load.row.fields()[field], *load.columns[field]);
    copies_ = load.action == Action::Insert && !load.catalogue->is_view && !load.catalogue->has_row_security &&
              std::ranges::all_of(encoders_, [](const Encoder& encoder) { return encoder.cast().empty(); });
    statement_ = make_statement();
  }

  void pack(const Column& rows, Arena& arena, Faults& faults) override {
    cells_.clear();
    for (size_t field = 0; field < encoders_.size(); ++field)
      cells_.push_back(&encoders_[field].encode(rows.field(field), arena, faults));
    if (!copies_) return;
    size_t bytes = size_t{2} * rows.size;
    for (const Column* cells : cells_) bytes += most_bytes(*cells);
    row_starts_ = arena.allocate<const char*>(rows.size + 1);
    char* out = arena.reserve(bytes);
    for (size_t row = 0; row < rows.size; ++row) {
      row_starts_[row] = out;
      out = put_big_endian(out, static_cast<uint16_t>(cells_.size()));
      for (const Column* cells : cells_) out = put_cell(out, *cells, row);
    }
    row_starts_[rows.size] = out;
    arena.keep(out);
  }

  std::optional<Refusal> send(RowNumbers rows) override {
    const Result result = copies_ ? copy(rows) : send_arrays(rows);
    std::optional<Refusal> refusal = link_->refusal_in(result.get());
    if (refusal) link_->run("ROLLBACK TO block");
    return refusal;
  }

 private:
  std::string name_of(size_t field) const { return plan::quote_name("postgres", load_.columns[field]->name); }

  std::string make_statement() const {
    const std::string table = plan::quote_table("postgres", load_.table);
    TextList names;
    TextList arrays;
    for (size_t field = 0; field < encoders_.size(); ++field) {
      const std::string& cast = encoders_[field].cast();
      names.push_back(name_of(field));
      arrays.push_back(fmt::format("unnest(${}){}{} AS {}", field + 1, cast.empty() ? "" : "::", cast, names.back()));
    }
    if (copies_)
      return fmt::format("{}COPY {} ({}) FROM STDIN (FORMAT binary)", next_savepoint, table, fmt::join(names, ", "));
    TextList matches;
    TextList settings;
    for (const size_t field : load_.key_fields) matches.push_back(fmt::format("t.{0} = s.{0}", names[field]));
    for (const size_t field : load_.other_fields) settings.push_back(fmt::format("{0} = s.{0}", names[field]));
    const std::string rows = fmt::format("(SELECT {}) AS s", fmt::join(arrays, ", "));
    const std::string match = fmt::to_string(fmt::join(matches, " AND "));
    std::string insert = fmt::format("INSERT INTO {} ({}) OVERRIDING SYSTEM VALUE SELECT * FROM {}", table,
                                     fmt::join(names, ", "), rows);
    std::string update =
        fmt::format("UPDATE {} AS t SET {} FROM {} WHERE {}", table, fmt::join(settings, ", "), rows, match);
    if (load_.action == Action::Insert) return insert;
    if (load_.action == Action::Update) return update;
    if (load_.action == Action::Delete) return fmt::format("DELETE FROM {} AS t USING {} WHERE {}", table, rows, match);
    // ON CONFLICT would ask even of a row that is there for every NOT NULL column, and use up a sequence's values.
    // OFFSET keeps the planner from reading the whole table for each block.
    return fmt::format("{}{} WHERE NOT EXISTS (SELECT FROM {} AS t WHERE {} OFFSET 0)",
                       settings.empty() ? "" : "WITH updated AS (" + update + ") ", insert, table, match);
  }

  Result copy(RowNumbers rows) const {
    link_->run(statement_);
    put("PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"sv);
    for (size_t first = 0, last = 0; first < rows.size(); first = ++last) {
      while (last + 1 < rows.size() && rows[last + 1] == rows[last] + 1) ++last;
      put({row_starts_[rows[first]], row_starts_[rows[last] + 1]});
    }
    put("\377\377");
    client().PQputCopyEnd(link_->handle(), nullptr);
    return link_->finish_copy();
  }

  /// In pieces, so that the server starts on the first while the others travel. An error shows in the result.
  void put(std::string_view bytes) const {
    constexpr size_t piece = size_t{32} << 10;
    for (size_t start = 0; start < bytes.size(); start += piece)
      client().PQputCopyData(link_->handle(), bytes.data() + start,
                             static_cast<int>(std::min(piece, bytes.size() - start)));
  }

  Result send_arrays(RowNumbers rows) const {
    Parameters parameters;
    for (size_t field = 0; field < encoders_.size(); ++field) {
      const WireType& wire = encoders_[field].wire();
      const Column& cells = gather(parameters.arena, *cells_[field], rows);
      // One dimension, which may have nulls; the items' type; their count, and the first index.
      const std::array<uint32_t, 5> header{1, 1, wire.oid, cells.size, 1};
      char* out = parameters.arena.reserve(sizeof header + most_bytes(cells));
      for (const uint32_t number : header) out = put_big_endian(out, number);
      for (size_t row = 0; row < cells.size; ++row) out = put_cell(out, cells, row);
      parameters.add(wire.array_oid, parameters.arena.keep(out), true);
    }
    link_->run(std::string(next_savepoint));
    return link_->attempt(statement_, parameters);
  }

  const std::unique_ptr<Link>& link_;
  const Load& load_;
  std::vector<Encoder> encoders_;
  bool copies_;
  std::string statement_;
  std::vector<const Column*> cells_;
  const char** row_starts_ = nullptr;
};

}  // namespace

std::unique_ptr<Loader> make_loader(const std::unique_ptr<Link>& link, const Load& load) {
  return std::make_unique<PostgresLoader>(link, load);
}

}  // namespace tenon::connect::postgres
