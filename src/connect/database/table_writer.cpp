#include "connect/database/table_writer.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/codes.h"
#include "connect/database/codes.h"
#include "connect/database/refusals.h"
#include "values/sort_key.h"
#include "values/utf8.h"
#include "values/value_printer.h"

namespace tenon::connect {
namespace {

using Action = Change::Action;

/// Finds the values that a server would cut or round without a word.
void check_fit(const Field& field, const plan::TableColumn& column, const Column& values, Faults& faults) {
  const auto refuse = [&](uint32_t row) { faults.push_back(misfit(field, values, row, column.declared)); };
  if (field.type.is(Kind::Text) && column.max_length) {
    for (uint32_t row = 0; row < values.size; ++row) {
      const std::string_view text = values.texts()[row];
      if (text.size() > column.max_length && count_code_points(text) > column.max_length) refuse(row);
    }
  }
  const int places = column.type.is(Kind::Int)       ? 0
                     : column.type.is(Kind::Decimal) ? column.fraction_digits
                                                     : max_precision;
  if (field.type.is(Kind::Decimal) && field.type.scale() > places) {
    for (uint32_t row = 0; row < values.size; ++row)
      if (values.decimals()[row] % powers_of_ten[field.type.scale() - places]) refuse(row);
  }
  const bool has_fraction = field.type.is(Kind::Time) || field.type.is(Kind::DateTime) ||
                            field.type.is(Kind::Timestamp) || field.type.is(Kind::Duration);
  if (has_fraction && column.fraction_digits < 6) {
    const auto unit = static_cast<int64_t>(powers_of_ten[6 - column.fraction_digits]);
    for (uint32_t row = 0; row < values.size; ++row)
      if (values.ints()[row] % unit) refuse(row);
  }
}

}  // namespace

class TableWriter::Block final : public formats::BlockWriter {
 public:
  Block(TableWriter& writer, std::unique_ptr<Loader> loader)
      : writer_(writer), load_(writer.load_), loader_(std::move(loader)) {}

  void encode(const Column& rows, Arena& arena, Faults& faults) override {
    const size_t earlier = faults.size();
    rows_ = &rows;
    for (size_t field = 0; field < load_.columns.size(); ++field)
      check_fit(load_.row.fields()[field], *load_.columns[field], rows.field(field), faults);
    read_keys(arena, faults);
    loader_->pack(rows, arena, faults);
    const std::span<uint32_t> numbers = all_rows(arena, rows.size);
    for (const Fault& fault : std::span(faults).subspan(earlier)) numbers[fault.row] = no_row;
    kept_ = {numbers.begin(), std::remove(numbers.begin(), numbers.end(), no_row)};
  }

  Faults write_or_refuse(bool stop_at_first) override {
    stop_at_first_ = stop_at_first;
    size_t start = 0;
    DigestSet in_statement;
    for (size_t index = 0; keys_ && index < kept_.size() && !has_stopped(); ++index) {
      const Digest key = keys_[kept_[index]];
      const bool is_bad = load_.action == Action::Upsert && !load_.keys_may_repeat;
      if ((is_bad ? writer_.keys_ : in_statement).add(key)) continue;
      send(start, index);
      start = index + is_bad;
      if (is_bad) refuse_repeat(index);
      in_statement = {};
      in_statement.add(key);
    }
    send(start, kept_.size());
    return std::exchange(refused_, {});
  }

  void write() override {
    const Faults refused = write_or_refuse(true);
    if (refused.empty()) return;
    Failure failure(refused[0].code, refused[0].message, "table " + load_.table);
    failure.field = refused[0].field;
    throw failure;
  }

  void discard() override {}

