#include <fmt/format.h>

#include "base/codes.h"
#include "formats/csv/csv.h"
#include "formats/text_writer.h"
#include "simd/short_text.h"
#include "values/value_printer.h"

namespace tenon::formats::csv {
namespace {

using Style = ValuePrinter::Style;

/// Text up to this size is tested and copied with no loop.
constexpr size_t short_text = 2 * simd::chunk_size;

/// Finds the bytes that make a cell need quotes.
struct SpecialBytes {
  explicit SpecialBytes(simd::Delimiters delimiters)
      : separator(simd::repeat(delimiters.separator)), quote(simd::repeat(delimiters.quote.value_or('\n'))) {}
  simd::Matches operator()(simd::Chunk chunk) const {
    return (chunk == separator) | (chunk == quote) | (chunk == '\n') | (chunk == '\r');
  }

  simd::Chunk separator;
  simd::Chunk quote;
};

/// Takes padded text, and up to twice its size and two bytes.
char* print_quoted(char* out, std::string_view text, char quote) {
  *out++ = quote;
  while (!text.empty()) {
    const simd::Chunk chunk = simd::load(text.data());
    const size_t taken = std::min(text.size(), simd::chunk_size);
    const size_t plain = std::countr_zero(simd::bits(chunk == simd::repeat(quote)) | 1U << taken);
    const size_t found = plain < taken;
    simd::store(out, chunk);
    out[plain + 1] = quote;
    out += plain + 2 * found;
    text.remove_prefix(plain + found);
  }
  *out = quote;
  return out + 1;
}

/// For the text that is known before any row: it is quoted if it holds one of `separators`.
std::string constant_cell(std::string_view text, std::string separators, std::optional<char> quote) {
  if (!quote || text.find_first_of(separators.append("\r\n") + *quote) == std::string::npos) return std::string(text);
  Arena arena;
  const std::string_view padded = arena.copy(text);
  return std::string(arena.keep(print_quoted(arena.reserve(2 * text.size() + 2), padded, *quote)));
}

class CsvPrinter final : public RowPrinter {
 public:
  CsvPrinter(const Spec& spec, simd::Delimiters delimiters, std::string newline)
      : delimiters_(delimiters), newline_(std::move(newline)) {
    const auto is_in_values = [](char byte) { return std::string_view("+-.:/=").contains(byte); };
    const bool values_need_quotes = is_in_values(delimiters.separator) || is_in_values(delimiters.quote.value_or(0));
    for (const Field& field : spec.row.fields()) {
      Slot slot{.printer = ValuePrinter(field.type, spec.options), .name = field.name};
      const bool is_direct = slot.printer.is_plain() && slot.printer.style() != Style::Bytes && !values_need_quotes;
      slot.style = is_direct ? slot.printer.style() : Style::Text;
      slot.null_text = constant_cell(slot.printer.null_text().value_or(""), {delimiters.separator}, delimiters.quote);
      row_room_ += std::max({short_text, most_printed_bytes, slot.null_text.size()}) + newline_.size();
      slots_.push_back(std::move(slot));
    }
  }

  void print(const Column& rows, Arena& arena, Buffer& out, size_t* ends, Faults& faults) override {
    const auto* no_nulls = arena.zeros<uint8_t>(rows.size);
    for (size_t field = 0; field < slots_.size(); ++field) {
      Slot& slot = slots_[field];
      slot.column = slot.style == Style::Text ? slot.printer.to_text(rows.field(field), arena) : rows.field(field);
      if (!slot.column.nulls) slot.column.nulls = no_nulls;
      // Most nulls cannot be predicted, so it is quicker to print a small value and take it back.
      const bool is_small = slot.style == Style::Text || slot.style == Style::Int || slot.style == Style::Decimal;
      slot.tests_null = !is_small || !slot.null_text.empty();
    }
    const SpecialBytes special(delimiters_);
    const char separator = delimiters_.separator;
    const std::span<const Slot> slots = slots_;
    for (uint32_t row = 0; row < rows.size; ++row) {
      char* at = out.reserve(row_room_);
      for (const Slot& slot : slots) {
        const size_t is_null = slot.column.nulls[row];
        if (slot.tests_null & is_null) {
          if (!slot.null_text.empty()) at += slot.null_text.copy(at, slot.null_text.size());
        } else if (slot.style != Style::Text) {
          at += (slot.printer.print(at, slot.column, row) - at) & (is_null - 1);
        } else if (const std::string_view text = slot.column.texts()[row];
                   text.size() + is_null - 1 < copy_short(at, text, special) + is_null) [[likely]] {
          at += text.size();  // It is null, or neither empty nor in need of quotes.
        } else {
          out.keep(at);
          at = print_other_text(out, slot, row, faults);
        }
        *at++ = separator;
      }
      at[-1] = newline_.front();
      *at = newline_.back();
      out.keep(at + newline_.size() - 1);
      ends[row] = out.size();
    }
  }

