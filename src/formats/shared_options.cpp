#include "formats/format.h"

namespace tenon::formats {

using enum OptionKind;

std::span<const OptionSpec> file_options() {
  static const std::vector<OptionSpec> options = {
      {"encoding", Text, R"(The character encoding, such as "windows-1252" or "CP932". The default is UTF-8.)"},
      {.name = "split",
       .kind = Texts,
       .description = "Writes a file for each value of these fields, which the path names as `{field}`.",
       .for_sources = false},
      {.name = "max_record",
       .kind = Size,
       .description = R"(The size of the largest record, "64MB" by default.)",
       .for_targets = false},
      {"decimal", Text, "The decimal mark of every number."},
      {"thousands", Text, "The mark between thousands in every number."},
      {"nulls", Texts, "The spellings of null in every field."},
  };
  return options;
}

std::span<const OptionSpec> stream_options() {
  static const std::vector<OptionSpec> options = {
      {.name = "follow",
       .kind = Bool,
       .description = "Keeps reading as the file grows and rotates.",
       .for_targets = false},
      {.name = "rotate",
       .kind = Size,
       .description = R"(A following flow starts a new file at this size, such as "100MB".)",
       .for_sources = false},
      {.name = "keep",
       .kind = Int,
       .description = "How many rotated files to keep. The default is all.",
       .for_sources = false},
  };
  return options;
}

std::span<const OptionSpec> field_options() {
  static const std::vector<OptionSpec> options = {
      {"format", Texts, R"(A strftime pattern, "epoch_s" or "epoch_ms", or a list of them to try in order.)"},
      {"zone", Text, R"(The IANA zone of a time that has no offset, such as "Europe/Paris".)"},
      {"ambiguous", Text, "Which reading to take of an hour that the zone repeats.", {"earlier", "later"}},
      {"year", Int, "The year, for a format that has none."},
      {"decimal", Text, "The decimal mark."},
      {"thousands", Text, "The mark between thousands."},
      {"nulls", Texts, "The spellings of null."},
      {"width", Int, "The width of a fixed-width field."},
      {"start", Int, "Where a fixed-width field starts, from 1. By default, where the last one ended."},
      {"align", Text, "The side on which a fixed-width value stands.", {"left", "right"}},
      {"pad", Text, "The character that fills the rest of a fixed-width field. The default is a space."},
      {"implied", Bool, "The decimal has no mark: its last digits are its places."},
      {"repeat", Int, "Makes a record a list of this many fixed-width groups."},
      {"prefix", Text, "The start of the lines that are this kind of record."},
      {"pattern", Text, R"(The lines that are this kind of record, as in "{time} [{level}] {message}".)"},
      {"regex", Text, "The lines that are this kind of record, as a regular expression with named groups."},
  };
  return options;
}

}  // namespace tenon::formats
