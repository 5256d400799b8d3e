#include "formats/ldif/ldif.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/codes.h"
#include "formats/ldif/reader.h"
#include "formats/ldif/record.h"
#include "formats/ldif/writer.h"

namespace tenon::formats {
namespace {

using namespace ldif;

Type modifications_type(Kind values) {
  return Type::list(Type::record({{std::string(operation_field), Kind::Text},
                                  {std::string(attribute_field), Kind::Text},
                                  {std::string(values_field), Type::list(values)}}));
}

bool holds_values(const Type& type) { return !(type.is(Kind::List) ? type.item() : type).is_nested(); }

bool holds_modifications(const Type& type, Direction direction) {
  if (!type.is(Kind::List) || !type.item().is(Kind::Record)) return false;
  const auto fits = [](const Field& field) {
    if (field.name == values_field) return field.type.is(Kind::List) && holds_values(field.type);
    return (field.name == operation_field || field.name == attribute_field) && field.type.is(Kind::Text);
  };
  return std::ranges::all_of(type.item().fields(), fits) &&
         (direction == Direction::Read || type.item().fields().size() == 3);
}

std::string problem_with(const Field& field, Direction direction) {
  const std::string name = lower_case(field.name);
  if (field.name == modifications_field && !holds_values(field.type)) {
    return holds_modifications(field.type, direction)
               ? ""
               : "`modifications` must be " + modifications_type(Kind::Text).to_string();
  }
  if (!is_attribute_name(name)) return fmt::format("`{}` cannot be the name of an attribute", field.name);
  if ((name == "dn" || name == "changetype") && !field.type.is(Kind::Text)) return "`" + field.name + "` must be text";
  return holds_values(field.type) ? "" : fmt::format("`{}` must be one value or a list of values", field.name);
}

std::vector<OptionProblem> validate(const Spec& spec, Direction direction) {
  if (spec.row.is(Kind::Invalid)) return {};
  if (!spec.row.is(Kind::Record)) return {{"an entry is a record with `dn` and attributes"}};
  std::vector<OptionProblem> problems;
  std::set<std::string> names;
  for (const Field& field : spec.row.fields()) {
    std::string problem = problem_with(field, direction);
    if (!names.insert(lower_case(field.name)).second) problem = "two fields name the attribute `" + field.name + "`";
    if (!problem.empty()) problems.push_back({.message = std::move(problem), .field = field.name});
  }
  if (direction == Direction::Write && !names.contains("dn")) problems.push_back({"an entry needs a field `dn`"});
  return problems;
}

/// An attribute is a list if any entry has it twice, and bytes if any value is not UTF-8.
Inferred infer(const Spec& spec, const OpenInput& open) {
  struct Seen {
    std::string name;
    uint64_t last_record = 0;
    bool repeats = false;
    bool is_text = true;
  };
  std::vector<Seen> attributes = {{"dn"}};
  std::unordered_map<std::string, size_t> places = {{"dn", 0}};
  std::optional<bool> modifies_only_text;
  uint64_t records = 0;
  BlockCutter cutter(ReadSpec{spec}, decoded_input(spec, open()));
  Arena arena;
  for (TextBlock block; cutter.fetch(block, cut_at_empty_line); arena.reset()) {
    for (RecordParser parser(spec.file, block, arena); const Record* record = parser.next();) {
      if (!record->problem.empty()) {
        throw Failure(codes::malformed_record, record->problem, spec.file,
                      block.line_at(static_cast<size_t>(record->text.begin() - block.text().begin())));
      }
      ++records;
      for (const Line& line : record->lines) {
        const auto [place, is_new] = places.try_emplace(lower_case(line.name), attributes.size());
        Seen& seen = is_new ? attributes.emplace_back(std::string(line.name)) : attributes[place->second];
        seen.repeats |= std::exchange(seen.last_record, records) == records;
        seen.is_text &= line.is_text || place->second == 0;
      }
      if (record->change != Change::Modify) continue;
      modifies_only_text = modifies_only_text.value_or(true) && std::ranges::all_of(record->values, &Line::is_text);
    }
  }
  std::vector<Field> fields;
  for (const Seen& seen : attributes) {
    const Type value = seen.is_text ? Kind::Text : Kind::Bytes;
    fields.push_back({seen.name, seen.repeats ? Type::list(value) : value});
  }
  if (modifies_only_text) {
    fields.push_back(
        {std::string(modifications_field), modifications_type(*modifies_only_text ? Kind::Text : Kind::Bytes)});
  }
  return {spec.options, Type::record(std::move(fields))};
}

}  // namespace

const Format& ldif_format() {
  static const Format format{.name = "ldif",
                             .description = "Directory entries and change records (RFC 2849).",
                             .extensions = {".ldif", ".ldf"},
                             .validate = validate,
                             .open_reader = ldif::open_reader,
                             .open_writer = ldif::open_writer,
                             .infer = infer};
  return format;
}

}  // namespace tenon::formats
