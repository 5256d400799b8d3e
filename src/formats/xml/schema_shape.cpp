#include "formats/xml/schema_shape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/codes.h"
#include "base/suggest.h"

namespace tenon::formats::xml {
namespace {

const Schema& schema_of(const Spec& spec) { return Schema::load(*spec.options.text("xsd")); }

Type type_of(const Schema& schema, const Content& content, const std::string& zone);

/// A name has a prefix only where its neighbours need one to be told apart.
std::string field_name(const Schema& schema, const Member& member, const std::vector<Member>& neighbours) {
  std::string name = member.is_attribute ? "@" : "";
  const auto prefix = schema.files().prefixes.find(member.name.uri);
  const Member* plain = find_member(neighbours, {member.name.local, {}}, schema.files());
  if (plain != &member) name += (prefix == schema.files().prefixes.end() ? "xml" : prefix->second) + ":";
  return name + member.name.local;
}

Type value_type(const Content& content, const std::string& zone) {
  if (content.value.is(Kind::Invalid)) return Kind::Text;
  Options options;
  if (content.value.is(Kind::Timestamp) && !zone.empty()) options.set("zone", zone);
  return content.value.with_options(std::move(options));
}

std::vector<Field> fields_of(const Schema& schema, const Content& content, const std::string& zone) {
  std::vector<Field> fields;
  for (const std::vector<Member>* members : {&content.attributes, &content.elements}) {
    for (const Member& member : *members) {
      const Type type = type_of(schema, schema.content_of(member), zone);
      fields.push_back({field_name(schema, member, *members), member.repeats ? Type::list(type) : type});
    }
  }
  if (!content.value.is(Kind::Invalid) || fields.empty())
    fields.push_back({std::string(text_field), value_type(content, zone)});
  return fields;
}

/// A lazy record equals only itself, so each type of the schema has one.
Type record_of(const Schema& schema, const Content& content, const std::string& zone) {
  static std::mutex mutex;
  static auto& records = *new std::map<std::pair<const Content*, std::string>, Type>;
  const std::lock_guard lock(mutex);
  Type& record = records[{&content, zone}];
  if (record.is(Kind::Invalid))
    record = Type::lazy_record(content.name, [&schema, &content, zone] { return fields_of(schema, content, zone); });
  return record;
}

Type type_of(const Schema& schema, const Content& content, const std::string& zone) {
  if (content.attributes.empty() && content.elements.empty()) return value_type(content, zone);
  if (content.elements.empty()) return Type::record(fields_of(schema, content, zone));
  return record_of(schema, content, zone);
}

/// Meets every mistake in the types below now, so that expanding a lazy record cannot fail. It sees each type once.
void resolve_all(const Schema& schema, const Content& row) {
  std::set<const Content*> seen = {&row};
  for (std::vector<const Content*> waiting = {&row}; !waiting.empty();) {
    const Content& content = *waiting.back();
    waiting.pop_back();
    for (const std::vector<Member>* members : {&content.attributes, &content.elements}) {
      for (const Member& member : *members) {
        const Content* inner = &schema.content_of(member);
        if (seen.insert(inner).second) waiting.push_back(inner);
      }
    }
  }
}

/// The contents of the document and of each element down to the row, as far as the schema has them.
std::vector<const Content*> follow_path(const Spec& spec, std::vector<OptionProblem>& problems) {
  const Schema& schema = schema_of(spec);
  std::vector<NameTest> path = row_path(spec.options);
  if (path.empty()) path.emplace_back(only_root_name(spec), Options());
  std::vector<const Content*> contents = {&schema.document()};
  for (const NameTest& step : path) {
    const Member* member = find_member(contents.back()->elements, step, schema.files());
    if (!member) {
      problems.push_back(not_in_schema(*contents.back(), step, false, ""));
      break;
    }
    contents.push_back(&schema.content_of(*member));
  }
  return contents;
}

/// `holders` ends with the content of the record's element, after those that `../` may reach.
void check_fields(const Spec& spec, const Schema& schema, const Type& record, std::span<const Content* const> holders,
                  const std::string& path, std::vector<OptionProblem>& problems) {
  if (!record.is(Kind::Record) || record.is_lazy()) return;
  for (const Field& field : record.fields()) {
    std::string_view name = field.name;
    const size_t above = take_levels_above(name);
    if (above >= holders.size() || name == text_field) continue;
    const Content& holder = *holders.rbegin()[static_cast<ptrdiff_t>(above)];
    const bool is_attribute = name.starts_with('@');
    const NameTest test(name.substr(is_attribute), spec.options);
    if (const Member* member = find_member(is_attribute ? holder.attributes : holder.elements, test, schema.files())) {
      const Content* content = &schema.content_of(*member);
      const bool repeats = field.type.is(Kind::List) && !field.type.is_keyed();
      check_fields(spec, schema, repeats ? field.type.item() : field.type, {&content, 1}, path + field.name + ".",
                   problems);
    } else if (!(is_attribute ? holder.takes_any_attribute : holder.takes_any_element) &&
               test.uri != instance_namespace) {
      problems.push_back(not_in_schema(holder, test, is_attribute, path + field.name));
    }
  }
}

}  // namespace

Type schema_row_type(const Spec& spec) {
  std::vector<OptionProblem> problems;
  const Content& row = *follow_path(spec, problems).back();
  if (problems.empty()) {
    resolve_all(schema_of(spec), row);
    return record_of(schema_of(spec), row, spec.options.text("zone").value_or(""));
  }
  Failure failure(codes::not_in_file, problems.front().message, *spec.options.text("xsd"));
  failure.hint = problems.front().hint;
  throw failure;
}

std::vector<OptionProblem> shape_problems(const Spec& spec) {
  std::vector<OptionProblem> problems;
  const std::vector<const Content*> contents = follow_path(spec, problems);
  if (problems.empty()) check_fields(spec, schema_of(spec), spec.row, std::span(contents).subspan(1), "", problems);
  return problems;
}

std::string only_root_name(const Spec& spec) {
  const Schema& schema = schema_of(spec);
  std::vector<std::string> names;
  for (const Member& root : schema.document().elements) {
    if (root.declaration->file == &schema.files().files.front()) names.push_back(root.name.local);
  }
  if (names.size() == 1) return names.front();
  Failure failure(codes::not_in_file, fmt::format("the schema has {} root elements", names.size()),
                  *spec.options.text("xsd"));
  failure.hint = "name one with `each:`";
  throw failure;
}

OptionProblem not_in_schema(const Content& holder, const NameTest& name, bool is_attribute, const std::string& field) {
  constexpr size_t most_listed = 12;
  std::vector<std::string> names;
  for (const Member& member : holder.elements) names.push_back(member.name.local);
  for (const Member& member : holder.attributes) names.push_back("@" + member.name.local);
  const std::string wanted = (is_attribute ? "@" : "") + name.qualified();
  std::string hint = did_you_mean(wanted, names);
  if (hint.empty() && !names.empty()) {
    hint = fmt::format("it has `{}`{}", fmt::join(std::span(names).first(std::min(names.size(), most_listed)), "`, `"),
                       names.size() > most_listed ? " and more" : "");
  }
  return {holder.name.empty() ? fmt::format("the schema has no root element `{}`", wanted)
                              : fmt::format("the schema has no `{}` in {}", wanted, holder.name),
          hint, field.empty() ? "each" : "", field};
}

}  // namespace tenon::formats::xml
