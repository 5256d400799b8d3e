#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "values/column.h"

namespace tenon {

/// What a source's format says about how its values are spelled.
struct Dialect {
  /// Numbers are as JSON and XML Schema write them, with a point and no grouping, unless `decimal:` or `thousands:`
  /// is given. Otherwise any spelling with only one reading counts.
  bool strict_numbers = false;
  /// The file is separated by `;`, so that `1.234` has two readings.
  bool semicolons = false;
  /// For types other than text and bytes, a cell that is empty or all white space is null. Otherwise it is a fault.
  bool blank_is_null = true;
};

/// Turns text into values of one scalar type, by the type's `format:`, `zone:`, `ambiguous:`, `year:`, `decimal:`,
/// `thousands:`, `implied:`, `nulls:` and `!`. It is cheap to copy, and many threads may use one.
class ValueReader {
 public:
  /// `field` goes into faults. `source` holds the endpoint's own `decimal:`, `thousands:` and `nulls:`, which the
  /// type's replace. Throws a `Failure` for what `spelling_problems` finds.
  explicit ValueReader(const Type& type, std::string field = {}, const Options& source = {}, Dialect dialect = {});

  /// `cells` is a text column, in valid UTF-8, and faults are numbered by its rows. A cell that cannot be read gets a
  /// fault and becomes null. Text is left as it is, all else is trimmed first, bytes are Base64, and json is checked
  /// and made compact. The result may share the arrays of `cells`, or be `cells`.
  const Column& read(const Column& cells, Arena& arena, Faults& faults) const;

  /// True for text with no `!` and no `nulls:`. `read` then gives `cells` back, so an unused field needs no cells.
  bool is_identity() const;
  /// Whether `read` would take this cell. It needs no padding.
  bool accepts(std::string_view cell) const;

 private:
  class Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

/// What is wrong with a scalar type's options for spelling, or with the endpoint's defaults for them: a bad pattern, an
/// unknown zone, an option that this type cannot use. For reading, a pattern must also say enough: a timestamp needs
/// `%z` or `zone:`, and a date `%Y` or `year:`. The problems' `field` is left empty.
std::vector<OptionProblem> spelling_problems(const Type& type, bool for_reading, const Options& endpoint = {});

}  // namespace tenon
