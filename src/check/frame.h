#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/codes.h"
#include "check/session.h"

namespace tenon::check {

/// A name that a step, a parameter or a function's `let` binds.
struct Name {
  std::string_view text;
  Type type;
  plan::Slot slot = plan::no_slot;
  const Node* declared = nullptr;
  bool is_item = false;  ///< It is one item of a `from` or a join, and so has an origin.
};

struct SyncScope;

enum class Place : uint8_t {
  /// It runs, so all that it reads must be there.
  Script,
  /// It sees the script's names, but is only checked: a test, or a default that `--set` replaces.
  Trial,
  /// A function, example or type, which other scripts share. It sees no param, source, flow or top-level `let`.
  Shared,
};

/// The names and slots of one flow, top-level `let` or function.
///
/// An expression with a mistake has an invalid type, or one with an invalid part. Whatever takes such an expression
/// says nothing more about it, so that each mistake is reported once.
struct Frame {
  Session& session;
  const project::Scope& scope;
  Place place = Place::Script;
  /// For a connection: the place of its use, which says whether its settings must be there.
  std::optional<Place> used_in;

  std::vector<Name> names;
  uint32_t slot_count = 0;
  /// Where `row_number()` and its like go: the step being checked. Null where they may not stand.
  plan::Running* running = nullptr;
  /// The slots that `origin` has asked for, by the slot of the item.
  std::map<plan::Slot, plan::Slot> origins;
  int enclosing_tries = 0;
  /// Null outside a sync.
  SyncScope* sync = nullptr;
  /// In a shared frame: a function called here that has only `sql` bodies.
  std::string database_only;

  plan::Slot new_slot() { return slot_count++; }
  /// Binds the node's name to a new slot.
  plan::Slot bind(const Node& declared, Type type, bool is_item = false);
  const Name* find(std::string_view name) const;
  void note(const Node& node, const Type& type) const;
  void note_declaration(const Node& use, const Node& declared) const;

  Location at(const Node& node) const { return scope.tree().location(node); }
  Location name_at(const Node& node) const { return scope.tree().name_location(node); }

  /// Each reports a mistake, and gives an invalid expression.
  Expr error(Code code, Location place, std::string message, std::string hint = {}) const;
  Expr error(Code code, const Node& node, std::string message, std::string hint = {}) const;
  Expr name_error(Code code, const Node& node, std::string message, std::string hint = {}) const;
  /// False after reporting that the type of the node is past the limits.
  bool may_hold(const Type& type, const Node& node) const;
};

}  // namespace tenon::check
