#include "check/schemas.h"

#include <fmt/format.h>
#include <algorithm>

#include "check/type_parts.h"

namespace tenon::check {
namespace {

constexpr int most_whole_fields = 20'000;
constexpr int deepest_whole_record = 64;

bool has_lazy(const Type& type) { return has_part(type, &Type::is_lazy); }

}  // namespace

Type Schemas::admit(const Type& row) {
  if (!has_lazy(row)) return row;
  return cutting_ ? cut(row, false) : stand_in(row);
}

bool Schemas::start_cutting() {
  cutting_ = true;
  return !uses_.empty();
}

Type Schemas::stand_in(const Type& type) {
  if (!type.is_lazy()) return with_parts(type, [&](const Type& part) { return stand_in(part); });
  std::string& marker = markers_[&type.fields()];
  if (marker.empty()) {
    marker = fmt::format("<{} {}>", type.to_string(), uses_.size());
    uses_[marker] = {type, std::vector<int>(type.fields().size())};
  }
  return Type::record({{marker, Kind::Bool}});
}

bool Schemas::is_stand_in(const Type& type) const {
  return type.is(Kind::Record) && !type.is_lazy() && type.fields().size() == 1 && uses_.contains(type.fields()[0].name);
}

Schemas::Use* Schemas::find_use(const Type& type) {
  return is_stand_in(type) ? &uses_.at(type.fields()[0].name) : nullptr;
}

bool Schemas::has_stand_in(const Type& type) const {
  return !cutting_ && !uses_.empty() && has_part(type, [&](const Type& part) { return is_stand_in(part); });
}

Type Schemas::reveal(const Type& type) const {
  if (!has_stand_in(type)) return type;
  if (is_stand_in(type)) return uses_.at(type.fields()[0].name).lazy;
  return with_parts(type, [&](const Type& part) { return reveal(part); });
}

Type Schemas::use_field(const Type& record, size_t field) {
  Use* use = find_use(record);
  if (!use) return record.fields()[field].type;
  ++use->reads[field];
  return plain_type(stand_in(use->lazy.fields()[field].type));
}

void Schemas::use_like(const Type& type, const Type& pattern) {
  const Type& record = innermost(type);
  const Type& wanted = innermost(pattern);
  if (!has_stand_in(record) || !wanted.is(Kind::Record)) return;
  const Type revealed = reveal(record);
  for (const Field& field : wanted.fields()) {
    if (const auto index = revealed.find_field(field.name)) use_like(use_field(record, *index), field.type);
  }
}

std::string Schemas::use_whole(const Type& type) {
  std::string too_large;
  if (!has_stand_in(type)) return too_large;
  has_part(type, [&](const Type& part) {
    Use* use = find_use(part);
    if (!use || use->whole) return false;
    int budget = most_whole_fields;
    use->whole = is_within(use->lazy, deepest_whole_record, budget, true);
    if (!use->whole) too_large = use->lazy.to_string();
    return !use->whole;
  });
  return too_large;
}

Type Schemas::cut(const Type& type, bool whole) {
  const auto marker = type.is_lazy() ? markers_.find(&type.fields()) : markers_.end();
  Use* use = marker == markers_.end() ? nullptr : &uses_.at(marker->second);
  whole |= use && use->whole;
  if (whole || !type.is_lazy()) return with_parts(type, [&](const Type& part) { return cut(part, whole); });
  std::vector<Field> fields;
  for (size_t i = 0; use && i < use->reads.size(); ++i) {
    if (use->reads[i] == 0) continue;
    --use->reads[i];
    fields.push_back({type.fields()[i].name, cut(type.fields()[i].type, false)});
    ++use->reads[i];
  }
  return spelled_like(type, Type::record(std::move(fields)));
}

Type cut_to(const Type& target, const Type& given) {
  if (!has_lazy(target)) return target;
  if (target.is(Kind::List)) return with_item(target, cut_to(target.item(), innermost(given)));
  const Type& record = innermost(given);
  std::vector<Field> fields;
  for (const Field& field : target.fields()) {
    const auto index = record.is(Kind::Record) ? record.find_field(field.name) : std::nullopt;
    if (index || !target.is_lazy()) {
      fields.push_back({field.name, cut_to(field.type, index ? record.fields()[*index].type : Kind::Null)});
    }
  }
  return spelled_like(target, Type::record(std::move(fields)));
}

}  // namespace tenon::check
