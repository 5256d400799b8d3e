#include "ide/canvas/labels.h"

#include <fmt/format.h>

#include "check/declarations.h"
#include "check/type_parts.h"
#include "ide/canvas/spelling.h"
#include "ide/canvas/steps.h"

namespace tenon::ide::canvas {

std::string type_label(const Type& type) {
  const Type& inner = check::innermost(type);
  if (inner.is(Kind::Record)) return type.is(Kind::List) ? "list" : "record";
  return inner.is(Kind::Invalid) || type.is(Kind::Null) ? "" : type.to_string();
}

std::string_view parameter_type(std::string_view signature) {
  signature = signature.substr(0, signature.find(" = "));
  const size_t colon = signature.find(": ");
  return colon == signature.npos ? "" : signature.substr(colon + 2);
}

std::string path_label(const Part& field) {
  const bool is_first =
      !field.parent || field.sort == Sort::Box || (field.sort == Sort::Target && !field.parent->parent);
  return is_first ? field.name : fmt::format("{}.{}", path_label(*field.parent), field.name);
}

std::string_view box_kind(const Part& box) {
  if (is_literal(*box.node)) return "constant";
  if (box.children.size() == 1 && box.children[0]->node == box.node) return "variable";
  switch (box.node->kind) {
    case Syntax::Call:
      return "function";
    case Syntax::Binary:
    case Syntax::Unary:
      return "operator";
    case Syntax::If:
      return "condition";
    case Syntax::Field:
      return "field";
    case Syntax::List:
      return "list";
    case Syntax::Record:
      return "record";
    default:
      return "expression";
  }
}

std::string box_title(const Sheet& sheet, const Part& box) {
  const std::string_view kind = box_kind(box);
  const Node& node = *box.node;
  if (kind == "function") return std::string(node.name);
  if (kind == "field") return fmt::format(".{}", node.name);
  if (kind == "operator") return one_line(sheet.tree().file().text(node.name_span));
  if (kind == "condition") return "if";
  if (kind == "variable" && !box.name.empty()) return box.name;
  return kind == "list" || kind == "record" ? std::string(kind) : one_line(sheet.text(node));
}

std::string step_title(const Node& step) {
  if (step.kind == Syntax::Join) return join_keywords(join_kind(step));
  if (step.kind == Syntax::Group) return step.child(Syntax::Binding) ? "group by" : "group all";
  if (step.kind == Syntax::Rejects) return "rejects into";
  return fmt::format("{}{}", step_kind(step), step.kind == Syntax::Order || step.kind == Syntax::Distinct ? " by" : "");
}

const Node* declaration_behind(const Sheet& sheet, const Part& root) {
  const Node* step = root.sort == Sort::Source   ? root.owner
                     : sheet.view().step.empty() ? sheet.declaration().child(Syntax::Into)
                                                 : sheet.focus();
  if (!step || step->kind == Syntax::Source) return step;
  const Node* value = step->value();
  if (step->kind == Syntax::Into) {
    return value->kind == Syntax::Name ? sheet.scope().declared(Syntax::Target, value->name) : step;
  }
  if (step->kind != Syntax::From && step->kind != Syntax::Join) return nullptr;
  if (is_union(*value) && !value->children.empty()) value = value->children[0]->value();
  return value->kind == Syntax::Name ? check::find_value_declaration(sheet.scope(), *value) : nullptr;
}

std::string describe_origin(const Node& declaration) {
  const Node* endpoint = declaration.value();
  const std::string_view location = endpoint && endpoint->kind == Syntax::Endpoint ? location_of(*endpoint) : "";
  return std::string(location.empty() ? declaration.name : location);
}

std::string_view location_of(const Node& endpoint) {
  for (const Node* argument : endpoint.all(Syntax::Argument)) {
    if (argument->name.empty() && argument->value()->kind == Syntax::String) return argument->value()->name;
  }
  return "";
}

}  // namespace tenon::ide::canvas
