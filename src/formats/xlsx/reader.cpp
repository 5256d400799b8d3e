#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/codes.h"
#include "formats/xlsx/field_reader.h"
#include "formats/xlsx/sheet.h"
#include "formats/xlsx/xlsx.h"

namespace tenon::formats::xlsx {
namespace {

/// What a column is to a worker, if it is not the index of a field's reader.
constexpr int32_t ignored = -1;
constexpr int32_t unclaimed = -2;

/// A row with few cells still costs a slot in every field, so a wide shape gets smaller blocks.
ReadSpec with_bounded_blocks(ReadSpec spec) {
  spec.block_size = std::min(spec.block_size, (size_t{16} << 20) / spec.row.fields().size());
  return spec;
}

struct XlsxReader final : Reader {
  XlsxReader(const ReadSpec& read, io::Input& input) : spec(with_bounded_blocks(read)), sheet(spec, input) {
    std::vector<size_t> columns(spec.row.fields().size());
    std::iota(columns.begin(), columns.end(), 0);
    std::vector<std::string> header;
    if (spec.options.flag("header").value_or(true)) columns = find_header(sheet, spec, header);
    has_one_column = columns.size() == 1 && header.size() <= 1;
    last_filled = sheet.range().first_row - 1;

    const bool needs_all = spec.row.options().has("others") || spec.options.has("others");
    uses.assign(most_columns, needs_all ? unclaimed : ignored);
    for (size_t index = 0; index < columns.size(); ++index) {
      FieldReader field(spec.row.fields()[index], spec.options, sheet.workbook().counts_from_1904());
      const bool is_needed = spec.usage.field(index).used() || !field.is_identity();
      uses[columns[index]] = is_needed ? static_cast<int32_t>(fields.size()) : ignored;
      if (!is_needed) continue;
      fields.push_back(std::move(field));
      field_indexes.push_back(index);
    }
  }

  std::unique_ptr<BlockReader> make_block_reader() override;

  ReadSpec spec;
  Sheet sheet;
  std::vector<int32_t> uses;  ///< For each column.
  std::vector<FieldReader> fields;
  std::vector<size_t> field_indexes;
  /// Then, as in CSV, an empty row above the last value is a null. Otherwise it is skipped.
  bool has_one_column = false;
  int64_t last_filled = 0;  ///< Kept only for one column.
};

class XlsxBlockReader final : public BlockReader {
 public:
  explicit XlsxBlockReader(XlsxReader& reader)
      : reader_(reader), workbook_(reader.sheet.workbook()), fields_(reader.fields) {}

  bool fetch() override {
    if (!reader_.sheet.fetch(block_)) return false;
    if (!reader_.has_one_column) return true;
    last_filled_ = reader_.last_filled;
    Arena arena;
    for (RowScanner row = scan(arena); row.next();) reader_.last_filled = row.number();
    return true;
  }

  Decoded decode(Arena& arena) override {
    Decoded decoded;
    lines_.clear();
    try {
      collect(arena, decoded);
    } catch (const Failure&) {
      decoded.failure = std::current_exception();
    }
    const auto size = static_cast<uint32_t>(lines_.size());
    Column& rows = make_record(arena, size, reader_.spec.row.fields().size());
    for (size_t i = 0; i < fields_.size(); ++i)
      rows.fields[reader_.field_indexes[i]] = &fields_[i].finish(size, arena, decoded.faults);
    decoded.rows = &rows;
    return decoded;
  }

  /// A record is the text of the row's cells, with tabs between them as when they are copied.
  Origins origins(Arena& arena) override {
    auto* records = arena.allocate<std::string_view>(lines_.size());
    std::fill_n(records, lines_.size(), empty_text);
    if (lines_.empty()) return {reader_.spec.file, lines_.data(), records};
    RowScanner row = scan(arena);
    for (size_t index = 0; row.number() < lines_.back() && row.next();) {
      while (lines_[index] < row.number()) ++index;
      if (lines_[index] != row.number()) continue;
      std::string record;
      uint32_t column = 0;
      for (const Cell& cell : row.cells()) {
        record.append(cell.column - std::exchange(column, cell.column), '\t');
        record += text_of(cell, Kind::Text, workbook_.counts_from_1904(), arena).text;
      }
      records[index] = arena.copy(record);
    }
    return {reader_.spec.file, lines_.data(), records};
  }

 private:
  RowScanner scan(Arena& arena) { return {workbook_, reader_.sheet.range(), block_, arena}; }

  void collect(Arena& arena, Decoded& decoded) {
    const CellRange& range = reader_.sheet.range();
    RowScanner row = scan(arena);
    while (row.next()) {
      if (reader_.has_one_column) {
        while (++last_filled_ < row.number()) lines_.push_back(last_filled_);
      } else if (std::ranges::all_of(row.cells(), [](const Cell& cell) { return cell.value.empty(); })) {
        continue;
      }
      add_row(row, arena, decoded.faults);
    }
    const int64_t passed = std::min(row.number(), range.last_row) - std::max(block_.previous, range.first_row - 1);
    if (!reader_.has_one_column && passed > 0) decoded.skipped = static_cast<size_t>(passed) - lines_.size();
  }

  void add_row(const RowScanner& row, Arena& arena, Faults& faults) {
    const auto index = static_cast<uint32_t>(lines_.size());
    lines_.push_back(row.number());
    for (const Cell& cell : row.cells()) {
      const int32_t use = reader_.uses[cell.column];
      if (use >= 0 && cell.holds != Cell::Holds::Unsaved) [[likely]]
        fields_[static_cast<size_t>(use)].add(index, cell, arena);
      else if (use != ignored && !cell.value.empty() && (faults.empty() || faults.back().row != index))
        faults.push_back(fault_for(index, cell, use));
    }
  }

  Fault fault_for(uint32_t index, const Cell& cell, int32_t use) const {
    const std::string name = cell_name(cell.column + reader_.sheet.range().first_column, lines_.back());
    if (use == unclaimed)
      return {index, codes::malformed_record,
              fmt::format("the cell {} lies outside the table's columns; declare a shape, or give the table's `range:`",
                          name)};
    return {
        index, codes::invalid_value,
        fmt::format("the cell {} has a formula whose result was not saved; open the workbook and save it again", name),
        reader_.spec.row.fields()[reader_.field_indexes[static_cast<size_t>(use)]].name};
  }

  XlsxReader& reader_;
  const Workbook& workbook_;
  std::vector<FieldReader> fields_;
  ItemBlock block_;
  int64_t last_filled_ = 0;
  std::vector<int64_t> lines_;
};

std::unique_ptr<BlockReader> XlsxReader::make_block_reader() { return std::make_unique<XlsxBlockReader>(*this); }

}  // namespace

std::unique_ptr<Reader> open_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input) {
  return std::make_unique<XlsxReader>(spec, *input);
}

}  // namespace tenon::formats::xlsx
