#include "check/records.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "base/suggest.h"
#include "check/arguments.h"
#include "check/calls.h"
#include "check/constants.h"
#include "check/expressions.h"
#include "check/type_parts.h"
#include "plan/build.h"

namespace tenon::check {
namespace {

using Members = std::vector<std::pair<std::string, Expr>>;

Type inside_lists_of(const Type& owner, Type field) {
  return owner.is(Kind::List) ? Type::list(inside_lists_of(owner.item(), std::move(field))) : field;
}

Expr unknown_field(const Frame& frame, Location at, std::string_view owner, const Type& record, std::string_view name) {
  constexpr size_t most_listed = 12;
  const std::vector<std::string> names = field_names(record);
  std::string hint = did_you_mean(name, names);
  if (hint.empty() && !names.empty()) {
    hint = fmt::format("it has `{}`{}", fmt::join(std::span(names).first(std::min(names.size(), most_listed)), "`, `"),
                       names.size() > most_listed ? " and more" : "");
  }
  return frame.error(codes::unknown_field, at, fmt::format("`{}` has no field `{}`", owner, name), hint);
}

bool is_record(const Frame& frame, const Expr& value, std::string_view taker) {
  if (value.type.is(Kind::Record)) return true;
  if (is_sound(value.type)) {
    frame.error(codes::wrong_type, value.at,
                fmt::format("`{}` takes a record, but this is {}", taker, describe(value.type)));
  }
  return false;
}

Members members_of(Frame& frame, const Expr& record) {
  Members members;
  const Type type = frame.session.schemas.reveal(record.type);
  for (const Field& field : type.fields()) {
    members.emplace_back(field.name, make_field(frame, record, members.size(), record.at));
  }
  return members;
}

class RecordLiteral {
 public:
  RecordLiteral(Frame& frame, const Node& node) : frame_(frame), node_(node) {}

  Expr check() {
    HeldValues spreads(frame_);
    bool fields_known = !node_.damaged;
    for (const Node* member : node_.children) {
      if (!member->value()) continue;
      Expr value = check_expression(frame_, *member->value());
      if (member->kind == Syntax::Member) {
        add(*member, std::string(member->name), std::move(value));
      } else if (is_record(frame_, value, "...")) {
        for (auto& [name, field] : members_of(frame_, spreads.hold(std::move(value))))
          add(*member, name, std::move(field));
      } else {
        fields_known = false;
      }
    }
    return fields_known ? spreads.around(make_record(std::move(members_), frame_.at(node_))) : Expr{};
  }

 private:
  void add(const Node& member, const std::string& name, Expr value) {
    const auto [place, is_new] = places_.try_emplace(name, Slot{members_.size(), true});
    if (is_new) members_.emplace_back(name, Expr{});
    if (!place->second.replaceable) {
      frame_.error(codes::repeated_name, member.kind == Syntax::Member ? frame_.name_at(member) : frame_.at(member),
                   fmt::format("this record already has a field `{}`", name),
                   member.kind == Syntax::Member ? "give one of them another name"
                                                 : "to replace a copied field, write yours after the `...`");
    }
    members_[place->second.index].second = std::move(value);
    place->second.replaceable = member.kind == Syntax::Spread;
  }

  struct Slot {
    size_t index;
    bool replaceable;
  };

