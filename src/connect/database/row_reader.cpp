#include "connect/database/row_reader.h"

#include <fmt/format.h>
#include <algorithm>
#include <numeric>

#include "base/codes.h"
#include "connect/database/cells.h"
#include "connect/database/codes.h"
#include "simd/scan.h"
#include "values/json_text.h"
#include "values/utf8.h"
#include "values/value_printer.h"
#include "values/value_reader.h"

namespace tenon::connect {
namespace {

bool is_utf8(std::string_view text) { return is_ascii(text) || simd::valid_utf8_prefix(text) == text.size(); }

ValueReader reader_of(const Field& field) {
  Options options = field.type.options();
  // SQLite and MariaDB keep an instant in UTC, with no offset.
  if (field.type.is(Kind::Timestamp) && !options.has("zone")) options.set("zone", std::string("UTC"));
  return ValueReader(field.type.with_options(std::move(options)), field.name, {}, {.strict_numbers = true});
}

class RowReader final : public formats::Reader {
 public:
  RowReader(std::unique_ptr<RowStream> stream, RowReading reading)
      : stream_(std::move(stream)), reading_(std::move(reading)) {
    for (const Field& field : reading_.row.fields()) readers_.push_back(reader_of(field));
    while (reading_.columns.size() < readers_.size()) reading_.columns.push_back(reading_.columns.size());
    for (const size_t column : reading_.columns) width_ = std::max(width_, column + 1);
  }

  std::unique_ptr<formats::BlockReader> make_block_reader() override { return std::make_unique<Block>(*this); }

 private:
  class Block final : public formats::BlockReader {
   public:
    explicit Block(RowReader& reader) : reader_(reader), fields_(reader.reading_.row.fields()) {}

    bool fetch() override {
      bytes_.clear();
      rows_ = reader_.stream_->fetch(bytes_, reader_.reading_.block_size);
      first_row_ = reader_.rows_read_ + 1;
      reader_.rows_read_ += static_cast<int64_t>(rows_);
      return rows_ > 0;
    }

    formats::Decoded decode(Arena& arena) override {
      split(arena);
      formats::Decoded decoded;
      Column& record = make_record(arena, rows_, fields_.size());
      for (size_t field = 0; field < fields_.size(); ++field) {
        if (!reader_.reading_.usage.field(field).used() && !fields_[field].type.required()) continue;
        record.fields[field] = &decode_field(field, arena, decoded.faults);
      }
      decoded.rows = &record;
      return decoded;
    }

    formats::Origins origins(Arena& arena) override {
      auto* lines = arena.allocate<int64_t>(rows_);
      std::iota(lines, lines + rows_, first_row_);
      return {reader_.reading_.name, lines, records(arena)};
    }

   private:
    void split(Arena& arena) {
      const size_t width = reader_.width_;
      auto* cells = arena.allocate<std::string_view>(width * rows_);
      auto* nulls = arena.allocate<uint8_t>(width * rows_);
      const char* at = bytes_.data();
      for (size_t row = 0; row < rows_; ++row) {
        const size_t count = take_cell_count(at);
        if (count < width)
          throw Failure(codes::statement_failed, "the rows have fewer columns than when the run began",
                        reader_.reading_.name);
        for (size_t field = 0; field < width; ++field) {
          const std::optional<std::string_view> cell = take_cell(at);
          cells[field * rows_ + row] = cell.value_or(empty_text);
          nulls[field * rows_ + row] = !cell;
        }
        for (size_t extra = width; extra < count; ++extra) take_cell(at);
      }
      cells_.clear();
      for (size_t field = 0; field < width; ++field) {
        const uint8_t* own = nulls + field * rows_;
        cells_.push_back(&make_column(arena, rows_, cells + field * rows_, std::memchr(own, 1, rows_) ? own : nullptr));
      }
    }

    const Column& decode_field(size_t index, Arena& arena, Faults& faults) const {
      const Field& field = fields_[index];
      const size_t column = reader_.reading_.columns[index];
      const Column* values = field.type.options().has("nulls")
                                 ? nullptr
                                 : reader_.stream_->decode(column, *cells_[column], field.type, arena);
      if (!values) return reader_.readers_[index].read(valid_text(index, arena, faults), arena, faults);
      for (uint32_t row = 0; field.type.required() && values->nulls && row < rows_; ++row) {
        if (values->nulls[row])
          faults.push_back({row, codes::missing_value, "a value is required, but this is null", field.name});
      }
      return *values;
    }

    const Column& text_of(size_t field, Arena& arena) const {
      const size_t column = reader_.reading_.columns[field];
      return reader_.stream_->to_text(column, *cells_[column], fields_[field].type, arena);
    }

    const Column& valid_text(size_t index, Arena& arena, Faults& faults) const {
      const Column& text = text_of(index, arena);
      uint32_t* kept = nullptr;
      for (uint32_t row = 0; row < rows_; ++row) {
        if (is_utf8(text.texts()[row])) continue;
        if (!kept) kept = all_rows(arena, rows_).data();
        kept[row] = no_row;
        faults.push_back(
            {row, codes::invalid_value, "the value is not text in UTF-8; declare it as `bytes`", fields_[index].name});
      }
      return kept ? gather_or_null(arena, text, {kept, rows_}) : text;
    }

    /// Each row as a JSON object of texts, with Base64 for what is not text.
    const std::string_view* records(Arena& arena) const {
      if (fields_.empty()) return nullptr;
      std::vector<const Column*> texts;
      std::vector<std::string> keys;
      size_t most_bytes = 2;
      for (size_t field = 0; field < fields_.size(); ++field) {
        texts.push_back(&text_of(field, arena));
        keys.push_back((field ? "," : "{") + quote_json(fields_[field].name) + ":");
        most_bytes += keys.back().size() + 4;
      }
      const ValuePrinter base64(Kind::Bytes);
      auto* records = arena.allocate<std::string_view>(rows_);
      for (size_t row = 0; row < rows_; ++row) {
        size_t room = most_bytes;
        for (const Column* text : texts) room += text->texts()[row].size() * json_escape_growth;
        char* out = arena.reserve(room);
        for (size_t field = 0; field < fields_.size(); ++field) {
          out += keys[field].copy(out, keys[field].size());
          const Column& text = *texts[field];
          if (text.is_null(row)) {
            out = std::copy_n("null", 4, out);
            continue;
          }
          *out++ = '"';
          out = is_utf8(text.texts()[row]) ? escape_json(out, text.texts()[row]) : base64.print(out, text, row);
          *out++ = '"';
        }
        *out++ = '}';
        records[row] = arena.keep(out);
      }
      return records;
    }

    RowReader& reader_;
    const std::vector<Field>& fields_;
    Buffer bytes_;
    size_t rows_ = 0;
    int64_t first_row_ = 0;
    std::vector<const Column*> cells_;
  };

  std::unique_ptr<RowStream> stream_;
  RowReading reading_;
  std::vector<ValueReader> readers_;
  size_t width_ = 0;
  int64_t rows_read_ = 0;
};

}  // namespace

std::unique_ptr<formats::Reader> read_rows(std::unique_ptr<RowStream> stream, RowReading reading) {
  return std::make_unique<RowReader>(std::move(stream), std::move(reading));
}

}  // namespace tenon::connect
