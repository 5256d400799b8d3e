#include "ide/canvas/rules.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/usage_error.h"
#include "ide/canvas/spelling.h"
#include "ide/canvas/wiring.h"
#include "ide/refactor_guards.h"

namespace tenon::ide::canvas {
namespace {

using Form = Condition::Form;

std::string expression_of(std::string_view text) { return one_line(checked_expression(text)); }

/// `outer` is the form of the group around it.
std::string spell_condition(const Condition& condition, Form outer) {
  if (condition.form == Form::Expression) {
    if (condition.text.find_first_not_of(" \t\r\n") == std::string::npos) return "";
    const std::string text = expression_of(condition.text);
    const std::unique_ptr<syntax::Tree> tree = parse_piece("let x = ", text, "", "condition");
    const Node& node = *tree->root().children[0]->value();
    const bool is_weak = node.variant == Variant::Or || node.kind == Syntax::If || node.kind == Syntax::Query;
    return is_weak && outer != Form::Expression ? fmt::format("({})", text) : text;
  }
  if (condition.parts.size() == 1) return spell_condition(condition.parts[0], outer);
  std::vector<std::string> parts;
  for (const Condition& part : condition.parts) parts.push_back(spell_condition(part, condition.form));
  std::erase(parts, "");
  const std::string text = fmt::to_string(fmt::join(parts, condition.form == Form::All ? " and " : " or "));
  return outer == Form::Expression || parts.size() < 2 ? text : fmt::format("({})", text);
}

ActionValue read_value(Sheet& sheet, const Node& value) {
  if (value.kind == Syntax::Clear) return {"clear"};
  if (value.kind == Syntax::String) return {"constant", std::string(value.name)};
  const Node* root = path_root(value);
  const auto source = std::ranges::find(sheet.sources(), root ? sheet.text(*root) : "", &Part::name);
  if (source != sheet.sources().end() && (root == &value || value.value() == root)) {
    if (root == &value) return {"attribute", (*source)->id};
    const std::vector<Part*>& fields = sheet.children_of(**source);
    if (const auto field = std::ranges::find(fields, value.name, &Part::name); field != fields.end())
      return {"attribute", (*field)->id};
  }
  return {"expression", std::string(sheet.text(value))};
}

std::string spell_value(Sheet& sheet, const ActionValue& value) {
  if (value.kind == "clear") return "clear";
  if (value.kind == "constant") return syntax::spell_string(value.text);
  if (value.kind == "attribute") return spell_source(sheet.find(value.text, Sort::Source), {});
  return value.text.empty() ? "null" : expression_of(value.text);
}

std::string spell_action(Sheet& sheet, const Action& action) {
  const std::string& kind = action.kind;
  if (kind == "abort" || kind == "delete" || kind == "stop") return kind;
  if (kind == "clear") return "clear " + checked_key(action.attribute);
  if (kind == "call") return "call " + spell_value(sheet, action.value);
  if (kind == "let") {
    require_name(action.attribute);
  } else if (kind != "set" && kind != "add" && kind != "remove") {
    throw usage_error(quote_value(kind) + " is no action");
  }
  std::string text = fmt::format("{} {} = {}", kind, checked_key(action.attribute), spell_value(sheet, action.value));
  if (action.guard.empty()) return text;
  if (action.guard != "when" && action.guard != "null" && action.guard != "empty" && action.guard != "blank")
    throw usage_error(quote_value(action.guard) + " is no guard");
  text += action.guard == "when" ? " when " + expression_of(action.when.empty() ? "true" : action.when)
                                 : " unless " + action.guard;
  return action.alternate.kind.empty() ? text : text + " else " + spell_value(sheet, action.alternate);
}

std::string spell_events(const std::vector<std::string>& events) {
  std::ranges::for_each(events, require_name);
  return events.empty() ? "" : fmt::format(" on {}", fmt::join(events, ", "));
}

}  // namespace

Condition read_condition(const Sheet& sheet, const Node& condition) {
  const Node& bare = without_brackets(condition);
  if (bare.variant != Variant::And && bare.variant != Variant::Or) return {.text = std::string(sheet.text(bare))};
  const Node& left = *bare.children[0];
  Condition group =
      left.variant == bare.variant
          ? read_condition(sheet, left)
          : Condition{bare.variant == Variant::And ? Form::All : Form::Any, "", {read_condition(sheet, left)}};
  group.parts.push_back(read_condition(sheet, *bare.children[1]));
  return group;
}

Action read_action(Sheet& sheet, const Node& node) {
  const syntax::Tree& tree = sheet.tree();
  Action action{std::string(tree.file().text(tree.tokens()[tree.token_at(node.span.begin)].span)),
                std::string(node.name)};
  if (const Node* value = node.value()) {
    action.value = node.kind == Syntax::Assign ? read_value(sheet, *value)
                                               : ActionValue{"expression", std::string(sheet.text(*value))};
  }
  const Node* guard = node.child(Syntax::Guard);
  if (!guard) return action;
  action.guard = guard->variant == Variant::When          ? "when"
                 : guard->variant == Variant::UnlessNull  ? "null"
                 : guard->variant == Variant::UnlessEmpty ? "empty"
                                                          : "blank";
  if (guard->condition()) action.when = sheet.text(*guard->condition());
  if (const Node* alternate = guard->child(syntax::Role::Else)) action.alternate = read_value(sheet, *alternate);
  return action;
}

Outcome add_rule(Sheet& sheet, const RuleChange& rule) {
  if (sheet.view().kind != Syntax::Sync) throw usage_error("only a sync has rules");
  Edit edit(sheet);
  edit.append_entries(sheet.declaration(),
                      std::array{fmt::format("rule {}{} {{}}", syntax::spell_string(rule.title.value_or("")),
                                             rule.events ? spell_events(*rule.events) : "")});
  return edit.finish({fmt::format("rule:{}", sheet.rules().size())});
}

Outcome set_rule(Sheet& sheet, const Id& id, const RuleChange& change) {
  const Node& rule = *sheet.find(id, Sort::Rule).node;
  const std::vector<const Node*> events = rule.all(Syntax::Word);
  const uint32_t after_events = events.empty() ? rule.name_span.end : events.back()->span.end;
  Edit edit(sheet);
  if (change.title) edit.replace(rule.name_span, syntax::spell_string(*change.title));
  if (change.events) edit.replace({rule.name_span.end, after_events}, spell_events(*change.events));
  if (change.condition) {
    const std::string text = spell_condition(*change.condition, Form::Expression);
    edit.replace({after_events, rule.condition() ? rule.condition()->span.end : after_events},
                 text.empty() ? "" : " when " + text);
  }
  return edit.finish({id});
}

Outcome add_action(Sheet& sheet, const Id& rule, const Action& action) {
  const Part& owner = sheet.find(rule, Sort::Rule);
  Edit edit(sheet);
  edit.append_entries(*owner.node, std::array{spell_action(sheet, action)});
  return edit.finish({fmt::format("{}:{}", rule, owner.children.size())});
}

Outcome set_action(Sheet& sheet, const Id& id, const Action& action) {
  const Node& node = *sheet.find(id, Sort::Action).node;
  Edit edit(sheet);
  edit.replace(node.span, spell_action(sheet, action));
  return edit.finish({id});
}

}  // namespace tenon::ide::canvas
