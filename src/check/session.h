#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/fault.h"
#include "check/environment.h"
#include "check/schemas.h"
#include "plan/program.h"
#include "project/scope.h"

namespace tenon::check {

using plan::Expr;
using plan::ExprKind;
using syntax::Node;
using Syntax = syntax::Kind;

struct Notes;
struct UserFunction;

/// One pass over one script. Each declaration is checked when it is first needed, and only once.
struct Session {
  const project::Scope& script;
  const Environment& environment;
  Schemas& schemas;
  /// The `test` block whose `given`s stand in for sources and params.
  const Node* test = nullptr;
  Notes* notes = nullptr;
  const Node* focus = nullptr;

  Diagnostics diagnostics;
  plan::Program program;
  std::optional<Failure> failure;
  /// Some type is unknown for a reason that is no diagnostic, such as a data file that is not there yet.
  bool incomplete = false;

  /// What the name of each checked param, `let`, source and flow stands for.
  std::map<const Node*, Expr> values;
  /// The place of a source, `let` or flow in its list in the program.
  std::map<const Node*, uint32_t> positions;
  /// Why a source's file could not give its type. It matters only if the source is read.
  std::map<const Node*, Failure> unreadable;
  std::map<const Node*, Type> aliases;
  std::map<const Node*, std::shared_ptr<const UserFunction>> functions;
  /// The declarations being checked, outermost first.
  std::vector<project::Definition> in_progress;
  /// How deep the expression or type being checked is, through all the declarations on the way to it.
  int depth = 0;
  /// The most that `depth` has been within the innermost declaration.
  int deepest = 0;
  /// How deep each checked declaration goes.
  std::map<const Node*, int> heights;

  /// A repeat of the same mistake at the same place is dropped.
  void report(Diagnostic diagnostic);
  /// False after reporting, at `use`, that the declaration depends on itself or lies too deep.
  bool may_use(const project::Definition& declaration, Location use);
  /// False after reporting that so many more levels would pass the limit, which keeps every stack within bounds.
  bool may_descend(int levels, Location at);
};

/// Marks a declaration as being checked, for as long as it lives.
class InProgress {
 public:
  InProgress(Session& session, project::Definition declaration);
  InProgress(const InProgress&) = delete;
  ~InProgress();

 private:
  Session& session_;
  int outer_deepest_;
};

}  // namespace tenon::check
