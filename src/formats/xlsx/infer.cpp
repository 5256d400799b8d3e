#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "formats/header.h"
#include "formats/type_guess.h"
#include "formats/xlsx/cell_text.h"
#include "formats/xlsx/sheet.h"
#include "formats/xlsx/xlsx.h"

namespace tenon::formats::xlsx {
namespace {

constexpr size_t sampled_rows = 100;

bool has_header(const Spec& spec) { return spec.options.flag("header").value_or(true); }

struct TopRow {
  int64_t number = 0;
  std::vector<std::string> texts;
  size_t filled = 0;
  bool has_text = false;
  bool is_all_text = true;
};

std::vector<TopRow> top_rows(Sheet& sheet) {
  std::vector<TopRow> rows;
  sheet.look_ahead(sampled_rows, [&](const RowScanner& scanner) {
    TopRow row{scanner.number(), sheet.texts_of(scanner)};
    row.filled = row.texts.size() - static_cast<size_t>(std::ranges::count(row.texts, ""));
    const auto is_text = [](const Cell& cell) { return cell.holds == Cell::Holds::Text; };
    row.has_text = std::ranges::any_of(scanner.cells(), is_text);
    row.is_all_text = std::ranges::all_of(scanner.cells(), is_text);
    if (!column_names(row.texts).empty()) rows.push_back(std::move(row));
    return true;
  });
  return rows;
}

const TopRow& header_under_title(const std::vector<TopRow>& rows) {
  const size_t widest = std::ranges::max_element(rows, {}, &TopRow::filled)->filled;
  const auto is_wide = [&](const TopRow& row) { return row.filled > std::max<size_t>(widest / 2, 1); };
  const auto header = std::ranges::find_if(rows, is_wide);
  if (header == rows.end() || header == rows.begin() || !header->is_all_text) return rows.front();
  const std::span above(rows.begin(), header), below(header + 1, rows.end());
  const TitleSigns signs{.has_gap_above = above.back().number + 1 < header->number,
                         .first_row_is_one_cell = rows.front().filled == 1,
                         .has_values_below = !std::ranges::all_of(below, &TopRow::is_all_text),
                         .filled_cells = header->filled,
                         .rows_above = above.size(),
                         .rows_below = below.size(),
                         .wide_rows_below = size_t(std::ranges::count_if(below, is_wide))};
  return shows_title(signs) ? *header : rows.front();
}

/// A name for each column. With no header they go by position.
std::vector<std::string> name_columns(std::vector<std::string> header, size_t width) {
  if (column_names(header).size() < width) {
    header.resize(std::max(header.size(), width));
    header[width - 1] = name_by_position(width - 1);
  }
  return column_names(header);
}

/// Empty columns to the left of a table are its margin.
size_t first_named(const std::vector<std::string>& texts) {
  return static_cast<size_t>(std::ranges::find_if_not(texts, &std::string::empty) - texts.begin());
}

Failure empty_sheet(const Sheet& sheet, const Spec& spec) {
  Failure failure(codes::not_in_file,
                  fmt::format("the {} {} is empty", spec.options.has("range") ? "range in the sheet" : "sheet",
                              quote_value(sheet.workbook().sheet_name())),
                  spec.file);
  if (const std::string sheets = sheet.workbook().list_sheets(); !sheets.empty())
    failure.hint = "`sheet:` picks one of " + sheets;
  return failure;
}

class ColumnGuess {
 public:
  void see(const CellText& cell) {
    if (cell.text.empty()) return;
    if (cell.kind == Kind::Text)
      guess_.see_string(cell.text);
    else if (cell.kind == Kind::Float)
      guess_.see_number(cell.text);
    else if (cell.kind == Kind::Date)
      has_date_ = true;
    else
      guess_.see_kind(cell.kind);
  }
  bool empty() const { return guess_.empty() && !has_date_; }

  /// Among datetimes, a date is one at midnight.
  Type type() {
    if (has_date_ && !guess_.type().is(Kind::DateTime)) guess_.see_kind(Kind::Date);
    return guess_.type();
  }

 private:
  ValueGuess guess_;
  bool has_date_ = false;
};

std::vector<ColumnGuess> see_all_rows(Sheet& sheet) {
  std::vector<ColumnGuess> guesses;
  const Type text = Kind::Text;
  Arena arena;
  for (ItemBlock block; sheet.fetch(block); arena.reset()) {
    for (RowScanner row(sheet.workbook(), sheet.range(), block, arena); row.next();) {
      guesses.resize(std::max<size_t>(guesses.size(), row.cells().back().column + 1));
      for (const Cell& cell : row.cells())
        if (cell.holds != Cell::Holds::Unsaved)
          guesses[cell.column].see(text_of(cell, text, sheet.workbook().counts_from_1904(), arena));
    }
  }
  while (!guesses.empty() && guesses.back().empty()) guesses.pop_back();
  return guesses;
}

}  // namespace

Type type_from_header(const Spec& spec, const OpenInput& open) {
  Sheet sheet({spec}, *open());
  std::vector<std::string> header;
  if (has_header(spec) && spec.row.is(Kind::Record)) find_header(sheet, spec, header);
  const std::vector<TopRow> rows = top_rows(sheet);
  if (rows.empty() && header.empty()) throw empty_sheet(sheet, spec);
  if (!has_header(spec)) {
    std::vector<Field> fields = spec.row.is(Kind::Record) ? spec.row.fields() : std::vector<Field>{};
    for (const TopRow& row : rows)
      while (fields.size() < row.texts.size()) fields.push_back({name_by_position(fields.size()), Kind::Text});
    Options all_columns;
    all_columns.set("others", std::string("keep"));
    return Type::record(std::move(fields)).with_options(std::move(all_columns));
  }
  if (header.empty()) header = rows.front().texts;
  size_t margin = first_named(header);
  for (const TopRow& row : rows) margin = std::min(margin, first_named(row.texts));
  const Type all = type_with_other_columns(spec.row, header);
  std::vector<Field> fields;
  for (const Field& field : all.fields())
    if (&field >= &all.fields()[margin] || (spec.row.is(Kind::Record) && spec.row.find_field(field.name)))
      fields.push_back(field);
  return Type::record(std::move(fields)).with_options(all.options());
}

std::string list_sheets(const Spec& spec, const OpenInput& open) {
  return Workbook({spec}, *open(), Workbook::Extent::SheetNames).list_sheets();
}

Inferred infer(const Spec& spec, const OpenInput& open) {
  Sheet sheet({spec}, *open());
  const std::vector<TopRow> rows = top_rows(sheet);
  if (rows.empty()) throw empty_sheet(sheet, spec);
  Options options = spec.options;
  if (!sheet.workbook().list_sheets().empty()) options.set("sheet", sheet.workbook().sheet_name());
  std::vector<std::string> header;
  const TopRow& row = header_under_title(rows);
  if (!options.has("header") && !row.has_text) options.set("header", false);
  if (options.flag("header").value_or(true)) {
    header = row.texts;
    sheet.start_below(row.number);
  }
  std::vector<ColumnGuess> guesses = see_all_rows(sheet);
  const std::vector<std::string> names = name_columns(header, guesses.size());
  guesses.resize(names.size());
  std::vector<Field> fields;
  for (size_t column = 0; column < names.size(); ++column)
    if (!fields.empty() || column >= first_named(header) || !guesses[column].empty())
      fields.push_back({names[column], guesses[column].type()});
  if (fields.empty()) throw empty_sheet(sheet, spec);
  return {std::move(options), Type::record(std::move(fields))};
}

}  // namespace tenon::formats::xlsx
