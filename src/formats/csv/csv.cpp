#include "formats/csv/csv.h"

#include <fmt/format.h>

#include <filesystem>

#include "formats/csv/table_start.h"
#include "formats/header.h"
#include "formats/text_records.h"
#include "io/packing.h"
#include "values/utf8.h"

namespace tenon::formats {
namespace {

bool is_delimiter(std::string_view text) {
  return text.size() == 1 && !is_line_end(text[0]) && !std::isalnum(static_cast<unsigned char>(text[0]));
}

std::vector<OptionProblem> validate(const Spec& spec, Direction direction) {
  std::vector<OptionProblem> problems;
  const std::string separator = spec.options.text("separator").value_or(",");
  const std::string quote = spec.options.text("quote").value_or("\"");
  if (!is_delimiter(separator))
    problems.push_back({"a separator is one ASCII character, and no letter, digit or line end",
                        R"(a tab is "\t"; for a longer separator, use `lines` with a `pattern:`)", "separator"});
  if (!quote.empty() && !is_delimiter(quote))
    problems.push_back({"a quote is one ASCII character, and no letter, digit or line end",
                        R"(`quote: ""` turns quoting off)", "quote"});
  if (quote == separator)
    problems.push_back(
        {"the separator and the quote must differ", "", spec.options.has("quote") ? "quote" : "separator"});
  if (spec.options.number("skip").value_or(0) < 0) problems.push_back({"`skip:` cannot be negative", "", "skip"});
  add_table_problems(spec.row, direction, problems);
  return problems;
}

Type row_type(const Spec& spec, Direction direction, const OpenInput& open) {
  if (direction == Direction::Write || !takes_columns_from_header(spec)) return spec.row;
  refuse_problems(validate(spec, direction), spec);
  const ReadSpec read{spec};
  BlockCutter cutter(read, decoded_input(spec, open()));
  const csv::TableStart start = csv::find_table_start(spec, cutter);
  if (spec.options.flag("header").value_or(true)) return type_with_other_columns(spec.row, start.first_row);
  std::vector<Field> fields = spec.row.is(Kind::Record) ? spec.row.fields() : std::vector<Field>{};
  while (fields.size() < std::max<size_t>(start.first_row.size(), 1))
    fields.push_back({fmt::format("column_{}", fields.size() + 1), Kind::Text});
  return Type::record(std::move(fields));
}

std::vector<OptionSpec> options() {
  using enum OptionKind;
  return {
      {"separator", Text, "The character between cells. By default it is found from the header, and written as `,`."},
      {"quote", Text, R"(The character around a cell that holds a separator or a line end; "" for none.)"},
      header_option(),
      {.name = "skip", .kind = Int, .description = "How many lines to pass over at the top.", .for_targets = false},
      {"newline", Text, "The line end that is written. Any is read.", {"\n", "\r\n", "\r"}},
      {"bom", Bool, "Whether to write a byte order mark, which Excel needs to recognise UTF-8."},
      {.name = "ragged",
       .kind = Bool,
       .description = "A row may end early, and its missing cells are null.",
       .for_targets = false},
      other_columns_option(),
  };
}

}  // namespace

simd::Delimiters csv::delimiters_of(const Options& options) {
  const std::string quote = options.text("quote").value_or("\"");
  return {options.text("separator").value_or(",")[0], quote.empty() ? std::nullopt : std::optional(quote[0])};
}

bool csv::is_named_tsv(const std::string& path) {
  return equals_ignoring_ascii_case(std::filesystem::path(io::without_packing_extension(path)).extension().native(),
                                    ".tsv");
}

const Format& csv_format() {
  static const Format format = {
      .name = "csv",
      .description = "A table with a separator between its cells.",
      .extensions = {".csv", ".tsv"},
      .options = options(),
      .row_type = row_type,
      .validate = validate,
      .open_reader = validated<validate, Direction::Read, csv::open_reader>,
      .open_writer = validated<validate, Direction::Write, csv::open_writer>,
      .infer = csv::infer,
      .grows = true,
  };
  return format;
}

}  // namespace tenon::formats
