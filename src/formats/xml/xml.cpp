#include "formats/xml/xml.h"

#include <fmt/format.h>

#include "formats/xml/document_plan.h"
#include "formats/xml/escapes.h"
#include "formats/xml/infer.h"
#include "formats/xml/reader.h"
#include "formats/xml/schema_shape.h"
#include "formats/xml/writer.h"
#include "values/value_reader.h"

namespace tenon::formats::xml {
namespace {

using Problems = std::vector<OptionProblem>;

constexpr int64_t most_indent = 16;

void check_options(const Options& options, Problems& problems) {
  const std::string each = options.text("each").value_or("");
  if (each.contains("//") || each.find_first_of("*[]@") != std::string::npos || each.starts_with('.')) {
    problems.push_back({"`each:` is a plain path of element names, not XPath",
                        R"(name every element from the root to the row, as in "orders/order")", "each"});
  }
  for (const auto& [prefix, uri] : options.pairs("namespaces")) {
    Buffer escaped;
    if (!is_local_name(prefix) || prefix == "xml")
      problems.push_back({fmt::format("`{}` cannot be a prefix", prefix), "", "namespaces"});
    if (uri.empty() || uri == xml_namespace || append_escaped(escaped, uri, Within::Attribute) < uri.size())
      problems.push_back({fmt::format("{} cannot be a namespace", quote_value(uri)), "", "namespaces"});
  }
  if (const auto indent = options.number("indent"); indent && (indent < 0 || indent > most_indent))
    problems.push_back({fmt::format("`indent:` is from 0 to {} spaces", most_indent), "", "indent"});
  if (const auto zone = options.text("zone")) {
    Options spelling;
    spelling.set("zone", *zone);
    for (OptionProblem& problem : spelling_problems(Type(Kind::Timestamp).with_options(spelling), true))
      problems.push_back(std::move(problem));
    if (!options.has("xsd"))
      problems.push_back({"`zone:` is for the times of `xsd:`", "give it to a field's type instead", "zone"});
  }
}

void check_above(const Options& options, std::string_view name, size_t levels, const std::string& field,
                 Problems& problems) {
  const std::vector<NameTest> path = row_path(options);
  if (levels >= path.size()) {
    problems.push_back({"this goes above the root element", "each `../` goes one step up in `each:`", "", field});
  } else if (name == text_field) {
    problems.push_back({"the text of an element above the row is not available", "", "", field});
  } else if (!name.starts_with('@') && NameTest(name, options).qualified() == path[path.size() - levels].qualified()) {
    problems.push_back({fmt::format("<{}> is on the way to the row", name),
                        "name a value within it, with one `../` fewer", "", field});
  }
}

void check_fields(const Options& options, const Type& type, const std::string& path, Problems& problems) {
  if (type.is(Kind::List)) return check_fields(options, type.item(), path, problems);
  if (!type.is(Kind::Record) || type.is_lazy()) return;
  for (const Field& field : type.fields()) {
    std::string_view name = field.name;
    const size_t levels = take_levels_above(name);
    const std::string field_path = path + field.name;
    if (levels > 0 && path.empty()) check_above(options, name, levels, field_path, problems);
    if (levels > 0 && !path.empty())
      problems.push_back({"only a field of the row itself can go above it", "", "", field_path});
    if (field.type.is_nested() && (name == text_field || name.starts_with('@'))) {
      problems.push_back({fmt::format("`{}` holds one value, not a list or a record", name), "", "", field_path});
    }
    check_fields(options, field.type, field_path + ".", problems);
  }
}

Problems validate(const Spec& spec, Direction direction) {
  Problems problems;
  check_options(spec.options, problems);
  check_fields(spec.options, spec.row, "", problems);
  if (!problems.empty() || spec.row.is(Kind::Invalid)) return problems;
  try {
    if (direction == Direction::Write) return plan_document(spec).problems;
    return spec.options.has("xsd") ? shape_problems(spec) : problems;
  } catch (const Failure& failure) {
    const std::string place = failure.line ? fmt::format("{}:{}", failure.file, failure.line) : failure.file;
    return {{place.empty() ? failure.message : fmt::format("{}: {}", place, failure.message), failure.hint, "xsd"}};
  }
}

Type row_type(const Spec& spec, Direction direction, const OpenInput&) {
  const bool needs_schema = direction == Direction::Read && spec.row.is(Kind::Invalid) && spec.options.has("xsd");
  return needs_schema ? schema_row_type(spec) : spec.row;
}

}  // namespace
}  // namespace tenon::formats::xml

namespace tenon::formats {

const Format& xml_format() {
  using enum OptionKind;
  static const Format format{
      .name = "xml",
      .description = "An XML document, with an element for each row.",
      .extensions = {".xml"},
      .options = {{"each", Text, R"(The path from the root element to the row's, such as "orders/order".)"},
                  {"xsd", Text,
                   "An XML schema. It gives a source its shape, and a target its order, namespaces and checks."},
                  {"namespaces", Pairs, "The namespace of each prefix. `xmlns` names a target's default namespace."},
                  {.name = "indent",
                   .kind = Int,
                   .description = "Writes each element on a line, indented by this many spaces.",
                   .for_sources = false},
                  {.name = "zone",
                   .kind = Text,
                   .description = "The IANA zone of the schema's `dateTime` values that have no offset.",
                   .for_targets = false}},
      .row_type = xml::row_type,
      .validate = xml::validate,
      .open_reader = xml::open_reader,
      .open_writer = xml::open_writer,
      .infer = xml::infer,
  };
  return format;
}

}  // namespace tenon::formats
