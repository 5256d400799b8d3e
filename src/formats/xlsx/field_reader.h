#pragma once

#include <vector>

#include "formats/xlsx/cell_text.h"
#include "values/value_reader.h"

namespace tenon::formats::xlsx {

/// Collects one field's cells for a block, and reads them as its type. Each worker has its own.
///
/// A column may mix numbers with text that looks like them. Text is read as in CSV, by the field's options for
/// spelling; a number, a date or a bool has no spelling, so those options do not touch it.
class FieldReader {
 public:
  FieldReader(const Field& field, const Options& source, bool from_1904);

  /// Whether the field has any check to make.
  bool is_identity() const { return !type_.required() && spelled_.is_identity(); }

  /// Rows come in order, and one that gets no cell is null.
  void add(uint32_t row, const Cell& cell, Arena& arena) {
    const CellText text =
        cell.holds == Cell::Holds::Text ? CellText{cell.value, Kind::Text} : text_of(cell, type_, from_1904_, arena);
    (text.kind == Kind::Text || type_.is(Kind::Text) ? texts_ : natives_).set(row, text.text);
  }
  const Column& finish(uint32_t size, Arena& arena, Faults& faults);

 private:
  struct Texts {
    void set(uint32_t row, std::string_view text) {
      if (row >= values.size()) [[unlikely]]
        values.resize(size_t{2} * row + 64, empty_text);
      values[row] = text;
      ++count;
    }
    /// Moves the texts into a column.
    const Column& take(uint32_t size, Arena& arena);

    std::vector<std::string_view> values;  ///< `empty_text` itself marks a null.
    uint32_t count = 0;
  };

  Type type_;
  std::string name_;
  bool from_1904_;
  ValueReader spelled_;
  ValueReader native_;
  Texts texts_;
  Texts natives_;
};

}  // namespace tenon::formats::xlsx
