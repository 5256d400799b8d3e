#include "ide/adaptor/records.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/suggest.h"
#include "syntax/token.h"
#include "values/value_reader.h"

namespace tenon::ide::adaptor {
namespace {

Type type_of(const Element& field) {
  static const std::map<std::string, Type> types = {{"BYTE", Kind::Int},
                                                    {"SHORT", Kind::Int},
                                                    {"INT", Kind::Int},
                                                    {"LONG", Kind::Int},
                                                    {"BIG_DECIMAL", Type::decimal(38, 10)},
                                                    {"FLOAT", Kind::Float},
                                                    {"DOUBLE", Kind::Float},
                                                    {"STRING", Kind::Text},
                                                    {"DATE", Kind::Date},
                                                    {"TIME", Kind::Time},
                                                    {"TIMESTAMP", Kind::DateTime}};
  if (const auto found = types.find(field.get("type")); found != types.end()) return found->second;
  std::vector<std::string> names;
  for (const auto& [name, type] : types) names.push_back(name);
  field.refuse(fmt::format("there is no type {}", quote_value(field.get("type"))),
               fmt::format("the types are {}", fmt::join(names, ", ")));
}

std::string call_of(const Type& type, std::string_view argument) {
  if (type.is(Kind::Decimal)) return fmt::format("decimal({}, 38, 10)", argument);
  return fmt::format("{}({})", type.to_string(), argument);
}

std::string literal_of(const Element& test, const Field& field) {
  const std::string value = test.get("value");
  if (field.type.is(Kind::Text)) return syntax::spell_string(value);
  if (!ValueReader(field.type, {}, {}, {.strict_numbers = true, .blank_is_null = false}).accepts(value)) {
    test.refuse(fmt::format("{} is no value for `{}`, whose type is {}", quote_value(value), field.name,
                            field.type.to_string()));
  }
  const bool is_plain = value.size() < 19 && value.find_first_not_of("-.0123456789") == std::string::npos &&
                        !value.ends_with('.') && !value.starts_with('.') && !value.starts_with("-.");
  return field.type.is_number() && is_plain ? value : call_of(field.type, syntax::spell_string(value));
}

}  // namespace

std::string checked_name(const Element& element, std::string_view attribute) {
  std::string name = element.get(attribute);
  if (name.empty() || name.find_first_of("`{}\r\n") != std::string::npos) {
    element.refuse(fmt::format("{} cannot be the name of `{}`", quote_value(name), element.name));
  }
  return name;
}

Record::Record(const Element& declaration)
    : name(checked_name(declaration, "name")), group(declaration.get("querygroup")) {
  for (const Element& field : declaration.children) {
    if (std::ranges::count(fields, field.get("name"), &Field::name) > 0) {
      field.refuse(fmt::format("`{}` already has `{}`", name, field.get("name")));
    }
    fields.push_back({checked_name(field, "name"), type_of(field)});
  }
}

const Field& Record::field(const Element& user, std::string_view attribute) const {
  const std::string wanted = user.get(attribute);
  if (const auto found = std::ranges::find(fields, wanted, &Field::name); found != fields.end()) return *found;
  std::vector<std::string> names;
  for (const Field& each : fields) names.push_back(each.name);
  user.refuse(fmt::format("`{}` has no `{}`", name, wanted), fmt::format("it has `{}`", fmt::join(names, "`, `")));
}

std::string Record::shape() const {
  std::string text = "{\n";
  for (const Field& each : fields) text += fmt::format("{}: {}\n", syntax::spell_key(each.name), each.type.to_string());
  return text + "}";
}

std::vector<Record> records_of(const std::vector<const Element*>& declarations) {
  std::vector<Record> records;
  for (const Element* declaration : declarations) {
    if (std::ranges::count(records, declaration->get("name"), &Record::name) > 0) {
      declaration->refuse(fmt::format("there is already a {} `{}` here", declaration->name, declaration->get("name")));
    }
    records.emplace_back(*declaration);
  }
  return records;
}

const Record& find_record(const std::vector<Record>& records, const Element& user, std::string_view attribute,
                          std::string_view which) {
  const std::string wanted = user.get(attribute);
  if (const auto found = std::ranges::find(records, wanted, &Record::name); found != records.end()) return *found;
  std::vector<std::string> names;
  for (const Record& record : records) names.push_back(record.name);
  user.refuse(fmt::format("`{}` is not among those that {}", wanted, which),
              fmt::format("they are `{}`", fmt::join(names, "`, `")));
}

std::string member(std::string_view value, std::string_view field) {
  return fmt::format("{}.{}", value, syntax::spell_key(field));
}

std::string converted(const std::string& value, const Type& from, const Type& to, const Element& at) {
  if (from == to) return value;
  const bool has_date = from.is(Kind::DateTime) || from.is(Kind::Date);
  const bool converts =
      from.is(Kind::Null) || from.is(Kind::Text) || to.is(Kind::Text) || (from.is_number() && to.is_number()) ||
      (has_date && (to.is(Kind::Date) || to.is(Kind::DateTime))) || (from.is(Kind::DateTime) && to.is(Kind::Time));
  if (!converts) at.refuse(fmt::format("{} cannot become {}", from.to_string(), to.to_string()));
  return call_of(to, value);
}

std::string condition_of(const Element& test, const Record& record, std::string_view value) {
  static const std::map<std::string, std::string_view> operators = {{"eq", "=="}, {"ne", "!="}, {"lt", "<"},
                                                                    {"le", "<="}, {"gt", ">"},  {"ge", ">="}};
  std::vector<std::string> terms;
  for (const Element& each : test.children) {
    const Field& field = record.field(each, "source");
    terms.push_back(fmt::format("{} {} {}", member(value, field.name), operators.at(each.get("condition")),
                                literal_of(each, field)));
  }
  return fmt::to_string(fmt::join(terms, test.get("condition") == "OR" ? " or " : " and "));
}

}  // namespace tenon::ide::adaptor
