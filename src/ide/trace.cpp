#include "ide/trace.h"

#include <fmt/format.h>

#include "base/suggest.h"
#include "base/usage_error.h"
#include "ide/lineage.h"

namespace tenon::ide {
namespace {

using syntax::Kind;
using syntax::Node;

const Node& find_flow(const project::Scope& script, std::string_view name) {
  std::vector<std::string> names;
  for (const Node* node : script.tree().root().children) {
    if (node->kind != Kind::Flow && node->kind != Kind::Sync) continue;
    if (node->name == name) return *node;
    names.emplace_back(node->name);
  }
  std::string hint = did_you_mean(name, names);
  if (hint.empty() && !names.empty()) hint = fmt::format("it has: {}", fmt::join(names, ", "));
  throw usage_error(fmt::format("{} has no flow `{}`", script.file().path(), name), hint);
}

/// A name may hold dots itself, so the path is matched against the names that there are.
const Provenance* find_path(ProvenanceGraph& graph, const Provenance& record, std::string_view path) {
  for (const std::string_view name : graph.field_names(record)) {
    if (path == name) return graph.field(record, name);
    if (!path.starts_with(name) || path[name.size()] != '.') continue;
    const Provenance* part = graph.field(record, name);
    if (const Provenance* found = part ? find_path(graph, *part, path.substr(name.size() + 1)) : nullptr) return found;
  }
  return graph.field(record, path);
}

/// Without comments and line ends.
std::string one_line(const syntax::Tree& tree, const Node& node) {
  std::string line;
  uint32_t end = node.span.begin;
  for (const syntax::Token& token : tree.tokens().subspan(tree.token_at(node.span.begin))) {
    if (token.span.begin >= node.span.end) break;
    if (token.span.begin > end) line += ' ';
    line += tree.file().text(token.span);
    end = token.span.end;
  }
  return line;
}

}  // namespace

std::vector<TraceEntry> trace_field(const project::Scope& script, std::string_view flow, std::string_view field) {
  Lineage lineage(script);
  const Provenance& row = *lineage.yield_of(find_flow(script, flow)).row;
  std::string path(field);
  std::erase(path, '`');
  const Provenance* value = find_path(lineage.graph(), row, path);
  if (!value) {
    std::vector<std::string> paths;
    for (const ProvenanceGraph::Leaf& leaf : lineage.graph().leaves(row)) paths.push_back(leaf.path);
    std::string hint = did_you_mean(path, paths);
    if (hint.empty())
      hint = fmt::format("it has: {}", fmt::join(std::span(paths).first(std::min<size_t>(paths.size(), 30)), ", "));
    throw usage_error(fmt::format("`{}` has no field `{}`", flow, field), hint);
  }
  std::vector<TraceEntry> entries;
  visit_origins({&value, 1}, [&](const Provenance& origin, int level) {
    using enum Provenance::Kind;
    if (origin.kind == Unnamed || (origin.kind == Function && !origin.callee)) return false;
    static constexpr std::string_view kinds[] = {"", "field", "variable", "function", "source", "param"};
    const Node& node = *origin.node;
    const Node* shown = origin.kind == Function                         ? &node
                        : origin.kind == Source || origin.kind == Param ? node.type()
                                                                        : node.value();
    // A source that does not declare the field has no type for it.
    if (node.kind == Kind::Source && origin.name != node.name) shown = nullptr;
    const syntax::Tree& tree = origin.scope->tree();
    entries.push_back({level, kinds[static_cast<size_t>(origin.kind)], origin.name, tree.name_location(node),
                       shown ? one_line(tree, *shown) : ""});
    return true;
  });
  return entries;
}

}  // namespace tenon::ide
