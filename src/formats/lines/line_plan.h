#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/fixed/layout.h"
#include "formats/lines/pattern.h"
#include "values/regex.h"

namespace tenon::formats::lines {

/// The two formats differ only in what they expect of a shape: `fixed` wants widths.
enum class Flavour : uint8_t { Lines, Fixed };

inline constexpr size_t whole_line = SIZE_MAX;

/// A field that takes a hole of a pattern, a group of a regex, or the `whole_line`.
struct Capture {
  size_t part;
  size_t field;
};

/// How the lines of one kind are recognised, and where their fields are.
struct RecordKind {
  std::optional<size_t> field;  ///< The row's field that it fills; none if it is the row itself.
  std::string name;
  Type type;
  std::string prefix;
  std::optional<Pattern> pattern;
  std::optional<Regex> regex;
  /// Where there is one, a pattern or regex only picks the lines.
  std::optional<fixed::Place> layout;
  std::vector<Capture> captures;
};

/// A `lines` or `fixed` endpoint, compiled from its options and its shape.
struct LinePlan {
  std::vector<RecordKind> kinds;
  /// "" for records that follow one another with nothing between them.
  std::string newline;
  std::optional<Regex> starts;
  /// Of a whole record: `width:`, or the shape's where records have no line end.
  std::optional<size_t> width;
  std::vector<OptionProblem> problems;

  LinePlan(const Spec& spec, Direction direction, Flavour flavour);

  bool has_kinds() const { return kinds.front().field.has_value(); }
  /// Whether records end as lines do. LF, CR LF and CR are then all read.
  bool has_line_ends() const { return newline == "\n" || newline == "\r\n" || newline == "\r"; }
  /// Of the widest layout.
  size_t layout_width() const;
  size_t values_in_a_row() const;
};

/// The row of a source with no shape: a text field for each hole or named group, or else `{ line: text }`.
Type default_row(const Options& options);

}  // namespace tenon::formats::lines
