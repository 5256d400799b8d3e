#include "ide/canvas/linking.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <ranges>

#include "base/usage_error.h"
#include "check/type_parts.h"
#include "functions/builtin.h"
#include "ide/canvas/loose.h"
#include "ide/canvas/proposals.h"
#include "ide/canvas/spelling.h"
#include "ide/canvas/wiring.h"
#include "syntax/parser.h"

namespace tenon::ide::canvas {
namespace {

bool holds_records(const Type& type) { return type.is(Kind::List) && type.item().is(Kind::Record); }

const Part& outermost(const Part& part) { return part.parent ? outermost(*part.parent) : part; }

bool depends_on(const Part& box, const Part& input) {
  return std::ranges::any_of(box.children, [&](const Part* own) {
    return own == &input || (own->feed && own->feed->sort == Sort::Box && depends_on(*own->feed, input));
  });
}

/// The source field that is deepest in lists, of those that feed the box.
const Part* deepest_source(const Part& box) {
  const auto depth = [](const Part* field) {
    int lists = field ? 0 : -1;
    for (; field && field->parent; field = field->parent) lists += field->parent->is_list();
    return lists;
  };
  const Part* deepest = nullptr;
  for (const Part* input : box.children) {
    const Part* found = own_box(*input) ? deepest_source(*input->feed) : input->feed;
    if (found && found->sort == Sort::Source && depth(found) > depth(deepest)) deepest = found;
  }
  return deepest;
}

/// Whether the expression is worked out for every row, so that a `let` may do it instead.
bool is_unconditional(const Node& expression) {
  const Node& outer = *expression.parent;
  if (outer.kind == Syntax::Map || outer.kind == Syntax::Return) return outer.parent->kind != Syntax::Query;
  const bool may_skip = outer.kind == Syntax::If || outer.variant == Variant::And || outer.variant == Variant::Or ||
                        outer.variant == Variant::Fallback ||
                        (outer.kind == Syntax::Call && (outer.name == "try" || outer.name == "switch"));
  return !may_skip && !outer.is_step() && outer.parent && is_unconditional(outer);
}

Part& find_place(Sheet& sheet, const Id& id) {
  Part& place = sheet.find(id);
  if (!place.takes_link()) throw usage_error("a link ends at a box's input or a field of the target");
  return place;
}

Part& find_output(Sheet& sheet, const Id& id) {
  Part& output = sheet.find(id);
  if (output.sort != Sort::Source && output.sort != Sort::Box) throw usage_error("a link starts at a source or a box");
  return output;
}

class Linker {
 public:
  explicit Linker(Sheet& sheet) : sheet_(sheet), edit_(sheet), wiring_(sheet, edit_) {}

  Edit& edit() { return edit_; }
  Wiring& wiring() { return wiring_; }

  struct Given {
    std::string text;
    Type type;
  };

  /// How the place, or with none a loose box, would name the output. A loose box is moved, and any other shared.
  Given take(const Part& from, const Part* to) {
    if (from.sort == Sort::Source) {
      const Reach reach = to ? wiring_.approach(*to, &from) : Reach();
      return {spell_source(from, reach), type_in_reach(from, reach)};
    }
    if (to && depends_on(from, *to)) throw refusal("a box cannot feed itself");
    if (!from.name.empty()) {
      const Node* user = to && to->sort == Sort::Input ? outermost(*to).owner : nullptr;
      if (user && user->kind == Syntax::Let && user->span.begin < from.node->span.begin)
        throw refusal(fmt::format("`{}` is worked out later than `{}`", from.name, user->name), "move its step up");
      return {from.name, from.type};
    }
    // A box that does not take the lists that it is given is meant for their items.
    const bool is_for_items = !check::is_sound(from.type) || from.loop;
    const Reach reach = to ? wiring_.approach(*to, is_for_items ? deepest_source(from) : nullptr) : Reach();
    const std::string text = spell_box(sheet_, from, is_for_items ? reach : Reach());
    if (from.is_loose && moved_.insert(&from).second) edit_.remove_loose(from);
    const bool is_displaced = to && to->node && contains(to->node->span, from.node->span);
    if (is_displaced) moved_.insert(&from);
    const bool may_share = to && !is_displaced && !from.is_loose && !is_literal(*from.node) &&
                           is_unconditional(*from.node) && outermost(*to).sort == Sort::Target;
    return {may_share ? share(from, text) : text, from.type};
  }

