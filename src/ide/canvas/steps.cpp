#include "ide/canvas/steps.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "base/usage_error.h"
#include "ide/binders.h"
#include "ide/canvas/loose.h"
#include "ide/canvas/spelling.h"
#include "ide/refactor_guards.h"

namespace tenon::ide::canvas {
namespace {

struct StepKind {
  Syntax syntax;
  std::string_view name;
  std::string_view keywords;
  std::string_view start;  ///< What a new one says. `$` is a new name.
};

constexpr StepKind step_kinds[] = {
    {Syntax::From, "from", "from", "$ in [1]"},
    {Syntax::Join, "join"},
    {Syntax::Where, "where", "where", "true"},
    {Syntax::Let, "let", "let", "$ = null"},
    {Syntax::Require, "require", "require", R"(true else "this record is not valid")"},
    {Syntax::Group, "group", "group by"},
    {Syntax::Order, "order", "order by", "1"},
    {Syntax::Distinct, "distinct", "distinct by", "row_number()"},
    {Syntax::Limit, "limit", "limit", "1000000"},
    {Syntax::Extract, "extract", "extract"},
    {Syntax::Pause, "pause", "pause", "0ms"},
    {Syntax::Map, "map"},
    {Syntax::Into, "into"},
    {Syntax::Rejects, "rejects", "rejects into", R"(csv("out/rejected.csv"))"},
    {Syntax::SyncKey, "key", "key"},
    {Syntax::EntryName, "dn", "dn", "null"},
    {Syntax::Event, "event", "event", R"("update")"},
};

constexpr std::string_view join_kinds[] = {"inner", "left", "right", "full", "semi", "anti", "lookup", "nest"};

/// Where a step stands among the others: all that work on rows share a rank.
int rank_of(Syntax kind) {
  constexpr Syntax last[] = {Syntax::Map,       Syntax::Into,  Syntax::Rejects, Syntax::SyncKey,
                             Syntax::EntryName, Syntax::Event, Syntax::Rule};
  const auto found = std::ranges::find(last, kind);
  return found == std::end(last) ? 0 : static_cast<int>(found - last) + 1;
}

/// The checker finds what else is wrong, once the step is in its place.
std::string checked_step(std::string_view text, Syntax kind) {
  const int rank = rank_of(kind);
  const bool is_of_sync = rank >= rank_of(Syntax::SyncKey);
  parse_piece(!is_of_sync               ? "flow f { from r in s\n"
              : kind == Syntax::SyncKey ? "sync f { from r in s into t\n"
                                        : "sync f { from r in s into t key k = 1\n",
              text, is_of_sync ? R"(rule "r" {} })" : "}", "step");
  return std::string(text.substr(0, text.find_last_not_of(" \t\r\n") + 1));
}

std::span<Part* const> siblings_of(const Sheet& sheet, const Part& part) {
  return part.parent ? part.parent->children : part.sort == Sort::Rule ? sheet.rules() : sheet.steps();
}

/// The uses of a flow by other flows and tests.
std::vector<const Node*> uses_of(const Sheet& sheet) {
  std::vector<const Node*> uses;
  syntax::walk(sheet.tree().root(), [&](const Node& node) {
    const bool is_namesake = node.kind == Syntax::Name && node.name == sheet.view().name;
    if (is_namesake && !binder_of(node) && node.parent->kind != Syntax::Into && node.parent->kind != Syntax::Rejects)
      uses.push_back(&node);
  });
  return uses;
}

void require_flow(const Sheet& sheet) {
  if (sheet.view().kind == Syntax::Function) throw usage_error("this works on a flow or sync, not on a function");
}

}  // namespace

std::string_view step_kind(const Node& step) {
  return std::ranges::find(step_kinds, step.kind, &StepKind::syntax)->name;
}

std::string_view join_kind(const Node& join) {
  return join_kinds[std::to_underlying(join.variant) - std::to_underlying(Variant::Inner)];
}

std::string join_keywords(std::string_view kind) {
  if (std::ranges::count(join_kinds, kind) == 0) throw usage_error(quote_value(kind) + " is no kind of join");
  return kind == "inner"                      ? "join"
         : kind == "lookup" || kind == "nest" ? std::string(kind)
                                              : fmt::format("{} join", kind);
}

bool is_union(const Node& input) { return input.kind == Syntax::Call && input.name == "union"; }

Span span_without_label(const syntax::Tree& tree, const Node& step) {
  const Node* label = step.child(Syntax::Label);
  return {label ? std::min(tree.tokens()[tree.token_at(label->span.end)].span.begin, step.span.end) : step.span.begin,
          step.span.end};
}

Outcome add_step(Sheet& sheet, std::string_view kind, std::string_view text, const Id& after, const Id& loop) {
  const StepKind* wanted = std::ranges::find(step_kinds, kind, &StepKind::name);
  if (wanted == std::end(step_kinds) || wanted->keywords.empty()) throw usage_error(quote_value(kind) + " is no step");
  std::string rest(text.empty() ? wanted->start : text);
  if (text.empty() && rest.starts_with('$')) {
    rest.replace(0, 1, fresh_name("value", [&](const std::string& name) { return sheet.is_taken(name); }));
  }
  const bool has_no_key = wanted->syntax == Syntax::Group && (rest.empty() || rest == "all");
  const std::string step =
      checked_step(has_no_key ? "group all" : fmt::format("{} {}", wanted->keywords, rest), wanted->syntax);
  Edit edit(sheet);
  if (sheet.view().kind == Syntax::Function && loop.empty()) {
    if (wanted->syntax != Syntax::Let) throw usage_error("a function has no steps but `let`");
    edit.add_function_part(step, true);
    return edit.finish();
  }
  const Part* previous = after.empty() ? nullptr : &sheet.find(after, Sort::Step);
  const Part* owner = previous ? previous->loop : loop.empty() ? nullptr : &sheet.find(loop, Sort::Loop);
  const Node& holder = owner ? *owner->node : sheet.declaration();
  const int rank = rank_of(wanted->syntax);
  if (rank > 0 && (owner || (rank >= rank_of(Syntax::SyncKey) && holder.kind != Syntax::Sync)))
    throw refusal(fmt::format("`{}` has no place here", wanted->keywords));
  if (rank > 0 && wanted->syntax != Syntax::SyncKey && holder.child(wanted->syntax))
    throw refusal(fmt::format("there is a `{}` already", wanted->keywords), "change that one");
  const bool goes_last = !previous || rank > 0 || rank_of(previous->node->kind) > 0;
  auto next = std::ranges::find_if(holder.children, [&](const Node* node) {
    return goes_last ? rank_of(node->kind) > rank : node->span.begin > previous->node->span.begin;
  });
  while (goes_last && next != holder.children.begin() && is_loose(*next[-1])) --next;
  edit.insert_before(holder, next == holder.children.end() ? nullptr : *next, step);
  const auto steps = owner ? std::span<Part* const>(owner->children) : sheet.steps();
  const auto index = std::ranges::count_if(steps, [&](const Part* each) {
    return next == holder.children.end() || each->node->span.begin < (*next)->span.begin;
  });
  return edit.finish({fmt::format("{}step:{}", owner ? owner->id : "", index)});
}

Outcome set_step(Sheet& sheet, const Id& id, std::string_view text) {
  const Node& step = *sheet.find(id, Sort::Step).node;
  Edit edit(sheet);
  edit.replace(span_without_label(sheet.tree(), step), checked_step(text, step.kind));
  return edit.finish({id});
}

Outcome label_step(Sheet& sheet, const Id& id, std::string_view label) {
  const Node& step = *sheet.find(id, Sort::Step).node;
  if (!step.is_step() || (step.parent->kind != Syntax::Flow && step.parent->kind != Syntax::Sync))
    throw refusal("this step cannot have a name");
  if (!label.empty()) require_name(label);
  Edit edit(sheet);
  edit.replace({step.span.begin, span_without_label(sheet.tree(), step).begin},
               label.empty() ? "" : fmt::format("{}: ", label));
  return edit.finish({id});
}

Outcome move_part(Sheet& sheet, const Id& id, bool is_up) {
  const Part& part = sheet.find(id);
  if (part.sort != Sort::Step && part.sort != Sort::Rule && part.sort != Sort::Action)
    throw usage_error("only a step, rule or action can be moved");
  const std::span<Part* const> siblings = siblings_of(sheet, part);
  const auto place = std::ranges::find(siblings, &part);
  if (is_up ? place == siblings.begin() : place + 1 == siblings.end()) return {.select = {id}};
  const Node& upper = *place[-is_up]->node;
  const Node& lower = *place[!is_up]->node;
  if (part.sort == Sort::Step && rank_of(upper.kind) != rank_of(lower.kind)) return {.select = {id}};
  Edit edit(sheet);
  if (&upper == upper.parent->child(Syntax::From) && lower.kind != Syntax::From) {
    if (lower.kind != Syntax::Join) throw refusal("the first step is the one that reads the rows");
    edit.replace(upper.name_span, lower.name);
    edit.replace(lower.name_span, upper.name);
    edit.swap(*upper.value(), *lower.value());
  } else {
    edit.swap(upper, lower);
  }
  return edit.finish({place[is_up ? -1 : 1]->id});
}

Outcome move_union_input(Sheet& sheet, const Id& id, size_t index, int by) {
  const Node* input = sheet.find(id, Sort::Step).node->value();
  if (!input || !is_union(*input) || index >= input->children.size()) throw usage_error("there is no such input");
  const auto inputs = input->children;
  Edit edit(sheet);
  if (by != 0) {
    const size_t other = by < 0 ? index - 1 : index + 1;
    if (other < inputs.size()) edit.swap(*inputs[index], *inputs[other]);
  } else if (inputs.size() == 2) {
    edit.replace(input->span, sheet.text(*inputs[1 - index]->value()));
  } else {
    edit.remove_entries(inputs.subspan(index, 1));
  }
  return edit.finish({id});
}

Outcome set_join(Sheet& sheet, const Id& id, std::string_view kind) {
  const Node& step = *sheet.find(id, Sort::Step).node;
  if (step.kind != Syntax::Join) throw usage_error("this step is no join");
  Edit edit(sheet);
  edit.replace({span_without_label(sheet.tree(), step).begin, step.name_span.begin}, join_keywords(kind) + ' ');
  return edit.finish({id});
}

Outcome set_descending(Sheet& sheet, const Id& id, bool is_descending) {
  const Node& key = *sheet.find(id, Sort::Slot).owner;
  if (key.kind != Syntax::SortKey) throw usage_error("this is no key of an `order by`");
  Edit edit(sheet);
  edit.replace({key.value()->span.end, key.span.end}, is_descending ? " desc" : "");
  return edit.finish({id});
}

Outcome rename_view(Sheet& sheet, const std::string& name) {
  require_flow(sheet);
  if (name == sheet.view().name) return {};
  require_name(name);
  bool is_taken = std::ranges::count(sheet.tree().root().children, name, &Node::name) > 0;
  syntax::walk(sheet.tree().root(), [&](const Node& node) { is_taken |= is_binder(node) && node.name == name; });
  if (is_taken) throw refusal(fmt::format("the name `{}` is in use", name));
  Edit edit(sheet);
  edit.replace(sheet.declaration().name_span, name);
  for (const Node* use : uses_of(sheet)) edit.set_expression(*use, name);
  Outcome outcome = edit.finish();
  outcome.open = sheet.view();
  outcome.open->name = name;
  return outcome;
}

Outcome delete_view(Sheet& sheet) {
  require_flow(sheet);
  for (const Node* use : uses_of(sheet)) {
    if (contains(sheet.declaration().span, use->span)) continue;
    throw refusal(fmt::format("`{}` is used in line {}", use->name, sheet.tree().location(*use).line()),
                  "remove that use first");
  }
  Edit edit(sheet);
  edit.remove(sheet.declaration());
  return edit.finish();
}

}  // namespace tenon::ide::canvas
