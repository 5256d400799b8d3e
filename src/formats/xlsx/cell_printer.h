#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "values/time_zone.h"
#include "values/value_printer.h"

namespace tenon::formats::xlsx {

/// The styles of a written workbook, in order. One for each number of places, from 1, follows them.
enum class Style : uint8_t { Plain, Header, Quoted, Whole, Date, Time, DateTime, Elapsed };
inline constexpr int most_shown_places = 30;

/// Writes text for an element or an attribute.
void append_escaped(Buffer& out, std::string_view text);
/// False, with nothing written, for text that is longer than a cell may be.
bool append_text_cell(Buffer& out, std::string_view text, Style style = Style::Plain);

/// Writes the cells of one field. A value that a number in a workbook would change is written as text.
class CellPrinter {
 public:
  CellPrinter(const Type& type, const Options& target);

  /// False for text that is longer than a cell may be.
  bool print(Buffer& out, const Column& column, size_t row, Arena& arena) const;

 private:
  /// Each gives false, with nothing written, for a value that needs text.
  bool print_number(Buffer& out, const Column& column, size_t row) const;
  bool print_moment(Buffer& out, int64_t value) const;

  Kind kind_;
  ValuePrinter text_;
  bool is_spelled_;  ///< Its options ask for a spelling, which only text can keep.
  std::optional<TimeZone> zone_;
};

}  // namespace tenon::formats::xlsx