  /// Gives the place a new value. The boxes that it had become loose.
  void put(const Part& to, const std::string& text, bool keeps_boxes = false) {
    const Part* displaced = own_box(to);
    if (displaced && !keeps_boxes && !moved_.contains(displaced) && !is_literal(*displaced->node))
      edit_.add_loose(spell_box(sheet_, *displaced, {}, moved_));
    wiring_.assign(to, text);
  }

  std::vector<Outcome::Offer> link(Part& from, Part& to, const std::string& convert) {
    if (to.feed == &from && convert.empty()) return {};
    if (to.sort == Sort::Target && convert.empty() && link_parts(from, to)) return {};
    const Given given = take(from, &to);
    if (convert.empty()) {
      std::vector<Outcome::Offer> offers = to.sort == Sort::Input ? offers_for_input(from, to, given)
                                           : to.is_declared && !fits(given.type, to.type)
                                               ? offers_for_field(to, given)
                                               : std::vector<Outcome::Offer>();
      if (!offers.empty()) return offers;
    }
    put(to, converted(convert, given.text));
    return {};
  }

  Outcome finish(std::vector<Id> select = {}) {
    wiring_.flush();
    return edit_.finish(std::move(select));
  }

 private:
  std::string share(const Part& box, const std::string& text) {
    const auto [known, is_new] = shared_.try_emplace(&box);
    if (!is_new) return known->second;
    const std::string like = box.parent->sort == Sort::Target && box.parent->parent ? box.parent->name : "value";
    known->second = fresh_name(like, [&](const std::string& name) {
      return sheet_.is_taken(name) || std::ranges::count(shared_ | std::views::values, name) > 0;
    });
    edit_.add_above_focus(fmt::format("let {} = {}", known->second, text));
    edit_.set_expression(*box.node, known->second);
    return known->second;
  }

  /// For a link that means more than one value: a loop, the fields of a record, or a new field.
  bool link_parts(Part& from, Part& to) {
    const bool is_source = from.sort == Sort::Source;
    const bool is_last = sheet_.view().step.empty();
    const bool takes_records = holds_records(to.type) || to.link == LinkKind::Loop || (!to.is_declared && !to.record());
    if (is_source && is_last && sheet_.rules().empty() && to.parent && holds_records(from.type) && takes_records) {
      if (own_box(to)) edit_.add_loose(spell_box(sheet_, *to.feed, {}));
      wiring_.loop(to, from);
      if (to.is_declared || to.body != to.node) return link_namesakes(from, to), true;
      const Reach reach = wiring_.approach(Part{.sort = Sort::Target, .parent = &to}, nullptr);
      for (const Part* field : sheet_.children_of(from)) {
        if (!check::has_part(field->type, &Type::is_lazy))
          wiring_.add_field(to, field->name, spell_source(*field, reach));
      }
      return true;
    }
    if (is_source && from.type.is(Kind::Record) && to.type.is(Kind::Record) && to.is_declared) {
      if (!link_namesakes(from, to)) throw refusal("no free fields have the same names", "link them one by one");
      return true;
    }
    const bool is_function_result = !to.parent && sheet_.view().kind == Syntax::Function && !to.record();
    if (to.is_declared || !sheet_.is_editable(to) || is_function_result) return false;
    const bool takes_all = is_source && is_last && !from.parent && from.type.is(Kind::Record);
    for (const Part* each : takes_all ? sheet_.children_of(from) : std::vector{&from}) {
      std::string name = each->name.empty() ? "value" : each->name.substr(each->name.starts_with('$'));
      const auto is_taken = [&](const std::string& key) { return std::ranges::count(to.children, key, &Part::name); };
      if (is_taken(name) && takes_all) continue;
      if (is_taken(name)) name = fresh_name(name, is_taken);
      const Part child{.sort = Sort::Target, .parent = &to};
      wiring_.add_field(to, name, take(*each, &child).text);
    }
    return true;
  }

