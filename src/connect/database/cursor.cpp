#include "connect/database/cursor.h"

#include <fmt/format.h>
#include <charconv>
#include <set>

#include "base/codes.h"
#include "base/saved.h"
#include "connect/database/cells.h"

namespace tenon::connect {
namespace {

constexpr int state_version = 1;

/// A column with no type compares a number only with a number, and any other converts a text.
Value as_parameter(const std::string& text, const plan::TableColumn& column) {
  int64_t number = 0;
  const bool is_int = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc() &&
                      std::to_string(number) == text;
  return is_int && (column.type.is(Kind::Int) || column.declared.empty()) ? Value::of_int(number)
                                                                          : Value::of_text(text);
}

}  // namespace

class Cursor::Stream final : public RowStream {
 public:
  Stream(Cursor& cursor, std::unique_ptr<RowStream> rows)
      : cursor_(cursor), rows_(std::move(rows)), known_(cursor.saved_.rows.begin(), cursor.saved_.rows.end()) {}

  size_t fetch(Buffer& block, size_t bytes) override {
    for (size_t fresh = 0;;) {
      fetched_.clear();
      const size_t count = rows_->fetch(fetched_, bytes);
      const char* at = fetched_.data();
      for (size_t row = 0; row < count; ++row) fresh += take_row(at, block);
      if (count == 0) finish();
      if (count == 0 || fresh > 0) return fresh;
    }
  }
  const Column* decode(size_t column, const Column& cells, const Type& type, Arena& arena) const override {
    return rows_->decode(column, cells, type, arena);
  }
  const Column& to_text(size_t column, const Column& cells, const Type& type, Arena& arena) const override {
    return rows_->to_text(column, cells, type, arena);
  }

 private:
  bool take_row(const char*& at, Buffer& block) {
    const char* start = at;
    std::optional<std::string_view> value;
    width_ = take_cell_count(at);
    for (size_t cell = 0; cell < width_; ++cell) value = take_cell(at);
    const std::string_view row(start, at);
    if (value && value != highest_) {
      highest_ = *value;
      highest_rows_.clear();
    }
    if (value && !cursor_.is_unique_) {
      highest_rows_.push_back(digest_of(row));
      if (known_.extract(highest_rows_.back())) return false;
    }
    block.append(row);
    return true;
  }

  void finish() {
    if (cursor_.reached_) return;
    if (!highest_) {
      cursor_.reached_ = cursor_.saved_;
      return;
    }
    Arena arena;
    const std::string_view cell = arena.copy(*highest_);
    cursor_.reached_ = {std::string(to_text(width_ - 1, make_column(arena, 1, &cell), Kind::Text, arena).texts()[0]),
                        std::move(highest_rows_)};
  }

  Cursor& cursor_;
  std::unique_ptr<RowStream> rows_;
  std::multiset<Digest> known_;
  Buffer fetched_;
  size_t width_ = 0;
  std::optional<std::string> highest_;
  std::vector<Digest> highest_rows_;
};

Cursor::Cursor(const plan::Endpoint& source, const std::string& state_prefix)
    : source_name_(source.declared_as),
      kind_(source.connection->kind),
      table_(source.subject),
      column_(*source.table->find(*source.options.text("cursor"))),
      is_unique_(source.table->has_key({column_.name})),
      file_(fmt::format("{}.{}.cursor", state_prefix, source_name_), state_version) {
  load();
}

void Cursor::load() {
  const std::optional<std::string> bytes = file_.load();
  if (!bytes) return;
  SavedReader saved(*bytes);
  const std::string_view table = saved.text();
  const std::string_view column = saved.text();
  if (table != table_ || column != column_.name) {
    Failure failure(codes::unusable_state,
                    fmt::format("the saved cursor is for `{}` of {}", column, quote_value(table)), file_.path());
    failure.hint = "delete this file to read the table from its start";
    throw failure;
  }
  has_run_ = true;
  if (saved.at_end()) return;
  saved_.value = saved.text();
  while (!saved.at_end()) {
    const Digest high = static_cast<uint64_t>(saved.number());
    saved_.rows.push_back(high << 64 | static_cast<uint64_t>(saved.number()));
  }
}

void Cursor::save() {
  if (!reached_) return;
  saved_ = *std::exchange(reached_, std::nullopt);
  has_run_ = true;
  SavedWriter saved;
  saved.text(table_);
  saved.text(column_.name);
  if (saved_.value) saved.text(*saved_.value);
  for (const Digest row : saved_.rows) {
    saved.number(static_cast<int64_t>(row >> 64));
    saved.number(static_cast<int64_t>(row));
  }
  file_.save(saved.bytes);
}

Statement Cursor::select(const std::string& columns) const {
  const std::string column = "t." + plan::quote_name(kind_, column_.name);
  Statement statement{fmt::format("SELECT {}, {} FROM {} AS t", columns, column, plan::quote_table(kind_, table_))};
  if (saved_.value) {
    statement.text += fmt::format(" WHERE {} {} {}", column, is_unique_ ? ">" : ">=", plan::placeholder(kind_, 1));
    statement.parameters.push_back(as_parameter(*saved_.value, column_));
  } else if (has_run_) {
    statement.text += fmt::format(" WHERE {} IS NOT NULL", column);
  }
  statement.text += " ORDER BY " + column;
  return statement;
}

std::unique_ptr<RowStream> Cursor::follow(std::unique_ptr<RowStream> rows) {
  reached_.reset();
  return std::make_unique<Stream>(*this, std::move(rows));
}

}  // namespace tenon::connect
