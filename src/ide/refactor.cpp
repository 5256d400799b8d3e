#include "ide/refactor.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/usage_error.h"
#include "ide/editor.h"
#include "ide/refactor_guards.h"

namespace tenon::ide {

using project::Definition;
using syntax::Kind;
using syntax::Node;

Definition find_function(const CallGraph& graph, std::string_view full_name) {
  const std::vector<Definition> found = graph.find(full_name);
  if (found.empty()) throw graph.unknown(full_name);
  if (found.size() == 1) return found[0];
  std::string places;
  for (const Definition& each : found) places += "\n  " + each.scope->tree().name_location(*each.node).to_string();
  throw usage_error(fmt::format("there are {} functions named `{}`:{}", found.size(), full_name, places),
                    "run this in the folder of the project that you mean");
}

Changes rename_function(const CallGraph& graph, const Definition& function, std::string_view new_name) {
  if (new_name.starts_with(fmt::format("{}::", function.scope->prefix()))) {
    new_name.remove_prefix(function.scope->prefix().size() + 2);
  }
  require_name(new_name);
  if (new_name == function.node->name) return {};
  const std::vector<const CallSite*> calls = require_all_calls(graph, function);
  if (std::string obstacle = obstacle_to_name(graph.workspace(), *function.scope, new_name); !obstacle.empty()) {
    throw refusal(std::move(obstacle), "choose another name");
  }
  Editor editor(graph.workspace(), graph.files());
  editor.replace(*function.scope, function.node->name_span, new_name);
  for (const CallSite* site : calls) {
    const std::string_view prefix = site->node->prefix();
    editor.replace(*site->scope, site->node->name_span,
                   fmt::format("{}{}{}", prefix, prefix.empty() ? "" : "::", new_name));
  }
  return editor.finish();
}

Changes delete_function(const CallGraph& graph, const Definition& function) {
  std::vector<const CallSite*> calls = require_all_calls(graph, function);
  std::erase_if(calls, [&](const CallSite* site) { return is_same(site->caller(), function); });
  if (!calls.empty()) {
    throw refusal(fmt::format("`{}` is still used:{}", function.full_name(), list_calls(calls)),
                  fmt::format("`tenon impact {}` shows the fields that depend on it", function.full_name()));
  }
  Editor editor(graph.workspace(), graph.files());
  editor.remove(*function.scope, *function.node);
  return editor.finish();
}

Changes regroup_function(const CallGraph& graph, const Definition& function, std::string_view palette) {
  const project::Scope& file = *function.scope;
  require_sound(file);
  const syntax::Tree& tree = file.tree();
  const Node* present = function.node->child(Kind::Palette);
  const Node* result = function.node->child(Kind::Return);
  const std::string spelled = syntax::spell_string(palette);
  const std::string_view outer = indentation_at(file.file(), function.node->span.begin);
  Editor editor(graph.workspace(), graph.files());
  if (palette.empty()) {
    if (present) editor.remove(file, *present);
  } else if (present) {
    editor.replace(file, present->value()->span, spelled);
  } else if (result && result->variant == syntax::Variant::Short) {
    editor.replace(file, {result->span.begin, result->span.begin + 1},
                   fmt::format("{{\n{0}  palette {1}\n{0}  return{2}", outer, spelled,
                               result->value()->span.begin == result->span.begin + 1 ? " " : ""));
    editor.insert(file, result->span.end, fmt::format("\n{}}}", outer));
  } else {
    const auto parts = function.node->children;
    const auto first = std::ranges::find_if(
        parts, [](const Node* part) { return part->kind != Kind::Parameter && part->role != syntax::Role::Type; });
    const size_t inside = tree.token_at(first == parts.end() ? function.node->span.end - 1 : (*first)->span.begin);
    const uint32_t opened = tree.tokens()[inside - 1].span.end;
    if (tree.tokens()[inside].starts_line) {
      const std::string inner = first == parts.end() ? fmt::format("{}  ", outer)
                                                     : std::string(indentation_at(file.file(), (*first)->span.begin));
      editor.insert(file, file.file().line_span(file.file().line_of(opened)).end,
                    fmt::format("\n{}palette {}", inner, spelled));
    } else {
      editor.insert(file, opened,
                    fmt::format(" palette {}{}", spelled, tree.tokens()[inside].span.begin == opened ? " " : ""));
    }
  }
  return editor.finish();
}

}  // namespace tenon::ide
