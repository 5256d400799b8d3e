#include "formats/lines/lines.h"

#include "formats/lines/line_plan.h"
#include "formats/text_records.h"

namespace tenon::formats {
namespace {

using enum OptionKind;
using lines::Flavour;
using lines::LinePlan;

LinePlan usable_plan(const Spec& spec, Direction direction, Flavour flavour) {
  LinePlan plan(spec, direction, flavour);
  refuse_problems(plan.problems, spec);
  return plan;
}

Format complete(Format format, Flavour flavour) {
  format.options.push_back(
      {.name = "unmatched",
       .kind = Text,
       .description = "What becomes of a line that matches nothing. By default it is a bad record.",
       .choices = {"reject", "warn", "ignore"},
       .for_targets = false});
  format.grows = true;
  format.validate = [=](const Spec& spec, Direction direction) { return LinePlan(spec, direction, flavour).problems; };
  format.open_reader = [=](const ReadSpec& spec, std::unique_ptr<io::Input> input) {
    return lines::open_reader(spec, usable_plan(spec, Direction::Read, flavour), std::move(input));
  };
  format.open_writer = [=](const Spec& spec, io::Output& output) {
    return lines::open_writer(spec, usable_plan(spec, Direction::Write, flavour), output);
  };
  return format;
}

Type row_of_lines(const Spec& spec, Direction direction, const OpenInput& /*open*/) {
  return direction == Direction::Read && spec.row.is(Kind::Invalid) ? lines::default_row(spec.options) : spec.row;
}

}  // namespace

const Format& lines_format() {
  static const Format format = complete(
      {.name = "lines",
       .description = "Lines of text, such as a log.",
       .extensions = {".log", ".txt"},
       .options = {{"pattern", Text, R"(A line with a hole for each field, as in "{time} [{level}] {message}".)"},
                   {"regex", Text, "A regular expression whose named groups fill the fields."},
                   {"starts", Text, "A regular expression for the first line of a record that has several."},
                   {"newline", Text, "The line end that is written. Any is read.", {"\n", "\r\n", "\r"}}},
       .row_type = row_of_lines,
       .infer =
           [](const Spec& spec, const OpenInput& /*open*/) {
             return Inferred{spec.options, lines::default_row(spec.options)};
           }},
      Flavour::Lines);
  return format;
}

const Format& fixed_format() {
  static const Format format = complete(
      {.name = "fixed",
       .description = "Records whose fields stand at fixed places.",
       .options = {{"unit", Text, "What widths count. The default is characters.", {"characters", "bytes"}},
                   {"width", Int, "The width of a whole record. Written records are filled up to it."},
                   {"newline", Text, R"(What ends a record; "" for nothing. By default any line end is read.)"}}},
      Flavour::Fixed);
  return format;
}

}  // namespace tenon::formats
