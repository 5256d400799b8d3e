#pragma once

#include "formats/fixed/layout.h"
#include "formats/fixed/ruler.h"
#include "values/value_printer.h"

namespace tenon::formats::fixed {

/// Writes one place of a layout, with all that it holds, at its exact width.
class FieldPrinter {
 public:
  /// `ends_lines` says that a line end in a value would end the record.
  FieldPrinter(const Place& place, const Options& target, Ruler& ruler, bool ends_lines);

  /// Takes the place's column for the next rows.
  void bind(const Column& column, Arena& arena);
  /// Writes a group, of which the first `done` units are there already. False if it gave the row a fault.
  bool print_group(Buffer& out, size_t index, size_t done, Fault& fault) const;

 private:
  bool print_list(Buffer& out, size_t index, Fault& fault) const;
  bool print_value(Buffer& out, size_t index, Fault& fault) const;
  bool refuse(Fault& fault, Code code, std::string message) const;

  const Place& place_;
  Ruler& ruler_;
  bool ends_lines_;
  size_t pad_width_;
  size_t space_width_;
  std::optional<ValuePrinter> values_;
  std::vector<FieldPrinter> members_;
  const Column* column_ = nullptr;
  std::string_view null_text_;
};

/// For a group that has no values.
inline constexpr size_t no_item = SIZE_MAX;

void append_spaces(Buffer& out, size_t count);

}  // namespace tenon::formats::fixed
