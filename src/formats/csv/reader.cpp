#include <algorithm>

#include "base/codes.h"
#include "formats/csv/csv.h"
#include "formats/csv/grid.h"
#include "formats/text_records.h"
#include "simd/scan.h"
#include "values/value_reader.h"

namespace tenon::formats::csv {
namespace {

constexpr std::string_view quote_hint = R"(close the quote, or add `quote: ""` if the file's quotes are plain text)";

/// Where decimals follow a comma, cells are not separated by one. Apart from `;`, the separator alone says too little,
/// so `1.250` is in doubt only for a type with fewer places.
bool may_group_by_points(char separator, const Type& type) {
  const bool has_few_places = type.is(Kind::Int) || (type.is(Kind::Decimal) && type.scale() < 3);
  return separator == ';' || (separator != ',' && has_few_places);
}

struct FieldReader {
  size_t field;
  ValueReader values;
};

struct CsvReader final : Reader {
  CsvReader(const ReadSpec& read, std::unique_ptr<io::Input> input)
      : spec(read), cutter(spec, decoded_input(spec, std::move(input))), table(find_table_start(spec, cutter)) {
    for (size_t index = 0; index < table.columns.size(); ++index) {
      const Field& field = spec.row.fields()[index];
      ValueReader values(field.type, field.name, spec.options,
                         {.semicolons = may_group_by_points(table.delimiters.separator, field.type)});
      if (!spec.usage.field(index).used() && values.is_identity()) continue;
      fields.push_back({index, std::move(values)});
      columns.push_back(table.columns[index]);
    }
  }

  std::unique_ptr<BlockReader> make_block_reader() override;

  ReadSpec spec;
  BlockCutter cutter;
  TableStart table;
  std::vector<FieldReader> fields;
  std::vector<size_t> columns;  ///< For each of `fields`.
};

class CsvBlockReader final : public BlockReader {
 public:
  explicit CsvBlockReader(CsvReader& reader)
      : reader_(reader),
        scanner_(reader.table.delimiters),
        grid_(reader.table, reader.spec.options.flag("ragged").value_or(false)) {}

  bool fetch() override try {
    return reader_.cutter.fetch(block_, [this](std::string_view text, bool at_end) {
      return scanner_.cut(text, at_end, most_block_records(reader_.fields.size()));
    });
  } catch (Failure& failure) {
    if (failure.code == codes::limit_exceeded && scanner_.ends_in_quotes()) {
      failure.message += ", and has a quote that is still open";
      failure.hint = std::string(quote_hint) + "; `max_record:` raises the limit";
    }
    throw;
  }

  Decoded decode(Arena& arena) override {
    Decoded decoded;
    block_.bytes.data()[block_.bytes.size()] = '\n';
    Marks marks = scanner_.marks(block_.text(), arena);
    decoded.failure = drop_unreadable_records(marks);
    grid_.arrange(block_.text(), marks, scanner_.has_quotes(), decoded);
    Column& rows = make_record(arena, grid_.size(), reader_.table.columns.size());
    const Column* cells = grid_.take_columns(reader_.columns, arena).data();
    for (const auto& [field, values] : reader_.fields)
      rows.fields[field] = &values.read(*cells++, arena, decoded.faults);
    decoded.rows = &rows;
    return decoded;
  }

  Origins origins(Arena& arena) override {
    auto* lines = arena.allocate<int64_t>(grid_.size());
    auto* records = arena.allocate<std::string_view>(grid_.size());
    LineCounter counter(block_);
    for (size_t row = 0; row < grid_.size(); ++row) {
      records[row] = grid_.record(row);
      lines[row] = counter.line_at(records[row].data());
    }
    return {reader_.spec.file, lines, records};
  }

 private:
  /// Keeps the records before a byte that is not UTF-8 or a quote that never closes, and gives the error for that.
  std::exception_ptr drop_unreadable_records(Marks& marks) const {
    const std::string_view text = block_.text();
    const size_t valid = simd::valid_utf8_prefix(text);
    if (valid == text.size() && !scanner_.ends_in_quotes()) return nullptr;
    marks.record_ends = {marks.record_ends.begin(), std::ranges::lower_bound(marks.record_ends, valid)};
    if (valid < text.size()) return std::make_exception_ptr(not_utf8(reader_.spec.file, block_, valid));
    const size_t cells = marks.cell_ends.size();
    Failure failure(codes::malformed_file, "a quote opens here and is never closed", reader_.spec.file,
                    block_.line_at(cells > 1 ? marks.cell_ends[cells - 2] + 1 : 0));
    failure.hint = quote_hint;
    return std::make_exception_ptr(failure);
  }

  CsvReader& reader_;
  TextBlock block_;
  Scanner scanner_;
  Grid grid_;
};

std::unique_ptr<BlockReader> CsvReader::make_block_reader() { return std::make_unique<CsvBlockReader>(*this); }

}  // namespace

std::unique_ptr<Reader> open_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input) {
  return std::make_unique<CsvReader>(spec, std::move(input));
}

}  // namespace tenon::formats::csv
