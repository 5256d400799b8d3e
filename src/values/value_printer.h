#pragma once

#include <memory>
#include <optional>
#include <string>

#include "values/base64.h"
#include "values/column.h"
#include "values/print.h"

namespace tenon {

/// Turns values of one scalar type into text, by the type's `format:` (the first, of a list), `zone:`, `decimal:`,
/// `thousands:` and `implied:`. It never fails. It is cheap to copy, and many threads may use one.
///
/// A writer reserves `most_bytes(column)` for each column once, and then prints row by row with no checks. One with a
/// switch of its own can fold `style()` into it and call the functions of print.h.
class ValuePrinter {
 public:
  /// A default spelling, or `Custom` where options change it. Json and the type `null` print as `Text`.
  enum class Style : uint8_t {
    Text,
    Bool,
    Int,
    Decimal,
    Float,
    Date,
    Time,
    DateTime,
    Timestamp,
    Duration,
    Bytes,
    Custom
  };

  /// `target` holds the endpoint's own `decimal:`, `thousands:` and `nulls:`, which the type's replace. Throws a
  /// `Failure` for what `spelling_problems` finds.
  explicit ValuePrinter(const Type& type, const Options& target = {});

  Style style() const { return style_; }
  int scale() const { return scale_; }
  /// It prints only ASCII letters, digits and `+ - . : / =`, so there is nothing to escape.
  bool is_plain() const { return style_ != Style::Text && style_ != Style::Custom; }
  /// It prints a JSON number (an epoch too), but for the floats that are not finite.
  bool is_number() const { return is_number_; }
  /// The first of `nulls:`, for the writer to put where a value is null.
  const std::optional<std::string>& null_text() const { return null_text_; }

  /// For one value; 0 for the styles `Text` and `Bytes`, which have no bound.
  size_t most_bytes() const { return most_bytes_; }
  size_t most_bytes(const Column& column, size_t row) const;
  /// For all the rows together.
  size_t most_bytes(const Column& column) const;

  /// Writes a value that is not null, as the functions of print.h do, and returns its end.
  [[gnu::always_inline]] char* print(char* out, const Column& column, size_t row) const {
    switch (style_) {
      case Style::Text:
        return print_text(out, column.texts()[row]);
      case Style::Int:
        return print_int(out, column.ints()[row]);
      case Style::Decimal:
        return print_decimal(out, column.decimals()[row], scale_);
      case Style::Date:
        return print_date(out, column.ints()[row]);
      default:
        return print_other(out, column, row);
    }
  }

  /// A text column with the same nulls, from one tight loop. Text and json come back as they are.
  const Column& to_text(const Column& column, Arena& arena) const;

 private:
  class Custom;

  char* print_other(char* out, const Column& column, size_t row) const;

  Style style_ = Style::Text;
  bool is_number_ = false;
  int scale_ = 0;
  size_t most_bytes_ = 0;
  std::shared_ptr<const Custom> custom_;
  std::optional<std::string> null_text_;
};

/// One scalar in its default spelling, or "null", for a message.
std::string describe_value(const Type& type, const Column& column, size_t row);

}  // namespace tenon
