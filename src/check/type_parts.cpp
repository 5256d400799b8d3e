#include "check/type_parts.h"

#include <algorithm>

namespace tenon::check {

bool has_part(const Type& type, const std::function<bool(const Type&)>& test) {
  if (test(type)) return true;
  if (type.is(Kind::List)) return has_part(type.item(), test);
  return type.is(Kind::Record) && !type.is_lazy() &&
         std::ranges::any_of(type.fields(), [&](const Field& field) { return has_part(field.type, test); });
}

bool is_sound(const Type& type) {
  return !has_part(type, [](const Type& part) { return part.is(Kind::Invalid); });
}

bool is_within(const Type& type, int depth, int& budget, bool expand_lazy) {
  if (!type.is_nested() || (type.is_lazy() && !expand_lazy)) return true;
  if (depth == 0) return false;
  if (type.is(Kind::List)) return is_within(type.item(), depth - 1, budget, expand_lazy);
  return std::ranges::all_of(type.fields(), [&](const Field& field) {
    return --budget >= 0 && is_within(field.type, depth - 1, budget, expand_lazy);
  });
}

const Type& innermost(const Type& type) { return type.is(Kind::List) ? innermost(type.item()) : type; }

std::vector<std::string> field_names(const Type& record) {
  std::vector<std::string> names;
  for (const Field& field : record.fields()) names.push_back(field.name);
  return names;
}

Type spelled_like(const Type& original, const Type& rebuilt) {
  return rebuilt.with_required(original.required()).with_options(original.options());
}

Type with_item(const Type& list, Type item) {
  const bool keyed = list.is_keyed() && item.is(Kind::Record) && item.fields().size() == 2;
  return spelled_like(list, keyed ? Type::keyed(item.fields()[1].type) : Type::list(std::move(item)));
}

Type with_parts(const Type& type, const std::function<Type(const Type&)>& change) {
  if (type.is(Kind::List)) return with_item(type, change(type.item()));
  if (!type.is(Kind::Record)) return type;
  std::vector<Field> fields;
  for (const Field& field : type.fields()) fields.push_back({field.name, change(field.type)});
  return spelled_like(type, Type::record(std::move(fields)));
}

Type plain_type(const Type& type) { return with_parts(type, plain_type).with_required(false).with_options({}); }

std::string describe(const Type& type) {
  constexpr size_t longest = 80;
  const std::string text = type.to_string();
  const size_t cut = text.size() > longest ? text.rfind(", ", longest) : std::string::npos;
  return cut == std::string::npos ? text : text.substr(0, cut) + (type.is(Kind::List) ? ", … }]" : ", … }");
}

}  // namespace tenon::check
