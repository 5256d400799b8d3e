#include "formats/xlsx/row_scanner.h"

#include <fmt/format.h>

#include "simd/short_text.h"
#include "values/digits.h"
#include "values/number_reader.h"
#include "values/utf8.h"

namespace tenon::formats::xlsx {
namespace {

template <size_t size>
[[gnu::always_inline]] inline bool skip(const char*& at, const char (&expected)[size]) {
  const bool found = std::memcmp(at, expected, size - 1) == 0;
  if (found) at += size - 1;
  return found;
}

/// Up to the first byte that is markup, or may start an escape. The NUL after the block stops it too.
[[gnu::always_inline]] inline std::string_view take_plain_text(const char*& at) {
  for (const char* start = at;; at += simd::chunk_size) {
    const simd::Chunk chunk = simd::load(at);
    const uint32_t stops = simd::bits((chunk == '<') | (chunk == '&') | (chunk == '_') | (chunk < ' '));
    if (stops) return {start, at += std::countr_zero(stops)};
  }
}

}  // namespace

RowScanner::RowScanner(const Workbook& workbook, const CellRange& range, ItemBlock& block, Arena& arena)
    : workbook_(workbook),
      range_(range),
      arena_(arena),
      scanner_(block.text(), workbook.archive().file()),
      number_(block.previous) {
  block.check(workbook.archive().file());
}

void RowScanner::fail(uint32_t column, std::string_view how) const {
  scanner_.fail(fmt::format("the cell {} {}", cell_name(column, number_), how));
}

[[gnu::always_inline]] inline void RowScanner::add(uint32_t column, uint32_t style, Written written,
                                                   std::string_view value) {
  if (column < next_column_ || column >= most_columns) [[unlikely]]
    fail(column, "is out of place");
  next_column_ = column + 1;
  if (column - range_.first_column >= range_.width() || !value.data() || (value.empty() && written != Written::Text))
    return;
  if (count_ == cells_.size()) [[unlikely]]
    cells_.resize(2 * count_ + 16);
  Cell& cell = cells_[count_++];
  cell.value = value;
  cell.column = column - range_.first_column;
  cell.format = workbook_.format_of(style);
  constexpr Cell::Holds holds[] = {Cell::Holds::Number, Cell::Holds::Text, Cell::Holds::Text, Cell::Holds::Bool,
                                   Cell::Holds::IsoDate};
  cell.holds = holds[static_cast<size_t>(written)];
  if (written != Written::Shared) return;
  int64_t index = 0;
  if (!NumberReader::read_int_quickly(value, index) || static_cast<size_t>(index) >= workbook_.string_count())
      [[unlikely]]
    fail(column, "names a shared string that is not there");
  cell.value = workbook_.shared_string(static_cast<size_t>(index));
}

/// The quick way through a cell as nearly all programs write it. Gives its end, or null.
[[gnu::always_inline]] inline const char* RowScanner::read_plain_cell(const char* at) {
  if (!skip(at, "<c")) return nullptr;
  uint32_t column = next_column_;
  uint32_t style = 0;
  Written written = Written::Number;
  if (skip(at, " r=\"")) {
    uint32_t letters = 0;
    for (; *at >= 'A' && *at <= 'Z' && letters <= most_columns; ++at) letters = letters * 26 + (*at - 'A' + 1);
    at += std::countr_zero(non_digits(load_word(at) ^ each_byte('0'))) / 8;
    if (letters == 0 || *at++ != '"') return nullptr;
    column = letters - 1;
  }
  while (*at == ' ') {
    if (skip(at, " t=\"s\"")) {
      written = Written::Shared;
    } else if (skip(at, " s=\"")) {
      for (style = 0; is_digit(*at); ++at) style = style * 10 + (*at - '0');
      if (*at++ != '"') return nullptr;
    } else if (skip(at, " t=\"inlineStr\"") || skip(at, " t=\"str\"")) {
      written = Written::Text;
    } else if (skip(at, " t=\"b\"")) {
      written = Written::Bool;
    } else if (!skip(at, " t=\"n\"")) {
      return nullptr;
    }
  }
  std::string_view value;
  if (skip(at, "><v>")) {
    value = take_plain_text(at);
    if (!skip(at, "</v></c>")) return nullptr;
  } else if (skip(at, "><is><t>") || skip(at, "><is><t xml:space=\"preserve\">")) {
    value = take_plain_text(at);
    if (written != Written::Text || !skip(at, "</t></is></c>")) return nullptr;
  } else if (!skip(at, "/>")) {
    return nullptr;
  }
  add(column, style, written, value);
  return at;
}

void RowScanner::read_any_cell(const Tag& cell) {
  uint32_t column = next_column_;
  if (std::optional<std::string_view> reference = cell.attribute("r")) {
    const std::optional<uint32_t> named = take_column(*reference);
    if (!named) fail(column, "has a wrong reference");
    column = *named;
  }
  const std::string_view type = cell.attribute("t").value_or("n");
  Written written = type == "n"   ? Written::Number
                    : type == "s" ? Written::Shared
                    : type == "b" ? Written::Bool
                    : type == "d" ? Written::IsoDate
                                  : Written::Text;
  bool has_formula = false;
  bool has_value = false;
  scratch_.clear();
  for (Tag child; scanner_.next_child(cell, child);) {
    has_formula |= child.name == "f";
    if (child.name != "v" && child.name != "is") {
      scanner_.skip_element(child);
      continue;
    }
    has_value = true;
    scratch_.clear();
    if (child.name == "is") {
      scanner_.append_string(child, scratch_);
      written = Written::Text;
    } else {
      scanner_.append_text(child, scratch_);
      replace_code_escapes(scratch_, 0);
    }
  }
  const std::string_view value = written == Written::Text ? std::string_view(scratch_) : trim(scratch_);
  const uint32_t style = parse_count(cell.attribute("s").value_or("0")).value_or(0);
  if (has_formula && value.empty() && !(has_value && written == Written::Text)) {
    const size_t before = count_;
    add(column, style, Written::Text, arena_.copy("="));
    if (count_ > before) cells_[before].holds = Cell::Holds::Unsaved;
  } else {
    add(column, style, written, has_value ? arena_.copy(value) : std::string_view());
  }
}

void RowScanner::read_cells(const Tag& row) {
  for (Tag tag;;) {
    const char* at = scanner_.rest().data();
    while (const char* end = read_plain_cell(at)) at = end;
    const bool ended = row.prefix.empty() && skip(at, "</row>");
    scanner_.move_to(at);
    if (ended || !scanner_.next_child(row, tag)) return;
    if (tag.name == "c")
      read_any_cell(tag);
    else
      scanner_.skip_element(tag);
  }
}

bool RowScanner::next() {
  for (Tag row; scanner_.next(row) && !row.closes("sheetData");) {
    if (!row.opens("row")) scanner_.fail(fmt::format("{} stands between its rows", quote_value(row.name)));
    const std::optional<std::string_view> given = row.attribute("r");
    const int64_t number = given ? parse_count(*given).value_or(0) : number_ + 1;
    if (number <= number_ || number > std::max(most_rows, number_ + 1))
      scanner_.fail(fmt::format("row {} follows row {}", number, number_));
    number_ = number;
    next_column_ = 0;
    count_ = 0;
    if (!row.is_empty) read_cells(row);
    if (number_ >= range_.first_row && number_ <= range_.last_row && count_ > 0) return true;
  }
  return false;
}

}  // namespace tenon::formats::xlsx
