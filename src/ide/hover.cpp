#include "ide/hover.h"

#include <fmt/format.h>

#include "check/type_parts.h"
#include "ide/callee.h"
#include "ide/symbol.h"

namespace tenon::ide {
namespace {

using syntax::Node;
using Syntax = syntax::Kind;

/// A long record gets a line for each field, and a schema's record shows its own.
std::string spell_type(const Type& type, int depth = 0) {
  constexpr size_t longest_line = 70;
  if (type.is(Kind::List) && !type.is_keyed()) return "[" + spell_type(type.item(), depth) + "]";
  std::string text = type.to_string();
  if (!type.is(Kind::Record) || (type.is_lazy() ? depth > 0 : text.size() <= longest_line)) return text;
  text = "{\n";
  for (const Field& field : type.fields()) {
    text += fmt::format("{:{}}{}: {}\n", "", 2 * depth + 2, syntax::spell_key(field.name),
                        spell_type(field.type, depth + 1));
  }
  return text + std::string(2 * depth, ' ') + "}";
}

std::optional<Type> noted_type(const check::Notes& notes, const Node* node) {
  const auto found = notes.types.find(node);
  return found == notes.types.end() || found->second.is(Kind::Invalid) ? std::nullopt : std::optional(found->second);
}

Hover of_function(const check::Notes& notes, const Node& node, const project::Definition& function) {
  const Callee callee = describe_function(function);
  Hover shown{node.name_span, callee.signature, callee.documentation};
  const std::optional<Type> result = noted_type(notes, function.node);
  if (!function.node->type() && result) shown.code += " -> " + spell_type(*result);
  for (const Callee::Parameter& parameter : callee.parameters) {
    if (!parameter.documentation.empty())
      shown.documentation += fmt::format("\n\n`{}`: {}", parameter.name, parameter.documentation);
  }
  return shown;
}

std::optional<Hover> of_argument(const project::Scope& scope, const Node& argument) {
  const Callee callee = find_callee(scope, *argument.parent).value_or(Callee{});
  for (const Callee::Parameter& parameter : callee.parameters) {
    if (parameter.name == argument.name) return Hover{argument.name_span, parameter.label, parameter.documentation};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Hover> hover(const project::Scope& scope, uint32_t offset, const check::Environment& environment) {
  const Node* node = named_node_at(scope.tree(), offset);
  if (!node || node->kind == Syntax::String) return std::nullopt;
  if (node->kind == Syntax::Argument) return of_argument(scope, *node);
  const check::Notes notes = check::take_notes(scope, environment);
  const project::Definition declared = find_declaration(scope, notes, *node);
  if (declared && declared.node->kind == Syntax::Function) return of_function(notes, *node, declared);
  if (node->kind == Syntax::Call || node->kind == Syntax::Endpoint) {
    const std::optional<Callee> callee = find_callee(scope, *node);
    return callee ? std::optional(Hover{node->name_span, callee->signature, callee->documentation}) : std::nullopt;
  }
  Hover shown{node->name_span, "", declared ? declared.scope->tree().doc(*declared.node) : ""};
  std::optional<Type> type = noted_type(notes, node);
  if (!type) type = noted_type(notes, node->type() ? node->type() : node->value());
  const std::string_view name = scope.file().text(node->name_span);
  if (declared && declared.node->kind == Syntax::TypeAlias && type) {
    shown.code = fmt::format("type {} = {}", name, spell_type(*type));
  } else if (type && check::is_sound(*type) && node->kind != Syntax::NamedType) {
    shown.code = fmt::format("{}: {}", name, spell_type(*type));
  }
  return shown.code.empty() && shown.documentation.empty() ? std::nullopt : std::optional(shown);
}

}  // namespace tenon::ide
