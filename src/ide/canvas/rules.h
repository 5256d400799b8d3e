#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ide/canvas/edit.h"

/// A sync's rules as forms, and the gestures that fill them in.
namespace tenon::ide::canvas {

struct Condition {
  enum class Form : uint8_t { Expression, All, Any };

  Form form = Form::Expression;
  std::string text;
  std::vector<Condition> parts;
};

struct ActionValue {
  std::string kind;  ///< "constant", "attribute", "expression", or for an alternate "clear"; "" for none.
  std::string text;  ///< The constant without quotes, a source field's id, or the expression.
};

struct Action {
  std::string kind;       ///< Its keyword.
  std::string attribute;  ///< For a `let`, its name.
  ActionValue value;
  std::string guard;  ///< "", "null", "empty", "blank" or "when"
  std::string when;
  ActionValue alternate;
};

Condition read_condition(const Sheet& sheet, const Node& condition);
Action read_action(Sheet& sheet, const Node& action);

/// What is absent stays. A condition that is empty removes the rule's.
struct RuleChange {
  std::optional<std::string> title;
  std::optional<std::vector<std::string>> events;
  std::optional<Condition> condition;
};

Outcome add_rule(Sheet& sheet, const RuleChange& rule);
Outcome set_rule(Sheet& sheet, const Id& id, const RuleChange& change);
Outcome add_action(Sheet& sheet, const Id& rule, const Action& action);
Outcome set_action(Sheet& sheet, const Id& id, const Action& action);

}  // namespace tenon::ide::canvas
