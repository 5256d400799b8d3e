#include "ide/provenance.h"

#include <fmt/format.h>
#include <algorithm>
#include <unordered_set>

#include "base/codes.h"
#include "base/fault.h"

namespace tenon::ide {
namespace {

using syntax::Node;

constexpr size_t most_values = 500'000;
/// Past this a record counts as one value, which blames too much rather than too little.
constexpr int deepest_copy = 2000;
constexpr int deepest_field = 32;

struct Shape {
  const project::Scope* scope;
  const Node* type;  ///< Null if the text does not say.
};

/// The type of a source or of its field, through aliases and lists.
Shape shape_of(const Provenance& source) {
  Shape shape{source.scope, source.node->type()};
  for (int hops = 0; shape.type && hops < syntax::deepest_nesting; ++hops) {
    if (shape.type->kind == syntax::Kind::ListType) {
      shape.type = shape.type->type();
    } else if (shape.type->kind != syntax::Kind::NamedType) {
      break;
    } else if (const project::Definition alias = shape.scope->resolve(*shape.type).definition) {
      shape = {alias.scope, alias.node->type()};
    } else {
      break;
    }
  }
  return shape;
}

Failure too_large() { return {codes::limit_exceeded, "the script has too many fields to follow them all"}; }

}  // namespace

const Provenance* ProvenanceGraph::add(Provenance value) {
  if (values_.size() == most_values) throw too_large();
  value.depth = 0;
  for (const Provenance* copied : value.copies) value.depth = std::max(value.depth, copied->depth + 1);
  return &values_.emplace_back(std::move(value));
}

const Provenance* ProvenanceGraph::field(const Provenance& record, std::string_view name) {
  const auto [known, is_new] = known_fields_.try_emplace({&record, std::string(name)});
  if (is_new) known->second = find_field(record, name);
  return known->second;
}

const Provenance* ProvenanceGraph::source_field(const Provenance& source, std::string_view name) {
  Provenance part = source;
  part.name = fmt::format("{}.{}", source.name,
                          syntax::is_word(name) || name == "*" ? std::string(name) : syntax::spell_key(name));
  if (const Shape shape = shape_of(source); shape.type) {
    for (const Node* declared : shape.type->all(syntax::Kind::FieldType)) {
      if (declared->name != name) continue;
      part.scope = shape.scope;
      part.node = declared;
      part.is_open = false;
      return add(std::move(part));
    }
    if (shape.type->kind == syntax::Kind::MapType && name != "*") return &source;
  }
  return source.is_open ? add(std::move(part)) : nullptr;
}

const Provenance* ProvenanceGraph::find_field(const Provenance& record, std::string_view name) {
  if (record.kind == Provenance::Kind::Source) return source_field(record, name);
  if (record.is_open || record.depth > deepest_copy) return &record;
  std::vector<const Provenance*> parts;
  for (const Provenance::Field& own : record.fields) {
    if (own.name == name) parts.push_back(own.value);
  }
  if (parts.empty() && std::ranges::count(record.omitted, name) == 0) {
    for (const Provenance* copied : record.copies) {
      if (const Provenance* part = field(*copied, name)) parts.push_back(part);
    }
  }
  if (parts.empty()) return nullptr;
  if (parts.size() == 1 && record.kind == Provenance::Kind::Unnamed && record.inputs.empty()) return parts[0];
  // The field's own member says more than the member that holds it.
  const auto kind = record.kind == Provenance::Kind::Field ? Provenance::Kind::Unnamed : record.kind;
  return add({kind, record.name, record.scope, record.node, record.callee, record.caller, record.is_opened,
              record.inputs, std::move(parts)});
}

const std::vector<std::string_view>& ProvenanceGraph::field_names(const Provenance& record) {
  const auto [known, is_new] = known_names_.try_emplace(&record);
  std::vector<std::string_view>& names = known->second;
  if (!is_new || record.depth > deepest_copy) return names;
  std::unordered_set<std::string_view> seen(record.omitted.begin(), record.omitted.end());
  const auto take = [&](std::string_view name) {
    if (seen.insert(name).second) names.push_back(name);
  };
  if (record.kind == Provenance::Kind::Source) {
    if (const Node* type = shape_of(record).type) {
      for (const Node* declared : type->all(syntax::Kind::FieldType)) take(declared->name);
    }
  }
  for (const Provenance* copied : record.copies) std::ranges::for_each(field_names(*copied), take);
  for (const std::string_view name : record.omitted) seen.erase(name);
  for (const Provenance::Field& own : record.fields) take(own.name);
  return names;
}

void ProvenanceGraph::add_leaves(const Provenance& value, const std::string& path, int depth,
                                 std::vector<Leaf>& found) {
  if (found.size() >= most_values) throw too_large();
  const std::vector<std::string_view>& names = field_names(value);
  if (names.empty() || depth == deepest_field) return found.push_back({path.empty() ? "*" : path, &value});
  const std::string above = path.empty() ? path : path + '.';
  for (const std::string_view name : names) {
    if (const Provenance* part = field(value, name)) add_leaves(*part, above + std::string(name), depth + 1, found);
  }
  if (const Provenance* others = field(value, "*")) found.push_back({above + '*', others});
}

std::vector<ProvenanceGraph::Leaf> ProvenanceGraph::leaves(const Provenance& row) {
  std::vector<Leaf> found;
  add_leaves(row, "", 0, found);
  return found;
}

void visit_origins(std::span<const Provenance* const> roots,
                   const std::function<bool(const Provenance& value, int level)>& visit) {
  std::unordered_set<const Provenance*> seen;
  std::vector<std::pair<const Provenance*, int>> waiting;
  const auto queue = [&](std::span<const Provenance* const> values, int level) {
    for (size_t index = values.size(); index-- > 0;) waiting.emplace_back(values[index], level);
  };
  queue(roots, 0);
  while (!waiting.empty()) {
    auto [value, level] = waiting.back();
    waiting.pop_back();
    if (!seen.insert(value).second) continue;
    level += visit(*value, level);
    for (size_t index = value->fields.size(); index-- > 0;) waiting.emplace_back(value->fields[index].value, level);
    queue(value->copies, level);
    queue(value->inputs, level);
  }
}

}  // namespace tenon::ide
