#include "formats/csv/top_rows.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "formats/csv/csv.h"
#include "formats/csv/scanner.h"
#include "formats/text_records.h"
#include "simd/scan.h"
#include "values/utf8.h"

namespace tenon::formats::csv {
namespace {

/// Up here, a quote that is still open after this many bytes is taken to belong to a title.
constexpr size_t longest_open_quote = size_t{1} << 20;
constexpr size_t most_columns = 100'000;

/// Excel's `sep=;`, which it puts in quotes and fills up with separators when it saves the file again.
std::optional<char> declared_separator(std::string_view line) {
  line.remove_prefix(line.starts_with('"'));
  if (line.size() < 5 || !equals_ignoring_ascii_case(line.substr(0, 4), "sep=")) return std::nullopt;
  const char separator = line[4];
  const bool is_alone = line.find_first_not_of(std::string(usual_separators) + "\" ", 5) == std::string_view::npos;
  const bool is_usable = separator == '\t' || separator == ' ' || std::ispunct(static_cast<unsigned char>(separator));
  return is_alone && is_usable && separator != '"' ? std::optional(separator) : std::nullopt;
}

void require_utf8(std::string_view text, const BlockCutter& cutter) {
  const size_t valid = simd::valid_utf8_prefix(text);
  if (valid == text.size()) return;
  TextBlock block{.first_line = cutter.line()};
  block.bytes.append(text);
  throw not_utf8(cutter.file(), block, valid);
}

}  // namespace

size_t TopRow::used_width() const {
  size_t width = cells.size();
  while (width > 0 && trim(cells[width - 1]).empty()) --width;
  return width;
}

TopRows::TopRows(const Spec& spec, BlockCutter& cutter)
    : cutter_(cutter), quote_(delimiters_of(spec.options).quote), separators_(usual_separators) {
  if (is_named_tsv(spec.file)) std::swap(separators_.front(), separators_[separators_.find('\t')]);
  const int64_t skip = spec.options.number("skip").value_or(0);
  while (!cutter_.ahead().contains('\n') && !cutter_.ahead().contains('\r') && cutter_.read_ahead()) {
  }
  const auto declared = declared_separator(cutter_.ahead().substr(0, cutter_.ahead().find_first_of("\r\n")));
  if (declared) separators_ = *declared;
  separators_ = spec.options.text("separator").value_or(separators_);
  skip_lines(std::max<int64_t>(skip, declared ? 1 : 0));
}

bool TopRows::at_end() { return cutter_.ahead().empty() && !cutter_.read_ahead(); }

TopRow TopRows::peek() {
  for (const char separator : separators_)
    if (TopRow row = peek(separator); row.cells.size() > 1 && row.is_well_formed) return row;
  return peek(separators_[0]);
}

void TopRows::skip_lines(int64_t count) {
  while (count > 0 && !at_end()) {
    const std::string_view text = cutter_.ahead().substr(0, cut_at_line_end(cutter_.ahead(), cutter_.at_end()).size);
    size_t size = 0;
    for (; count > 0 && size < text.size(); --count)
      size = after_line_end(text, std::min(text.find_first_of("\r\n", size), text.size()));
    cutter_.skip(size);
    if (text.empty()) cutter_.read_ahead();
  }
}

TopRow TopRows::peek(char separator) {
  const simd::Delimiters delimiters{separator, quote_};
  Scanner scanner(delimiters);
  TopRow row{.separator = delimiters.separator};
  for (size_t window = 512; row.size == 0 && !at_end();) {
    const std::string_view text = cutter_.ahead().substr(0, window);
    const bool is_all = text.size() == cutter_.ahead().size();
    row.size = scanner.cut(text, is_all && cutter_.at_end(), 1).size;
    if (scanner.ends_in_quotes() && (row.size > 0 || text.size() >= longest_open_quote))
      return {.separator = delimiters.separator, .is_well_formed = false};
    if (row.size == 0 && is_all) cutter_.read_ahead();
    if (!is_all) window *= 2;
  }
  const std::string_view text = cutter_.ahead().substr(0, row.size);
  require_utf8(text, cutter_);
  if (text.empty()) return row;
  Arena arena;
  const Marks marks = scanner.marks(text, arena);
  if (marks.cell_ends.size() > most_columns) {
    throw Failure(codes::limit_exceeded, fmt::format("the row has more than {} columns", most_columns), cutter_.file(),
                  cutter_.line());
  }
  for (const uint32_t place : marks.after_quotes) row.is_well_formed &= text[place] == delimiters.quote;
  size_t start = 0;
  for (const uint32_t end : marks.cell_ends) {
    std::string_view cell = text.substr(start, end - start);
    if (row.is_well_formed && !cell.empty() && cell.front() == delimiters.quote)
      cell = undouble_quotes(cell.substr(1, cell.size() - 2), cell.front(), arena);
    row.cells.emplace_back(cell);
    start = end + 1;
  }
  return row;
}

}  // namespace tenon::formats::csv
