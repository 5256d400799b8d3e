#include <fmt/format.h>
#include <algorithm>

#include "base/suggest.h"
#include "base/usage_error.h"
#include "ide/binders.h"
#include "ide/editor.h"
#include "ide/lua_names.h"
#include "ide/refactor.h"
#include "ide/refactor_guards.h"
#include "syntax/parser.h"

namespace tenon::ide {
namespace {

using project::Definition;
using syntax::Kind;
using syntax::Node;

/// Parameters are a function's first children.
size_t position_of(const Definition& function, std::string_view input) {
  std::vector<std::string> names;
  for (const Node* parameter : function.node->all(Kind::Parameter)) {
    if (parameter->name == input) return names.size();
    names.emplace_back(parameter->name);
  }
  std::string hint = did_you_mean(input, names);
  if (hint.empty() && !names.empty()) hint = fmt::format("it has: {}", fmt::join(names, ", "));
  throw usage_error(fmt::format("`{}` has no input `{}`", function.full_name(), input), hint);
}

const Node* argument_for(const Node& call, std::string_view input, size_t position) {
  const auto named = std::ranges::find(call.children, input, &Node::name);
  if (named != call.children.end()) return *named;
  return position < call.children.size() && call.children[position]->name.empty() ? call.children[position] : nullptr;
}

/// A place in a function's bodies that reads an input.
struct Use {
  Span span;
  bool names_field = false;  ///< `{ first }` is also the name of a field.
};

std::vector<Use> uses_of(const Definition& function, const Node& parameter) {
  std::vector<Use> found;
  syntax::walk(*function.node, [&](const Node& node) {
    if (node.kind == Kind::Lua) {
      for (const Span span : find_lua_variable(function.scope->tree(), node, parameter.name)) found.push_back({span});
    }
    if (node.name != parameter.name) return;
    if (node.kind == Kind::SqlParameter) found.push_back({{node.span.begin + 1, node.span.end}});
    if (node.kind == Kind::Name && binder_of(node) == &parameter) {
      found.push_back({node.span, node.parent->kind == Kind::Member && node.parent->variant == syntax::Variant::Short});
    }
  });
  return found;
}

/// Refuses a name for an input that already means something in the function. Before an input is added, its body may
/// use the name in the hope of it.
void require_free(const Definition& function, std::string_view name, bool is_added) {
  const project::Scope& file = *function.scope;
  syntax::walk(*function.node, [&](const Node& node) {
    bool clashes = node.name == name && (is_binder(node) || (node.kind == Kind::Name && !is_added));
    if (node.kind == Kind::Lua) {
      if (!is_lua_name(name))
        throw refusal(fmt::format("`{}` cannot name a variable in Lua", name), "choose another name");
      clashes = !is_added && !find_lua_variable(file.tree(), node, name).empty();
    }
    if (!clashes) return;
    throw refusal(fmt::format("`{}` already means something at {}", name, file.tree().location(node).to_string()),
                  "choose another name");
  });
}

}  // namespace

Changes add_input(const CallGraph& graph, const Definition& function, std::string_view input) {
  const auto trial = syntax::parse(SourceFile("", fmt::format("function f({}) = 1", input)));
  const std::vector<const Node*> added = trial->root().children[0]->all(Kind::Parameter);
  if (trial->root().damaged || added.size() != 1 || trial->root().children.size() != 1) {
    throw usage_error(fmt::format("{} is not an input", quote_value(input)),
                      "write `name`, \"name: int\" or \"name = 1\"");
  }
  const Node& parameter = *added[0];
  const std::vector<const CallSite*> calls = require_all_calls(graph, function);
  require_free(function, parameter.name, true);
  const size_t position = function.node->all(Kind::Parameter).size();
  Editor editor(graph.workspace(), graph.files());
  editor.append_item(*function.scope, *function.node, trial->text(parameter));
  if (parameter.value()) return editor.finish();
  for (const CallSite* site : calls) {
    const auto arguments = site->node->children;
    if (std::ranges::count(arguments, parameter.name, &Node::name)) continue;
    const bool by_position = std::ranges::count(arguments, "", &Node::name) == static_cast<ptrdiff_t>(position);
    editor.append_item(*site->scope, *site->node, by_position ? "null" : fmt::format("{}: null", parameter.name));
  }
  return editor.finish();
}

Changes remove_input(const CallGraph& graph, const Definition& function, std::string_view input) {
  const size_t position = position_of(function, input);
  const Node& parameter = *function.node->children[position];
  const std::vector<const CallSite*> calls = require_all_calls(graph, function);
  if (const std::vector<Use> uses = uses_of(function, parameter); !uses.empty()) {
    throw refusal(fmt::format("`{}` still uses `{}`, at {}", function.full_name(), input,
                              Location{&function.scope->file(), uses[0].span}.to_string()),
                  "take it out of the function's bodies first");
  }
  Editor editor(graph.workspace(), graph.files());
  editor.remove_item(*function.scope, parameter);
  for (const CallSite* site : calls) {
    if (const Node* argument = argument_for(*site->node, input, position)) editor.remove_item(*site->scope, *argument);
  }
  return editor.finish();
}

Changes rename_input(const CallGraph& graph, const Definition& function, std::string_view input,
                     std::string_view new_name) {
  const Node& parameter = *function.node->children[position_of(function, input)];
  require_name(new_name);
  if (new_name == input) return {};
  const std::vector<const CallSite*> calls = require_all_calls(graph, function);
  require_free(function, new_name, false);
  Editor editor(graph.workspace(), graph.files());
  editor.replace(*function.scope, parameter.name_span, new_name);
  for (const Use& use : uses_of(function, parameter)) {
    editor.replace(*function.scope, use.span,
                   use.names_field ? fmt::format("{}: {}", input, new_name) : std::string(new_name));
  }
  for (const CallSite* site : calls) {
    for (const Node* argument : site->node->children) {
      if (argument->name == input) editor.replace(*site->scope, argument->name_span, new_name);
    }
  }
  return editor.finish();
}

}  // namespace tenon::ide
