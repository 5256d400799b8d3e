#include "formats/json/json.h"

#include <fmt/format.h>

#include "formats/field_above.h"
#include "formats/json/block_decoder.h"
#include "formats/json/infer.h"
#include "formats/json/schema/source_type.h"
#include "formats/json/schema/target_schema.h"
#include "formats/json/writer.h"

namespace tenon::formats {
namespace {

constexpr int64_t widest_indent = 16;

void check_values_above(const Spec& spec, std::vector<OptionProblem>& problems) {
  if (!spec.row.is(Kind::Record)) return;
  const std::vector<std::string> path = json::each_path(spec.options);
  for (const Field& field : spec.row.fields()) {
    const auto [name, levels] = FieldAbove(field.name);
    if (levels > path.size()) {
      problems.push_back({.message = fmt::format("`{}` reaches above the document", field.name),
                          .hint = "each `../` goes up by one key of `each:`",
                          .field = field.name});
    } else if (levels > 0 && name == path[path.size() - levels]) {
      problems.push_back({.message = fmt::format("`{}` holds the rows themselves", field.name), .field = field.name});
    }
  }
}

void check_schema(const Spec& spec, bool is_lines, std::vector<OptionProblem>& problems) {
  try {
    std::ranges::copy(json::TargetSchema(spec, is_lines).problems(), std::back_inserter(problems));
  } catch (const Failure& failure) {
    const std::string place = failure.line ? fmt::format("{}:{}: ", failure.file, failure.line) : "";
    problems.push_back({place + failure.message, failure.hint, "schema"});
  }
}

template <bool is_lines>
std::vector<OptionProblem> validate(const Spec& spec, Direction direction) {
  std::vector<OptionProblem> problems;
  const int64_t indent = spec.options.number("indent").value_or(0);
  if (indent < 0 || indent > widest_indent) {
    problems.push_back({.message = fmt::format("`indent:` must be from 0 to {}", widest_indent), .option = "indent"});
  } else if (is_lines && indent > 0) {
    problems.push_back({"`jsonl` keeps each row on one line", "use `json` for indented output", "indent"});
  }
  if (direction == Direction::Read) {
    check_values_above(spec, problems);
  } else if (is_lines && !json::each_path(spec.options).empty()) {
    problems.push_back({"`jsonl` writes each row as a whole line", "build the nesting in `map`", "each"});
  } else if (spec.options.has("schema")) {
    check_schema(spec, is_lines, problems);
  }
  return problems;
}

/// A target keeps the flow's types, which say more about spelling than a schema does.
template <bool is_lines>
Type row_type(const Spec& spec, Direction direction, const OpenInput& /*open*/) {
  const bool from_schema = spec.row.is(Kind::Invalid) && direction == Direction::Read && spec.options.has("schema");
  return from_schema ? json::source_type(spec.options, is_lines) : spec.row;
}

std::vector<OptionSpec> json_options() {
  return {
      {"each", OptionKind::Text,
       R"(The keys that lead to the array of rows, such as "data/items". With "", the whole document is the row.)"},
      {"schema", OptionKind::Text,
       "A JSON Schema on disk. It gives a source its types, and a target's rows must fit it."},
      {.name = "indent",
       .kind = OptionKind::Int,
       .description = "Writes each value on its own line, with this many spaces for each level.",
       .for_sources = false},
  };
}

}  // namespace

const Format& json_format() {
  static const Format format{.name = "json",
                             .description = "One JSON document, with a row for each item of an array.",
                             .extensions = {".json", ".geojson"},
                             .options = json_options(),
                             .row_type = row_type<false>,
                             .validate = validate<false>,
                             .open_reader = json::open_document_reader,
                             .open_writer = json::open_document_writer,
                             .infer = json::infer_document};
  return format;
}

const Format& jsonl_format() {
  static const Format format{.name = "jsonl",
                             .description = "JSON Lines, with a row on each line.",
                             .extensions = {".jsonl", ".ndjson"},
                             .options = json_options(),
                             .row_type = row_type<true>,
                             .validate = validate<true>,
                             .open_reader = json::open_line_reader,
                             .open_writer = json::open_line_writer,
                             .infer = json::infer_lines,
                             .grows = true};
  return format;
}

}  // namespace tenon::formats
