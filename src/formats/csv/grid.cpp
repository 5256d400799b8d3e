#include "formats/csv/grid.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "formats/text_records.h"

namespace tenon::formats::csv {
namespace {

/// So many rows stay in the first-level cache while one column after another is taken from them.
constexpr size_t cached_rows = 64;

}  // namespace

void Grid::arrange(std::string_view text, const Marks& marks, bool has_quotes, Decoded& decoded) {
  text_ = text;
  cell_ends_ = marks.cell_ends.data();
  has_quotes_ = has_quotes;
  rows_.clear();
  least_cells_ = table_.width;
  Faults widths;
  Row row{};
  for (const uint32_t end : marks.record_ends) {
    row.end = end;
    // Most rows have as many cells as the one before.
    const size_t after = row.first_cell + row.cell_count;
    if (after - 1 >= marks.cell_ends.size() || cell_ends_[after - 1] != end) [[unlikely]]
      for (row.cell_count = 1; cell_ends_[row.first_cell + row.cell_count - 1] != end;) ++row.cell_count;
    if (is_empty(row)) [[unlikely]] {
      ++decoded.skipped;
    } else {
      if (row.cell_count != table_.width) [[unlikely]]
        check_width(Row(row), widths);
      rows_.push_back(Row(row));
    }
    row.first_cell += row.cell_count;
    row.start = static_cast<uint32_t>(after_line_end(text, end));
  }
  find_odd_cells(marks.after_quotes, decoded.faults);
  std::ranges::move(widths, std::back_inserter(decoded.faults));
}

std::string_view Grid::cell(const Row& row, size_t column) const {
  const uint32_t* end = cell_ends_ + row.first_cell + column;
  return {text_.data() + (column == 0 ? row.start : end[-1] + 1), text_.data() + *end};
}

inline bool Grid::is_empty(const Row& row) const {
  if (table_.width < 2) return false;
  return row.end - row.start < row.cell_count ||
         (row.cell_count == 1 && is_blank(text_.substr(row.start, row.end - row.start)));
}

void Grid::check_width(const Row& row, Faults& faults) {
  least_cells_ = std::min<size_t>(least_cells_, row.cell_count);
  const auto reject = [&](std::string_view advice) {
    faults.push_back(
        {static_cast<uint32_t>(rows_.size()), codes::malformed_record,
         fmt::format("the row has {} cell{}, but the {} has {}{}", row.cell_count, row.cell_count == 1 ? "" : "s",
                     table_.has_header ? "header" : "shape", table_.width, advice)});
  };
  if (row.cell_count < table_.width && !ragged_) return reject("; `ragged: true` reads missing cells as null");
  for (size_t column = table_.width; column < row.cell_count; ++column) {
    const std::string_view extra = cell(row, column);
    if (is_blank(extra) || (extra.size() == 2 && extra[0] == table_.delimiters.quote)) continue;
    if (!table_.has_header) return reject(R"(; `others: "keep"` reads them all)");
    if (column < table_.first_row.size()) return reject("; give that column a name in the header");
    return reject(table_.width == 1 ? "; if the file has another separator, name it with `separator:`" : "");
  }
}

void Grid::find_odd_cells(std::span<const uint32_t> after_quotes, Faults& faults) {
  odd_cells_.resize(table_.width);
  for (std::vector<OddCell>& cells : odd_cells_) cells.clear();
  uint32_t row = 0;
  uint32_t column = 0;
  for (const uint32_t place : after_quotes) {
    for (; row < rows_.size() && rows_[row].end < place; column = 0) ++row;
    if (row == rows_.size()) return;
    while (cell_ends_[rows_[row].first_cell + column] < place) ++column;
    const bool is_malformed = text_[place] != table_.delimiters.quote;
    if (is_malformed && (faults.empty() || faults.back().row != row)) {
      faults.push_back({row, codes::malformed_record,
                        fmt::format("cell {} goes on after its closing quote: {}; a quote within quotes is doubled",
                                    column + 1, quote_value(cell(rows_[row], column)))});
    }
    if (column >= table_.width) continue;
    std::vector<OddCell>& cells = odd_cells_[column];
    if (cells.empty() || cells.back().row != row) cells.push_back({row, false});
    cells.back().is_malformed |= is_malformed;
  }
}

/// With `IsPlain`, every row has this cell and one before it.
template <bool IsPlain, bool MayBeQuoted>
void Grid::take_cells(std::span<const Row> rows, size_t column, std::string_view* texts, uint8_t* nulls) const {
  const char* text = text_.data();
  const uint32_t* ends = cell_ends_ + column;
  const char quote = table_.delimiters.quote.value_or(0);
#pragma GCC unroll 2
  for (const Row& row : rows) {
    size_t from = 0;
    size_t size = 0;
    if (IsPlain || column < row.cell_count) {
      const uint32_t* end = ends + row.first_cell;
      from = !IsPlain && column == 0 ? row.start : size_t{end[-1]} + 1;
      size = *end - from;
    }
    *nulls++ = size == 0;
    // A cell that is there and empty starts at a separator or a line end.
    const size_t quoted = MayBeQuoted && (text[from] == quote) & (IsPlain || size != 0);
    *texts++ = {text + from + quoted, size - 2 * quoted};
  }
}

std::span<const Column> Grid::take_columns(std::span<const size_t> columns, Arena& arena) const {
  const size_t stride = size();
  auto* texts = arena.allocate<std::string_view>(stride * columns.size());
  auto* nulls = arena.allocate<uint8_t>(stride * columns.size());
  for (size_t first = 0; first < size(); first += cached_rows) {
    const auto rows = std::span(rows_).subspan(first, std::min(cached_rows, size() - first));
    for (size_t index = 0; index < columns.size(); ++index) {
      const bool is_plain = columns[index] > 0 && columns[index] < least_cells_;
      const auto take = is_plain      ? (has_quotes_ ? &Grid::take_cells<true, true> : &Grid::take_cells<true, false>)
                        : has_quotes_ ? &Grid::take_cells<false, true>
                                      : &Grid::take_cells<false, false>;
      (this->*take)(rows, columns[index], texts + index * stride + first, nulls + index * stride + first);
    }
  }
  Column* taken = arena.allocate<Column>(columns.size());
  for (size_t index = 0; index < columns.size(); ++index, texts += stride, nulls += stride) {
    for (const auto [row, is_malformed] : odd_cells_[columns[index]])
      texts[row] = is_malformed ? empty_text : undouble_quotes(texts[row], *table_.delimiters.quote, arena);
    taken[index] = make_column(arena, size(), texts, std::memchr(nulls, 1, size()) ? nulls : nullptr);
  }
  return {taken, columns.size()};
}

}  // namespace tenon::formats::csv
