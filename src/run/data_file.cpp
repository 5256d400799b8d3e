#include "run/data_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/usage_error.h"
#include "io/input_file.h"
#include "io/packing.h"
#include "values/json_text.h"
#include "values/utf8.h"

namespace tenon::run {
namespace {

struct SettingSpeller {
  std::string operator()(bool flag) const { return flag ? "true" : "false"; }
  std::string operator()(int64_t number) const { return std::to_string(number); }
  std::string operator()(const std::string& text) const { return quote_json(text); }
  std::string operator()(const TextList& texts) const {
    TextList quoted;
    std::ranges::transform(texts, std::back_inserter(quoted), quote_json);
    return fmt::format("[{}]", fmt::join(quoted, ", "));
  }
  std::string operator()(const TextPairs& pairs) const {
    TextList members;
    for (const auto& [name, text] : pairs) members.push_back(spell_field_name(name) + ": " + quote_json(text));
    return fmt::format("{{ {} }}", fmt::join(members, ", "));
  }
};

/// With a comma before each.
std::string spell_options(const Options& options) {
  std::string text;
  for (const auto& [name, setting] : options.all())
    text += fmt::format(", {}: {}", name, std::visit(SettingSpeller(), setting));
  return text;
}

std::string spell_type(const Type& type, size_t indent);

std::string spell_fields(const Type& record, size_t indent) {
  constexpr size_t longest_inline = 60;
  TextList fields;
  for (const Field& field : record.fields())
    fields.push_back(spell_field_name(field.name) + ": " + spell_type(field.type, indent + 2));
  if (fields.empty()) return "{}";
  const std::string line = fmt::format("{{ {} }}", fmt::join(fields, ", "));
  if (indent > 0 && line.size() <= longest_inline) return line;
  const std::string margin = "\n" + std::string(indent, ' ');
  return fmt::format("{{{}  {}{}}}", margin, fmt::join(fields, margin + "  "), margin);
}

std::string spell_type(const Type& type, size_t indent) {
  if (type.is_keyed()) return "{ *: " + spell_type(type.item().fields()[1].type, indent) + " }";
  if (type.is(Kind::List)) return "[" + spell_type(type.item(), indent) + "]";
  if (type.is(Kind::Record)) return spell_fields(type, indent);
  const std::string name = type.to_string();
  const std::string options = spell_options(type.options());
  if (options.empty()) return name;
  return name.ends_with(')') ? name.substr(0, name.size() - 1) + options + ")" : name + "(" + options.substr(2) + ")";
}

}  // namespace

const formats::Format* format_by_extension(const std::string& path) {
  const std::string extension = std::filesystem::path(io::without_packing_extension(path)).extension();
  const auto is_extension = [&](std::string_view known) { return equals_ignoring_ascii_case(known, extension); };
  for (const formats::Format* format : formats::all_formats())
    if (format->infer && std::ranges::any_of(format->extensions, is_extension)) return format;
  return nullptr;
}

const formats::Format& choose_format(const std::string& path, const std::optional<std::string>& name,
                                     std::string_view option) {
  std::vector<std::string_view> names;
  for (const formats::Format* format : formats::all_formats()) {
    if (!format->infer) continue;
    if (name ? format->name == *name : format == format_by_extension(path)) return *format;
    names.push_back(format->name);
  }
  Failure failure = usage_error(name ? fmt::format("{} is not a format that works without a script", quote_value(*name))
                                     : fmt::format("the name {} does not tell its format", quote_value(path)));
  failure.hint = fmt::format("give {} with one of {}", option, fmt::join(names, ", "));
  throw failure;
}

void infer_shape(DataFile& file, Session& session) {
  if (io::expand_path(file.path).size() > 1) {
    throw usage_error(fmt::format("{} matches several files, but a shape is found for one", quote_value(file.path)));
  }
  const auto open = [&] { return session.environment.open(file.path); };
  formats::Inferred inferred =
      file.format->infer({file.path == "-" ? "standard input" : file.path, file.options}, open);
  for (const auto& [name, setting] : inferred.options.all()) file.options.set(name, setting);
  file.row = std::move(inferred.row);
}

std::string spell_endpoint(const DataFile& file) {
  return fmt::format("{}({}{})", file.format->name, quote_json(file.path), spell_options(file.options));
}

std::string declare_source(const DataFile& file) {
  const std::string_view joint = file.row.is(Kind::Record) ? " " : ": ";
  const bool has_shape = !file.row.is(Kind::Invalid);
  return fmt::format("source data = {}{}{}\n", spell_endpoint(file), has_shape ? joint : "",
                     has_shape ? spell_type(file.row, 0) : "");
}

}  // namespace tenon::run
