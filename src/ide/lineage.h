#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "ide/provenance.h"

namespace tenon::ide {

/// What a flow, sync or query yields.
struct Yield {
  const Provenance* row = nullptr;
  /// What decides which rows there are, and their order: conditions, keys and limits.
  std::vector<const Provenance*> controls;
};

/// Follows the values of one script from its sources to the fields of its flows and syncs.
class Lineage {
 public:
  explicit Lineage(const project::Scope& script) : script_(script) {}

  /// For a Flow or Sync of the script. A sync's row has a field for each attribute that it writes.
  const Yield& yield_of(const syntax::Node& declaration);
  ProvenanceGraph& graph() { return graph_; }

 private:
  /// The names in reach, in a flow or in one call of a function.
  struct Frame {
    const project::Scope* scope;
    const Provenance* call = nullptr;
    std::vector<Provenance::Field> names = {};
    std::vector<const Provenance*>* controls = nullptr;
  };

  Yield follow_declaration(const syntax::Node& declaration);
  Yield follow_steps(const syntax::Node& owner, Frame& frame);
  void follow_step(const syntax::Node& step, Frame& frame, Yield& yield);
  void follow_rule(const syntax::Node& rule, Frame frame, Provenance& row);
  void bind(const syntax::Node& binder, Frame& frame);
  const Provenance* named(Provenance::Kind kind, const syntax::Node& node, Frame& frame);

  const Provenance* follow(const syntax::Node& expression, Frame& frame);
  const Provenance* follow_expression(const syntax::Node& expression, Frame& frame);
  const Provenance* follow_name(const syntax::Node& name, Frame& frame);
  const Provenance* follow_call(const syntax::Node& call, Frame& frame);
  void follow_builtin(const syntax::Node& call, Frame& frame, Provenance& result);
  const Provenance* open_function(const Provenance& call, Frame& frame);
  bool is_worth_opening(const project::Definition& function, int depth);

  const project::Scope& script_;
  ProvenanceGraph graph_;
  std::map<const syntax::Node*, Yield> yields_;
  std::unordered_map<const syntax::Node*, bool> worth_opening_;
  int depth_ = 0;
  int opened_calls_ = 0;
};

}  // namespace tenon::ide
