#include "ide/signature_help.h"

#include <algorithm>

#include "ide/probe.h"

namespace tenon::ide {
namespace {

std::optional<size_t> parameter_of(const syntax::Node& argument, const Callee& callee) {
  const auto& parameters = callee.parameters;
  const auto siblings = argument.parent->children;
  size_t place = std::ranges::find(siblings, &argument) - siblings.begin();
  if (!argument.name.empty()) {
    place = std::ranges::find(parameters, argument.name, &Callee::Parameter::name) - parameters.begin();
    return place < parameters.size() ? std::optional(place) : std::nullopt;
  }
  place =
      std::min<size_t>(place, std::ranges::find(parameters, true, &Callee::Parameter::repeats) - parameters.begin());
  return place < parameters.size() && parameters[place].by_position ? std::optional(place) : std::nullopt;
}

std::optional<SignatureHelp> help_around(const project::Scope& scope, const syntax::Node& node) {
  const syntax::Node* argument = node.kind == syntax::Kind::Argument ? &node : node.enclosing(syntax::Kind::Argument);
  std::optional<Callee> callee = argument ? find_callee(scope, *argument->parent) : std::nullopt;
  if (!callee) return std::nullopt;
  const std::optional<size_t> active = parameter_of(*argument, *callee);
  return SignatureHelp{std::move(*callee), active};
}

}  // namespace

std::optional<SignatureHelp> find_signature(project::Workspace& workspace, const project::Scope& scope,
                                            uint32_t offset) {
  const syntax::Tree& tree = scope.tree();
  const size_t next = tree.token_at(offset);
  const std::string_view before = next == 0 ? "" : tree.file().text(tree.tokens()[next - 1].span);
  const std::string_view after = tree.file().text(tree.tokens()[next].span);
  const bool awaits_argument =
      (before == "(" || before == "," || before == ":") && tree.tokens()[next].span.begin >= offset &&
      (after.empty() || after == ")" || after == "," || after == "}" || tree.tokens()[next].starts_line);
  if (!awaits_argument) return help_around(scope, tree.node_at(after == ")" && offset > 0 ? offset - 1 : offset));
  const Probe probe(workspace, scope, {offset, offset});
  return help_around(probe.scope(), probe.node());
}

}  // namespace tenon::ide