  bool link_namesakes(Part& from, Part& to) {
    bool has_linked = false;
    for (const Proposal& proposal : propose_links(sheet_, &from, to)) {
      if (proposal.score < 1 || !proposal.convert.empty()) continue;
      put(*proposal.to, take(*proposal.from, proposal.to).text);
      has_linked = true;
    }
    return has_linked;
  }

  static std::vector<Outcome::Offer> offers_for_field(const Part& to, const Given& given) {
    std::vector<Outcome::Offer> offers = conversions(given.type, to.type);
    if (!offers.empty()) return offers;
    throw refusal(
        fmt::format("`{}` takes {}, and this is {}", to.name, check::describe(to.type), check::describe(given.type)),
        to.type.is_nested() || given.type.is_nested() ? "link the fields within" : "put a function between");
  }

  /// The checker knows best what an input takes, so it is asked about each conversion.
  std::vector<Outcome::Offer> offers_for_input(const Part& from, const Part& to, const Given& given) {
    std::vector<Outcome::Offer> offers;
    const bool awaits_loop = outermost(to).is_loose && from.sort == Sort::Source && given.type != from.type;
    if (!check::is_sound(to.parent->type) || !check::is_sound(given.type) || awaits_loop || accepts(to, given.text))
      return offers;
    for (const Type& wanted : {Type(Kind::Text), Type(Kind::Int), Type::decimal(18, 2), Type(Kind::Date),
                               Type(Kind::Bool), Type::list(given.type)}) {
      for (Outcome::Offer& offer : conversions(given.type, wanted)) {
        const bool is_new = std::ranges::count(offers, offer.label, &Outcome::Offer::label) == 0;
        if (is_new && accepts(to, converted(offer.convert, given.text))) offers.push_back(std::move(offer));
      }
    }
    return offers;
  }

  bool accepts(const Part& input, const std::string& text) {
    Edit trial(sheet_);
    Wiring(sheet_, trial).assign(input, text);
    const Changes changes = trial.finish().changes;
    if (changes.empty()) return true;
    const std::unique_ptr<syntax::Tree> tree =
        syntax::parse(SourceFile(sheet_.file().file().path(), changes[0].after()));
    const project::Scope scope(sheet_.workspace(), sheet_.file().path(), parse_with_loose_boxes(*tree));
    const Node& box = *input.parent->node;
    bool is_sound = true;
    for (const auto& [node, type] : check::take_notes(scope, sheet_.environment()).types) {
      const bool is_box = node->span.begin == box.span.begin && node->kind == box.kind && node->name == box.name &&
                          node->enclosing(Syntax::Script) == &scope.tree().root();
      if (is_box) is_sound &= check::is_sound(type);
    }
    return is_sound;
  }

