#include "run/conversion.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/field_above.h"

namespace tenon::run {
namespace {

/// The members of one record expression. A name that is taken gets `_2`, `_3` and so on.
class Members {
 public:
  void add(const std::string& name, const std::string& value) {
    std::string free = name;
    for (int count = 2; !names_.insert(free).second; ++count) free = fmt::format("{}_{}", name, count);
    members_.push_back(spell_field_name(free) + ": " + value);
  }
  std::string inline_record() const { return fmt::format("{{ {} }}", fmt::join(members_, ", ")); }
  std::string row() const { return fmt::format("{{\n    {}\n  }}", fmt::join(members_, "\n    ")); }

 private:
  std::set<std::string> names_;
  TextList members_;
};

std::string field_of(const std::string& record, const Field& field) {
  return record + "." + spell_field_name(field.name);
}

/// A value from above the row loses its `../`, unless that would take the name of another field.
std::string plain_name(const Type& record, const Field& field) {
  const std::string_view name = formats::FieldAbove(field.name).name;
  return record.find_field(name) ? field.name : std::string(name);
}

void add_columns(const Type& record, const std::string& value, const std::string& prefix, Members& columns) {
  for (const Field& field : record.fields()) {
    const std::string path = field_of(value, field);
    if (field.type.is(Kind::Record))
      add_columns(field.type, path, prefix + plain_name(record, field) + ".", columns);
    else
      columns.add(prefix + plain_name(record, field), field.type.is(Kind::List) ? "to_json(" + path + ")" : path);
  }
}

/// The XML writer escapes names itself, but it would take these characters for a prefix, a path, an attribute or text.
std::string xml_name(std::string_view name, const Type& type) {
  std::string escaped;
  for (const char byte : name) {
    const bool is_mark = byte == ':' || byte == '/' || (type.is_nested() && (byte == '@' || byte == '#'));
    escaped += is_mark ? fmt::format("_x{:04X}_", int{byte}) : std::string(1, byte);
  }
  return escaped;
}

/// Gives `value` itself where XML can hold it as it is.
std::string as_xml(const Type& type, const std::string& value, int depth);

bool add_elements(const Type& record, const std::string& value, int depth, Members& elements) {
  bool differs = false;
  for (const Field& field : record.fields()) {
    const std::string name = xml_name(plain_name(record, field), field.type);
    const std::string content = as_xml(field.type, field_of(value, field), depth);
    differs |= name != field.name || content != field_of(value, field);
    elements.add(name, content);
  }
  return differs;
}

std::string as_xml(const Type& type, const std::string& value, int depth) {
  if (Members elements; type.is(Kind::Record) && add_elements(type, value, depth, elements)) {
    return fmt::format("(if {} is null then null else {})", value, elements.inline_record());
  }
  if (!type.is(Kind::List)) return value;
  const std::string item = fmt::format("item{}", depth);
  const std::string content = as_xml(type.item(), item, depth + 1);
  return content == item ? value : fmt::format("(from {} in {} map {})", item, value, content);
}

/// What follows `map`, or nothing if the rows can go as they are.
std::string reshape(const Type& row, std::string_view format) {
  const bool is_table = format == "csv" || format == "xlsx";
  const bool is_xml = format == "xml";
  Members members;
  if (!row.is(Kind::Record)) {
    if (!is_table && !is_xml) return "";
    members.add("value", is_xml ? as_xml(row, "row", 1) : row.is(Kind::List) ? "to_json(row)" : "row");
    return members.row();
  }
  if (is_xml) return add_elements(row, "row", 1, members) ? members.row() : "";
  const auto changes = [&](const Field& field) {
    return (is_table && field.type.is_nested()) || plain_name(row, field) != field.name;
  };
  if (std::ranges::none_of(row.fields(), changes)) return "";
  if (is_table) {
    add_columns(row, "row", "", members);
  } else {
    for (const Field& field : row.fields()) members.add(plain_name(row, field), field_of("row", field));
  }
  return members.row();
}

}  // namespace

std::string write_conversion(const DataFile& source, DataFile target) {
  const std::string_view format = target.format->name;
  const std::optional<std::string> each = source.options.text("each");
  if (source.format == target.format && each && format != "jsonl") target.options.set("each", *each);
  if (format == "xml" && !target.options.has("each")) target.options.set("each", std::string("rows/row"));
  const bool same_format = source.format == target.format;
  if (same_format && source.options.has("namespaces"))
    target.options.set("namespaces", source.options.pairs("namespaces"));
  const std::string map = same_format ? "" : reshape(source.row, format);
  return fmt::format("{}\nflow convert {{\n  from row in data\n{}  into {}\n}}\n", declare_source(source),
                     map.empty() ? "" : "  map " + map + "\n", spell_endpoint(target));
}

}  // namespace tenon::run
