#include "ide/symbol.h"

#include <algorithm>

#include "check/type_parts.h"

namespace tenon::ide {
namespace {

using syntax::Node;
using Syntax = syntax::Kind;

const Node* child_named(const Node& node, Syntax kind, std::string_view name) {
  const auto found = std::ranges::find_if(
      node.children, [&](const Node* child) { return child->kind == kind && child->name == name; });
  return found == node.children.end() ? nullptr : *found;
}

/// Types are structural, so this takes the first shape or record that has the owner's type.
const Node* find_field(const syntax::Tree& tree, const check::Notes& notes, const Node& use) {
  const auto owner = notes.types.find(use.value());
  const Node* found = nullptr;
  if (owner == notes.types.end()) return found;
  syntax::walk(tree.root(), [&](const Node& node) {
    if (found || (node.kind != Syntax::RecordType && node.kind != Syntax::Record)) return;
    const auto type = notes.types.find(&node);
    if (type == notes.types.end() || check::innermost(type->second) != check::innermost(owner->second)) return;
    found = child_named(node, node.kind == Syntax::Record ? Syntax::Member : Syntax::FieldType, use.name);
  });
  return found;
}

project::Definition in_scope(const project::Scope* scope, const Node* node) {
  return node ? project::Definition{scope, node} : project::Definition{};
}

}  // namespace

const Node* named_node_at(const syntax::Tree& tree, uint32_t offset) {
  for (const uint32_t place : {offset, offset - (offset > 0)}) {
    for (const Node* node = &tree.node_at(place); node; node = node->parent) {
      const bool holds = node->name_span.begin <= offset && offset <= node->name_span.end;
      if (holds && !node->name.empty() && node->kind != Syntax::Binary && node->kind != Syntax::Unary) return node;
    }
  }
  return nullptr;
}

project::Definition find_declaration(const project::Scope& scope, const check::Notes& notes, const Node& node) {
  if (const auto noted = notes.declarations.find(&node); noted != notes.declarations.end())
    return {&scope, noted->second};
  switch (node.kind) {
    case Syntax::Call:
    case Syntax::SqlCall:
    case Syntax::NamedType:
      return scope.resolve(node).definition;
    case Syntax::Argument: {
      const bool of_function = node.parent->kind == Syntax::Call || node.parent->kind == Syntax::SqlCall;
      const project::Definition function = of_function ? scope.resolve(*node.parent).definition : project::Definition{};
      return function ? in_scope(function.scope, child_named(*function.node, Syntax::Parameter, node.name)) : function;
    }
    case Syntax::Word: {
      const project::Scope* library = node.parent->kind == Syntax::Library ? scope.find_library(node.name) : nullptr;
      return in_scope(library, library ? library->library() : nullptr);
    }
    case Syntax::Field:
      return in_scope(&scope, find_field(scope.tree(), notes, node));
    case Syntax::Library:
    case Syntax::Param:
    case Syntax::Let:
    case Syntax::TypeAlias:
    case Syntax::Source:
    case Syntax::Target:
    case Syntax::FieldType:
    case Syntax::Function:
    case Syntax::Parameter:
    case Syntax::Flow:
    case Syntax::From:
    case Syntax::Join:
    case Syntax::Binding:
    case Syntax::Member:
      return {&scope, &node};
    default:
      return {};
  }
}

project::Definition declaration_at(const project::Scope& scope, uint32_t offset,
                                   const check::Environment& environment) {
  const Node* node = named_node_at(scope.tree(), offset);
  return node ? find_declaration(scope, check::take_notes(scope, environment), *node) : project::Definition{};
}

}  // namespace tenon::ide