  Frame& frame_;
  const Node& node_;
  Members members_;
  std::map<std::string, Slot> places_;
};

/// A call whose first argument is a record. `change` gets its members, and says whether it could do its work.
Expr reshape(Frame& frame, const Node& call, const std::function<bool(Members&, const Expr& record)>& change) {
  const Node* first = call.child(Syntax::Argument);
  if (call.children.size() < 2 || !first->name.empty()) return wrong_form(frame, call);
  Expr value = check_expression(frame, *first->value());
  if (!is_record(frame, value, call.name)) return {};
  const Location at = frame.at(call);
  return with_value(frame, std::move(value), [&](const Expr& record) -> Expr {
    Members members = members_of(frame, record);
    if (!change(members, record)) return {};
    Expr changed = make_record(std::move(members), at);
    if (!is_sound(changed.type)) return changed;
    Expr null = plan::make_constant(Value::null(changed.type), at);
    return make_if(call_builtin(frame, "is null", {record}, at), std::move(null), std::move(changed), at);
  });
}

/// The place of the field that an argument names.
std::optional<size_t> named_field(Frame& frame, const Node& argument, const Expr& record) {
  const std::optional<std::string> name = constant_text(frame, *argument.value(), "a field's name");
  frame.session.incomplete |= !name;
  if (!name) return std::nullopt;
  const Type type = frame.session.schemas.reveal(record.type);
  const std::optional<size_t> index = type.find_field(*name);
  if (!index) unknown_field(frame, frame.at(*argument.value()), record.at.text(), type, *name);
  return index;
}

}  // namespace

Expr make_field(Frame& frame, Expr owner, size_t index, Location at) {
  const Type type = inside_lists_of(owner.type, frame.session.schemas.use_field(innermost(owner.type), index));
  Expr field = plan::make_expression(ExprKind::Field, type, at, std::move(owner));
  field.index = static_cast<uint32_t>(index);
  return field;
}

Expr make_record(Members members, Location at) {
  Expr record{.kind = ExprKind::Record, .at = at};
  std::vector<Field> fields;
  for (auto& [name, value] : members) {
    fields.push_back({std::move(name), value.type});
    record.operands.push_back(std::move(value));
  }
  record.type = Type::record(std::move(fields));
  return record;
}

Expr check_record(Frame& frame, const Node& node) { return RecordLiteral(frame, node).check(); }

Expr check_field(Frame& frame, const Node& node) {
  Expr owner = check_expression(frame, *node.value());
  const Type record = frame.session.schemas.reveal(innermost(owner.type));
  if (record.is(Kind::Invalid) || node.name.empty()) return {};
  if (record.is(Kind::Null)) return owner;
  const std::string_view text = frame.scope.tree().text(*node.value());
  if (!record.is(Kind::Record)) {
    return frame.name_error(codes::wrong_type, node,
                            fmt::format("`{}` is {}, which has no fields", text, describe(owner.type)),
                            record.is(Kind::Json) ? "declare the fields that you need in the source's shape" : "");
  }
  const std::optional<size_t> index = record.find_field(node.name);
  if (!index) return unknown_field(frame, frame.name_at(node), text, record, node.name);
  return make_field(frame, std::move(owner), *index, frame.at(node));
}

Expr check_without(Frame& frame, const Node& call) {
  return reshape(frame, call, [&](Members& members, const Expr& record) {
    std::set<size_t, std::greater<>> dropped;
    bool all_found = true;
    for (const Node* argument : call.children.subspan(1)) {
      const std::optional<size_t> index = named_field(frame, *argument, record);
      if (index) dropped.insert(*index);
      all_found &= index.has_value();
    }
    for (const size_t index : dropped) members.erase(members.begin() + static_cast<ptrdiff_t>(index));
    return all_found;
  });
}

Expr check_rename(Frame& frame, const Node& call) {
  return reshape(frame, call, [&](Members& members, const Expr& record) {
    const auto renames = call.children.subspan(1);
    std::set<size_t> renamed;
    for (const Node* argument : renames) {
      if (argument->name.empty()) {
        wrong_form(frame, call);
        return false;
      }
      const std::optional<size_t> index = named_field(frame, *argument, record);
      if (index && !renamed.insert(*index).second) {
        frame.error(codes::repeated_name, *argument, "this field is renamed twice");
      } else if (index) {
        members[*index].first = argument->name;
      }
    }
    for (const Node* argument : renames) {
      if (std::ranges::count(members, argument->name, &Members::value_type::first) < 2) continue;
      frame.name_error(codes::repeated_name, *argument,
                       fmt::format("this record already has a field `{}`", argument->name));
    }
    return renamed.size() == renames.size();
  });
}

}  // namespace tenon::check
