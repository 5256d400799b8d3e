#include "ide/canvas/shapes.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/usage_error.h"
#include "check/type_parts.h"
#include "ide/binders.h"
#include "ide/canvas/selection.h"
#include "ide/canvas/spelling.h"
#include "ide/canvas/wiring.h"
#include "ide/refactor_guards.h"

namespace tenon::ide::canvas {
namespace {

std::string spell_type(std::string_view type) {
  return type.empty() ? "text" : type == "record" ? "{}" : type == "list" ? "[{}]" : checked_type(type);
}

void require_free(const Part& parent, const std::string& name) {
  if (std::ranges::any_of(parent.children,
                          [&](const Part* field) { return field->name == name && !field->is_missing; }))
    throw refusal(fmt::format("there is already a field `{}`", name));
}

Failure fixed_shape(const Part& field) {
  return refusal(fmt::format("the fields of `{}` come from its file, schema or table", field.name),
                 "declare a shape in the text to choose your own");
}

Part& find_field(Sheet& sheet, const Id& id) {
  Part& field = sheet.find(id);
  const bool is_field = field.sort == Sort::Source || field.sort == Sort::Target || field.sort == Sort::Slot;
  if (!is_field || !field.parent) throw usage_error(fmt::format("{} is not a field", quote_value(id)));
  const bool is_made = field.sort != Sort::Source && (!field.is_declared || field.is_missing) && !field.is_item;
  if (!field.declaration && !is_made) throw fixed_shape(*field.parent);
  return field;
}

/// Spells out the fields that `...` or a missing `map` gives, with this one renamed or, with no name, left out.
void spell_out(Sheet& sheet, Edit& edit, const Part& changed, const std::string& name) {
  const Reach reach = Wiring(sheet, edit).approach(changed, nullptr);
  std::vector<std::string> members;
  for (const Part* field : changed.parent->children) {
    if (field->link != LinkKind::Spread || field->owner != changed.owner || (field == &changed && name.empty()))
      continue;
    if (field->feed->sort != Sort::Source) throw refusal("this field is one of several that a box gives");
    members.push_back(spell_member(field == &changed ? name : field->name, spell_source(*field->feed, reach)));
  }
  if (!changed.owner) return edit.insert_before(sheet.declaration(), sheet.focus(), "map " + spell_record(members));
  if (members.empty()) return edit.remove_entries(std::array{changed.owner});
  edit.replace(changed.owner->span, fmt::to_string(fmt::join(members, ", ")));
}

/// Each use in the file of a source's field, or of a group's key, follows its new name.
void rename_uses(const Sheet& sheet, Edit& edit, const Part& field, const std::string& key) {
  const auto rename = [&](const Node& use) {
    const bool is_short = use.parent->kind == Syntax::Member && use.parent->variant == Variant::Short;
    if (is_short) edit.insert(use.parent->span.begin, syntax::spell_key(use.parent->name) + ": ");
    edit.replace(use.name_span, key);
  };
  syntax::walk(sheet.tree().root(), [&](const Node& node) {
    if (node.name != field.name) return;
    if (field.sort == Sort::Slot) {
      if (node.kind == Syntax::Name && binder_of(node) == field.owner) rename(node);
    } else if (node.kind == Syntax::Field) {
      const Type owner = sheet.type_of(node.value());
      if (check::innermost(owner) == check::innermost(field.parent->type)) rename(node);
    }
  });
}

}  // namespace

Outcome add_field(Sheet& sheet, const Id& parent, const std::string& name, std::string_view type) {
  Part& record = sheet.find(parent);
  if (!sheet.is_editable(record)) throw fixed_shape(record);
  const std::string key = checked_key(name);
  require_free(record, name);
  Edit edit(sheet);
  if (record.shape) {
    edit.append_entries(*record.shape, std::array{fmt::format("{}: {}", key, spell_type(type))});
  } else {
    Wiring wiring(sheet, edit);
    wiring.add_field(record, name, type == "record" || type == "list" ? spell_type(type) : "null");
    wiring.flush();
  }
  return edit.finish({child_id(parent, name)});
}

Outcome rename_field(Sheet& sheet, const Id& id, const std::string& name) {
  const Part& field = find_field(sheet, id);
  if (name == field.name) return {};
  const std::string key = checked_key(name);
  require_free(*field.parent, name);
  Edit edit(sheet);
  if (field.declaration) edit.replace(field.declaration->name_span, key);
  if (field.sort == Sort::Slot) {
    if (field.owner->kind != Syntax::Binding) throw usage_error("only the key of a group has a name");
    require_name(name);
    if (sheet.is_taken(name)) throw refusal(fmt::format("the name `{}` is in use", name));
    edit.replace(field.owner->name_span, key);
  }
  if (field.sort != Sort::Target) {
    rename_uses(sheet, edit, field, key);
  } else if (field.link == LinkKind::Spread) {
    spell_out(sheet, edit, field, name);
  } else if (field.owner && field.owner->variant == Variant::Short) {
    edit.insert(field.owner->span.begin, key + ": ");
  } else if (field.owner) {
    edit.replace(field.owner->name_span, key);
  }
  return edit.finish({field.sort == Sort::Slot ? id : child_id(field.parent->id, name)});
}

Outcome set_field_type(Sheet& sheet, const Id& id, std::string_view type) {
  const Part& field = find_field(sheet, id);
  Edit edit(sheet);
  if (field.declaration) {
    edit.replace(field.declaration->type()->span, spell_type(type));
  } else if (!field.node || ((type == "record" || type == "list") != is_null(field.node))) {
    throw refusal(fmt::format("`{}` has the type of what is linked to it", field.name), "put a conversion between");
  } else if (is_null(field.node)) {
    edit.set_expression(*field.node, spell_type(type));
  } else {
    const std::string wanted = spell_type(type);
    const size_t bracket = wanted.find('(');
    const std::string rest = bracket == wanted.npos ? ")" : ", " + wanted.substr(bracket + 1);
    edit.set_expression(*field.node, checked_expression(fmt::format("{}({}{}", wanted.substr(0, bracket),
                                                                    sheet.text(*field.node), rest)));
  }
  return edit.finish({id});
}

Outcome remove_field(Sheet& sheet, const Id& id) {
  const Part& field = find_field(sheet, id);
  if (field.sort == Sort::Slot) return delete_parts(sheet, {&id, 1});
  Edit edit(sheet);
  if (field.declaration) edit.remove_entries(std::array{field.declaration});
  if (field.link == LinkKind::Spread) {
    spell_out(sheet, edit, field, "");
  } else if (field.sort == Sort::Target && field.owner && field.link != LinkKind::Key) {
    field.owner->kind == Syntax::Member ? edit.remove_entries(std::array{field.owner}) : edit.remove(*field.owner);
  }
  return edit.finish();
}

}  // namespace tenon::ide::canvas