 private:
  struct Slot {
    Style style = Style::Text;
    bool tests_null = false;
    Column column;
    ValuePrinter printer;
    std::string null_text;
    std::string name;
  };

  /// Copies `short_text` bytes, and gives how many of them need no quotes.
  static size_t copy_short(char* out, std::string_view text, const SpecialBytes& special) {
    const simd::Chunk first = simd::load(text.data());
    const simd::Chunk second = simd::load(text.data() + simd::chunk_size);
    simd::store(out, first);
    simd::store(out + simd::chunk_size, second);
    const uint64_t found = simd::bits(special(first)) | simd::bits(special(second)) << simd::chunk_size;
    return std::countr_zero(found | uint64_t{1} << short_text);
  }

  [[gnu::noinline]] char* print_other_text(Buffer& out, const Slot& slot, uint32_t row, Faults& faults) const {
    const std::string_view text = slot.column.texts()[row];
    char* at = out.reserve(2 * text.size() + row_room_);
    if (!text.empty() && !simd::copy_and_test(at, text, SpecialBytes(delimiters_))) return at + text.size();
    if (delimiters_.quote) return print_quoted(at, text, *delimiters_.quote);
    if (!text.empty()) {
      faults.push_back({row, codes::unwritable_value,
                        fmt::format(R"({} needs quotes, but the target has `quote: ""`)", quote_value(text)),
                        slot.name});
    }
    return at;
  }

  simd::Delimiters delimiters_;
  std::string newline_;
  std::vector<Slot> slots_;
  size_t row_room_ = 0;
};

std::string header_row(const Spec& spec, simd::Delimiters delimiters) {
  // A reader that is not told the separator takes the first of the usual ones that stands outside quotes.
  const size_t rivals = spec.row.fields().size() > 1 ? usual_separators.find(delimiters.separator) : std::string::npos;
  const std::string separators = std::string(usual_separators.substr(0, rivals)) + delimiters.separator;
  std::string header;
  for (const Field& field : spec.row.fields()) {
    if (!delimiters.quote && field.name.find_first_of({delimiters.separator, '\r', '\n'}) != std::string::npos) {
      throw Failure(codes::unwritable_value,
                    fmt::format(R"(the name `{}` needs quotes, but the target has `quote: ""`)", field.name),
                    spec.file);
    }
    header += constant_cell(field.name, separators, delimiters.quote) + delimiters.separator;
  }
  header.pop_back();
  return header;
}

}  // namespace

std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output) {
  simd::Delimiters delimiters = delimiters_of(spec.options);
  if (!spec.options.has("separator") && is_named_tsv(spec.file)) delimiters.separator = '\t';
  const std::string newline = spec.options.text("newline").value_or("\n");
  TextLayout layout{.byte_order_mark = spec.options.flag("bom").value_or(false)};
  if (spec.options.flag("header").value_or(true)) layout.head = header_row(spec, delimiters) + newline;
  return make_text_writer(spec, output, std::move(layout),
                          [=] { return std::make_unique<CsvPrinter>(spec, delimiters, newline); });
}

}  // namespace tenon::formats::csv
