#include "ide/referrers.h"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <unordered_map>

#include "ide/lineage.h"

namespace tenon::ide {
namespace {

using project::Definition;
using project::Scope;
using syntax::Kind;
using syntax::Node;

/// The part of a declaration that holds the node: a step, a rule or a body. Else the declaration itself.
const Node& part_around(const Node& node) {
  const Node* part = &node;
  while (part->parent->parent) {
    const Kind owner = part->parent->kind;
    if (owner == Kind::Flow || owner == Kind::Sync || owner == Kind::Function) break;
    part = part->parent;
  }
  return *part;
}

std::string step_name(const syntax::Tree& tree, const Node& part) {
  if (!part.label().empty()) return std::string(part.label());
  if (part.kind == Kind::Return) return "return";
  if (part.kind == Kind::Parameter || part.kind == Kind::Argument) return std::string(part.name);
  const size_t first = tree.token_at(part.span.begin);
  const std::string_view keyword = tree.file().text(tree.tokens()[first].span);
  if (part.name.empty()) return std::string(keyword);
  const bool is_kind_of_join = part.kind == Kind::Join && keyword != "join" && keyword != "lookup" && keyword != "nest";
  return fmt::format("{}{} {}", keyword, is_kind_of_join ? " join" : "", tree.file().text(part.name_span));
}

/// The functions that lead to a changed one, each with the next on a shortest way there.
class Ways {
 public:
  Ways(const CallGraph& graph, std::string_view changed) : changed_(changed) {
    std::vector<const CallSite*> waiting;
    for (const CallSite& site : graph.calls()) {
      if (site.calls(changed)) waiting.push_back(&site);
    }
    for (size_t index = 0; index < waiting.size(); ++index) {
      const CallSite& site = *waiting[index];
      const Definition caller = site.caller();
      // An example is no part of what its function does.
      if (!caller || site.node->enclosing(Kind::Example) || caller.full_name() == changed) continue;
      if (!next_.try_emplace(caller.node, &site).second) continue;
      for (const CallSite* outer : graph.calls_of(caller)) {
        if (outer->callee == caller) waiting.push_back(outer);
      }
    }
  }

  bool leads_there(const CallSite& site) const { return next_.contains(site.callee.node) || site.calls(changed_); }

  void append_way(const CallSite& site, std::vector<std::string>& via) const {
    for (const CallSite* at = &site; !at->calls(changed_); at = next_.at(at->callee.node)) {
      via.push_back(at->callee.full_name());
    }
  }

 private:
  std::string_view changed_;
  std::unordered_map<const Node*, const CallSite*> next_;
};

using ImpactsByCall = std::unordered_map<const Node*, std::vector<Impact>>;

void add_reached_fields(const Scope& script, const Ways& ways, std::string_view changed, ImpactsByCall& found) {
  Lineage lineage(script);
  for (const Node* flow : script.tree().root().children) {
    if (flow->kind != Kind::Flow && flow->kind != Kind::Sync) continue;
    const auto add = [&](std::span<const Provenance* const> roots, const std::string& field) {
      std::vector<const Node*> seen;
      visit_origins(roots, [&](const Provenance& value, int) {
        if (value.kind != Provenance::Kind::Function) return false;
        const CallSite site{value.scope, value.node, value.callee};
        if (value.is_opened ? !site.calls(changed) : !ways.leads_there(site)) return false;
        Impact impact{.field = field, .decides_rows = field.empty()};
        const Provenance* outermost = &value;
        while (outermost->caller) {
          outermost = outermost->caller;
          impact.via.insert(impact.via.begin(), outermost->name);
        }
        if (std::ranges::count(seen, outermost->node)) return false;
        seen.push_back(outermost->node);
        ways.append_way(site, impact.via);
        impact.referrer = describe_call({&script, outermost->node});
        impact.referrer.flow = flow->name;
        found[outermost->node].push_back(std::move(impact));
        return false;
      });
    };
    const Yield& yield = lineage.yield_of(*flow);
    add(yield.controls, "");
    for (const ProvenanceGraph::Leaf& leaf : lineage.graph().leaves(*yield.row)) add({&leaf.value, 1}, leaf.path);
  }
}

}  // namespace

Referrer describe_call(const CallSite& site) {
  const syntax::Tree& tree = site.scope->tree();
  const Node& part = part_around(*site.node);
  Referrer referrer{site.scope->project_folder().filename(), tree.name_location(*site.node)};
  if (part.parent->kind == Kind::Flow || part.parent->kind == Kind::Sync) referrer.flow = part.parent->name;
  if (const Definition caller = site.caller()) referrer.function = caller.full_name();
  referrer.step = step_name(tree, part);
  for (const Node* node = site.node; node != part.parent && referrer.comment.empty(); node = node->parent) {
    referrer.comment = tree.doc(*node);
  }
  return referrer;
}

std::vector<Referrer> find_referrers(const CallGraph& graph, std::string_view full_name) {
  std::vector<Referrer> found;
  for (const CallSite& site : graph.calls()) {
    if (site.calls(full_name) && graph.holds(*site.scope)) found.push_back(describe_call(site));
  }
  if (found.empty() && graph.find(full_name).empty()) throw graph.unknown(full_name);
  return found;
}

std::vector<Impact> find_impact(const CallGraph& graph, std::string_view full_name) {
  const Ways ways(graph, full_name);
  std::vector<Impact> found;
  ImpactsByCall reached;
  const Scope* followed = nullptr;
  for (const CallSite& site : graph.calls()) {
    if (!ways.leads_there(site) || !graph.holds(*site.scope)) continue;
    if (!site.caller() && std::exchange(followed, site.scope) != site.scope) {
      reached.clear();
      try {
        add_reached_fields(*site.scope, ways, full_name, reached);
      } catch (Failure& failure) {
        failure.file = site.scope->file().path();
        throw;
      }
    }
    if (const auto fields = reached.find(site.node); fields != reached.end()) {
      std::ranges::move(fields->second, std::back_inserter(found));
    } else {
      found.push_back({describe_call(site)});
      ways.append_way(site, found.back().via);
    }
  }
  if (found.empty() && graph.find(full_name).empty()) throw graph.unknown(full_name);
  return found;
}

}  // namespace tenon::ide