 private:
  void read_keys(Arena& arena, Faults& faults) {
    std::vector<KeyPart> parts;
    for (const size_t field : load_.key_fields) {
      const Column& values = rows_->field(field);
      parts.push_back({&values});
      for (uint32_t row = 0; values.nulls && row < values.size; ++row)
        if (values.nulls[row])
          faults.push_back({row, codes::invalid_key, "the key is null", load_.columns[field]->name});
    }
    if (load_.action == Action::Insert) return;
    keys_ = arena.allocate<Digest>(rows_->size);
    const std::string_view* keys = sort_keys(arena, parts, rows_->size);
    std::transform(keys, keys + rows_->size, keys_, digest_of);
  }

  bool has_stopped() const { return stop_at_first_ && !refused_.empty(); }

  /// A refusal wastes the work on the rows before it, so after one the pieces start small and grow.
  void send(size_t begin, size_t end) {
    constexpr size_t least_piece = 8;
    size_t most = end - begin;
    size_t suspect_end = begin;
    while (begin < end && !has_stopped()) {
      const size_t size = std::min({end - begin, most, std::max(least_piece, writer_.rows_since_refusal_ / 2)});
      std::optional<Refusal> refusal = writer_.send(*loader_, kept_.subspan(begin, size));
      if (refusal && size > 1) {
        most = size / 2;
        suspect_end = begin + size;
        continue;
      }
      if (refusal) {
        refused_.push_back({static_cast<uint32_t>(begin), codes::row_refused,
                            describe_refusal(*refusal, load_.row, *rows_, kept_[begin]), std::move(refusal->column)});
      }
      writer_.rows_since_refusal_ = refusal ? 0 : writer_.rows_since_refusal_ + size;
      begin += size;
      if (refusal || begin >= suspect_end) most = end - begin;
    }
  }

  void refuse_repeat(size_t index) {
    if (has_stopped()) return;
    std::string key;
    for (const size_t field : load_.key_fields)
      key +=
          (key.empty() ? "" : ", ") + describe_value(load_.row.fields()[field].type, rows_->field(field), kept_[index]);
    refused_.push_back({static_cast<uint32_t>(index), codes::invalid_key,
                        fmt::format("an earlier row has the same key, {}", key),
                        load_.key.size() == 1 ? load_.key[0] : ""});
  }

  TableWriter& writer_;
  const Load& load_;
  std::unique_ptr<Loader> loader_;
  const Column* rows_ = nullptr;
  RowNumbers kept_;
  Digest* keys_ = nullptr;
  Faults refused_;
  bool stop_at_first_ = false;
};

TableWriter::TableWriter(Database& database, const Change& change) : database_(database), load_{change} {
  load_.catalogue = database.describe(change.table);
  if (!load_.catalogue) throw database.missing_table(change.table);
  if (!load_.catalogue->has_transactions) {
    Failure failure(codes::refused, fmt::format("the table {} has no transactions, so a failed run could not be undone",
                                                quote_value(change.table)));
    failure.hint = "convert it with `ALTER TABLE … ENGINE = InnoDB`";
    failure.status = ExitStatus::Refused;
    throw failure;
  }
  for (size_t index = 0; const Field& field : change.row.fields()) {
    load_.columns.push_back(load_.catalogue->find(field.name));
    if (!load_.columns.back()) {
      throw Failure(codes::statement_failed,
                    fmt::format("the table {} has no column `{}`", quote_value(change.table), field.name));
    }
    (std::ranges::count(change.key, field.name) ? load_.key_fields : load_.other_fields).push_back(index++);
  }
}

std::unique_ptr<formats::BlockWriter> TableWriter::make_block_writer() {
  const std::lock_guard lock(database_.mutex_);
  return std::make_unique<Block>(*this, database_.driver().make_loader(load_));
}

std::optional<Refusal> TableWriter::send(Loader& loader, RowNumbers rows) {
  std::optional<Refusal> refusal;
  if (load_.action != Action::Update || !load_.other_fields.empty())
    database_.change_rows([&](Driver&) { refusal = loader.send(rows); });
  if (!refusal) rows_written_ += rows.size();
  return refusal;
}

}  // namespace tenon::connect