  Sheet& sheet_;
  Edit edit_;
  Wiring wiring_;
  std::set<const Part*> moved_;
  std::map<const Part*, std::string> shared_;
};

/// A call of the function with `null` for each input that it needs, but for the first.
std::string spell_call(const Sheet& sheet, std::string_view name, const std::string& first) {
  if (name == "if") return fmt::format("if {} then null else null", as_operand(first));
  if (name == "is null") return as_operand(first) + " is null";
  if (name == "not" || name == "negate") return (name == "not" ? "not " : "-") + as_operand(first);
  size_t count = 0;
  if (const project::Definition function = sheet.scope().resolve(Syntax::Function, name).definition) {
    const std::vector<const Node*> parameters = function.node->all(Syntax::Parameter);
    for (size_t index = 0; index < parameters.size(); ++index) {
      if (!parameters[index]->value() || (index == 0 && first != "null")) count = index + 1;
    }
  } else if (const functions::Builtin* builtin = functions::find_builtin(name)) {
    if (builtin->group == "Operators")
      return fmt::format("{} {} {}", as_operand(first), name, name == "in" ? "[]" : "null");
    if (name == "decimal") return fmt::format("decimal({}, 18, 2)", first);
    count = std::ranges::count(builtin->parameters, false, &functions::Parameter::optional);
    if (count == 0 && first != "null" && !builtin->parameters.empty()) count = 1;
  } else {
    throw usage_error(fmt::format("there is no function {}", quote_value(name)));
  }
  std::vector<std::string> arguments(count, "null");
  if (count > 0) arguments[0] = first;
  return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

}  // namespace

Outcome link(Sheet& sheet, std::span<const Link> links) {
  Linker linker(sheet);
  std::set<Id> linked;
  for (const Link& each : links) {
    Part& from = find_output(sheet, each.from);
    Part& to = find_place(sheet, each.to);
    if (!linked.insert(each.to).second) continue;
    std::vector<Outcome::Offer> offers = linker.link(from, to, each.convert);
    if (offers.empty()) continue;
    if (links.size() == 1) return {.offers = std::move(offers)};
    linker.link(from, to, "none");
  }
  return linker.finish();
}

Outcome add_box(Sheet& sheet, std::string_view function, const Id& from, const Id& to) {
  Linker linker(sheet);
  const Part* place = to.empty() ? nullptr : &find_place(sheet, to);
  const bool takes_over = from.empty() && place && !is_null(place->node);
  std::string first = takes_over ? one_line(sheet.text(*place->node)) : "null";
  if (!from.empty()) first = linker.take(find_output(sheet, from), place).text;
  const std::string call = spell_call(sheet, function, first);
  if (const size_t colons = function.find("::"); colons != function.npos) {
    linker.edit().require(function.substr(0, colons));
  }
  if (!place) return linker.finish({linker.edit().add_loose(call)});
  linker.wiring().approach(*place, nullptr);
  linker.put(*place, call, takes_over && call.contains(first));
  return linker.finish({to + "~"});
}

Outcome add_expression(Sheet& sheet, std::string_view text, const Id& to) {
  Linker linker(sheet);
  if (!to.empty()) {
    const Part& place = find_place(sheet, to);
    linker.wiring().approach(place, nullptr);
    linker.put(place, checked_expression(text));
    return linker.finish({to + "~"});
  }
  std::vector<std::string> expressions;
  try {
    for (const auto line : std::views::split(text, '\n')) {
      if (!line.empty()) expressions.push_back(checked_expression(std::string_view(line)));
    }
  } catch (const Failure&) {
    expressions = {checked_expression(text)};
  }
  std::vector<Id> boxes;
  for (const std::string& expression : expressions) boxes.push_back(linker.edit().add_loose(expression));
  return linker.finish(boxes);
}

Outcome set_expression(Sheet& sheet, const Id& id, std::string_view text) {
  Linker linker(sheet);
  const Part& part = sheet.find(id);
  const std::string expression = text.find_first_not_of(" \t\r\n") == text.npos ? "null" : checked_expression(text);
  if (part.sort == Sort::Box) {
    linker.edit().set_expression(*part.node, expression);
  } else {
    linker.wiring().approach(find_place(sheet, id), nullptr);
    linker.put(part, expression, true);
  }
  return linker.finish({id});
}

Outcome set_comment(Sheet& sheet, const Id& id, std::string_view comment) {
  const Node* node = &sheet.declaration();
  if (!id.empty()) {
    const Part& part = sheet.find(id);
    if (outermost(part).is_loose) throw refusal("a box takes a comment once it is linked");
    node = part.sort == Sort::Source ? part.declaration : part.sort == Sort::Target ? part.owner : part.node;
    if (part.sort == Sort::Box) node = comment_holder(part);
    if (!node) throw refusal("a field takes a comment once it is linked");
  }
  Edit edit(sheet);
  edit.set_doc(*node, comment);
  return edit.finish();
}

}  // namespace tenon::ide::canvas
