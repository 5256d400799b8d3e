#include "ide/canvas/wiring.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/usage_error.h"
#include "check/type_parts.h"
#include "ide/canvas/spelling.h"

namespace tenon::ide::canvas {
namespace {

/// The fields above one, outermost first.
std::vector<const Part*> fields_above(const Part& field) {
  std::vector<const Part*> above;
  for (const Part* next = field.parent; next && next->sort == field.sort; next = next->parent) above.push_back(next);
  std::ranges::reverse(above);
  return above;
}

/// The outermost list above the field that no loop runs over.
const Part* open_list(const Part& field, const Reach& reach) {
  const Part* list = nullptr;
  for (const Part* above = field.parent; above && !reach.contains(above); above = above->parent) {
    if (above->is_list()) list = above;
  }
  return list;
}

bool is_loop(const Part& field) { return field.link == LinkKind::Loop; }

bool is_empty_list(const Part& field) {
  if (!field.is_list() || is_loop(field)) return false;
  if (!field.record()) return is_null(field.node) && !field.feed;
  return std::ranges::all_of(field.record()->children, [](const Node* member) { return is_null(member->value()); });
}

void respell(const Sheet& sheet, const Part& box, const Reach& reach, const std::set<const Part*>& dropped,
             std::vector<TextEdit>& edits) {
  for (const Part* input : box.children) {
    if (!input->node) continue;
    const Part* inner = own_box(*input);
    if (dropped.contains(input) || dropped.contains(input->feed)) {
      edits.push_back(replacement(*input->node, "null", box.node));
    } else if (inner) {
      respell(sheet, *inner, reach, dropped, edits);
    } else if (input->feed && input->feed->sort == Sort::Source) {
      // A list that the box takes whole stays one.
      const bool is_whole = input->feed->is_list() && sheet.type_of(input->node).is(Kind::List);
      Reach outer = reach;
      if (is_whole) outer.erase(input->feed);
      edits.push_back(replacement(*input->node, spell_source(*input->feed, outer), box.node));
    }
  }
}

bool takes_inserts(const Node& rule) {
  const std::vector<const Node*> events = rule.all(Syntax::Word);
  return !rule.condition() && !rule.child(Syntax::Verdict) &&
         (events.empty() || std::ranges::count(events, "insert", &Node::name) > 0);
}

}  // namespace

std::string spell_source(const Part& field, const Reach& reach) {
  if (const auto item = reach.find(&field); item != reach.end()) return item->second;
  if (!field.parent) return field.name;
  return fmt::format("{}.{}", spell_source(*field.parent, reach), syntax::spell_key(field.name));
}

Type type_in_reach(const Part& field, const Reach& reach) {
  Type type = check::plain_type(field.type);
  if (reach.contains(&field)) return type.is(Kind::List) ? type.item() : type;
  for (const Part* above = field.parent; above && !reach.contains(above); above = above->parent) {
    if (above->is_list()) type = Type::list(type);
  }
  return type;
}

const Part* own_box(const Part& place) {
  return place.feed && place.feed->sort == Sort::Box && place.feed->parent == &place ? place.feed : nullptr;
}

std::string spell_box(const Sheet& sheet, const Part& box, const Reach& reach, const std::set<const Part*>& dropped) {
  std::vector<TextEdit> edits;
  respell(sheet, box, reach, dropped, edits);
  settle_edits(edits);
  return one_line(apply_edits(sheet.file().file().text(), box.node->span, edits));
}

Wiring::Plan& Wiring::plan(const Part& field) {
  const auto [planned, is_new] = plans_.try_emplace(&field);
  if (!is_new) return planned->second;
  order_.push_back(&field);
  if (field.parent && !field.node) plan(*field.parent).children.push_back(&field);
  return planned->second;
}

std::string Wiring::item_name(const Part& list) {
  std::string_view like = list.name;
  if (like.size() > 3 && like.ends_with('s') && !like.ends_with("ss")) like.remove_suffix(1);
  const std::string name = fresh_name(like.size() < 3 ? "item" : like, [&](const std::string& candidate) {
    return new_names_.contains(candidate) || sheet_.is_taken(candidate);
  });
  return *new_names_.insert(name).first;
}

Reach Wiring::approach(const Part& place, const Part* source) {
  Reach reach;
  const auto enter = [&](const Part* loop) {
    for (; loop; loop = loop->loop) reach.insert(loop->items.begin(), loop->items.end());
  };
  if (place.sort != Sort::Target) {
    enter(place.loop);
    return reach;
  }
  for (const Part* above : fields_above(place)) {
    const auto planned = plans_.find(above);
    const Part* list = source ? open_list(*source, reach) : nullptr;
    if (planned != plans_.end() && planned->second.list) {
      reach[planned->second.list] = planned->second.item;
    } else if (is_loop(*above)) {
      enter(&sheet_.find(above->id + "*"));
    } else if (above->is_list() && !above->record() && above->feed && above->feed->sort == Sort::Source) {
      loop(*above, *above->feed);
      plan(*above).added.push_back("..." + plan(*above).item);
      reach[above->feed] = plan(*above).item;
    } else if (list && is_empty_list(*above)) {
      loop(*above, *list);
      reach[list] = plan(*above).item;
    }
  }
  return reach;
}

void Wiring::loop(const Part& list, const Part& source) {
  Reach reach = approach(list, &source);
  reach.erase(&source);
  if (is_loop(list)) {
    const Node& first = *without_brackets(*list.node).child(Syntax::From);
    plan(list).list = &source;
    plan(list).item = first.name;
    return edit_.set_expression(*first.value(), spell_source(source, reach));
  }
  Plan& planned = plan(list);
  // Lists within lists are flattened.
  for (bool is_last = false; !is_last;) {
    const Part* outer = open_list(source, reach);
    is_last = !outer;
    planned.list = outer ? outer : &source;
    planned.item = item_name(*planned.list);
    planned.head += fmt::format("from {} in {} ", planned.item, spell_source(*planned.list, reach));
    reach[planned.list] = planned.item;
  }
  planned.head += "map ";
}

void Wiring::assign(const Part& place, std::string text) {
  if (place.sort == Sort::Input) return assign_input(place, text);
  if (place.node && !place.node->damaged && (place.sort == Sort::Slot || place.parent))
    return edit_.set_expression(*place.node, text);
  const View& view = sheet_.view();
  if (view.step.empty() && view.kind != Syntax::Sync) {
    plan(place).text = one_line(text);
  } else if (!place.parent) {
    throw usage_error("link to one of its fields");
  } else {
    view.step.empty() ? assign_attribute(place.name, text) : assign_key(place, text);
  }
}

void Wiring::assign_input(const Part& input, const std::string& text) {
  if (input.node) return edit_.set_expression(*input.node, text);
  const std::string value = one_line(text);
  const auto is_skipped = [&](const Part* earlier) { return !earlier->node || !earlier->node->parent->name.empty(); };
  const std::vector<Part*>& inputs = input.parent->children;
  const bool is_next = std::none_of(inputs.begin(), std::ranges::find(inputs, &input), is_skipped);
  const bool by_position = is_next && (input.is_item || !input.is_optional);
  edit_.append_argument(*input.owner, by_position ? value : fmt::format("{}: {}", input.name, value));
}

void Wiring::assign_key(const Part& field, const std::string& text) {
  const bool is_path = text.find_first_of(" ") == std::string::npos;
  keys_.push_back(fmt::format("{} == {}", spell_source(field, {}), is_path ? text : as_operand(one_line(text))));
}

void Wiring::assign_attribute(const std::string& name, const std::string& text) {
  actions_.push_back(fmt::format("set {} = {}", syntax::spell_key(name), one_line(text)));
}

void Wiring::add_field(const Part& record, const std::string& name, const std::string& text) {
  if (sheet_.view().step.empty() && sheet_.view().kind == Syntax::Sync) return assign_attribute(name, text);
  if (sheet_.view().step.empty()) return plan(record).added.push_back(spell_member(name, text));
  const Node& step = *sheet_.focus();
  if (step.kind != Syntax::Group) return edit_.insert(step.span.end, ", " + text);
  const std::string key = fresh_name(name, [&](const std::string& candidate) { return sheet_.is_taken(candidate); });
  if (step.child(Syntax::Binding)) return edit_.insert(step.span.end, fmt::format(", {} = {}", key, text));
  constexpr uint32_t length_of_all = 3;
  edit_.replace({step.span.end - length_of_all, step.span.end}, fmt::format("by {} = {}", key, text));
}

std::vector<std::string> Wiring::members(const Plan& planned) {
  std::vector<std::string> all = planned.added;
  for (const Part* child : planned.children) all.push_back(spell_member(child->name, spell(*child)));
  return all;
}

std::string Wiring::spell_body(const Part& field) {
  const Plan& planned = plans_.at(&field);
  if (!planned.text.empty()) return planned.text;
  std::vector<std::string> all = members(planned);
  const bool is_mapped = !is_null(field.body) && field.body != field.node;
  if (is_mapped || (!is_null(field.node) && field.type.is(Kind::Record))) {
    all.insert(all.begin(), "..." + as_operand(one_line(sheet_.text(*field.body))));
  } else if (field.link == LinkKind::Spread && field.feed->sort == Sort::Source && field.type.is(Kind::Record)) {
    all.insert(all.begin(), "..." + spell_source(*field.feed, approach(field, nullptr)));
  } else if (!is_null(field.node) && planned.head.empty()) {
    throw refusal(fmt::format("`{}` gets its value as a whole", field.name), "remove that link first");
  }
  const bool is_whole_row = !field.parent && !all.empty();
  return is_whole_row ? indented(fmt::format("{{\n{}", fmt::join(all, "\n")), "  ") + "\n}" : spell_record(all);
}

std::string Wiring::spell(const Part& field) {
  const Plan& planned = plans_.at(&field);
  const std::string body = spell_body(field);
  const bool is_single = field.is_list() && planned.head.empty() && planned.text.empty();
  return is_single ? fmt::format("[{}]", body) : planned.head + body;
}

void Wiring::write(const Part& field) {
  const Plan planned = plans_.at(&field);
  if (!field.node) {
    const Node& holder = sheet_.declaration();
    if (holder.kind != Syntax::Function) return edit_.insert_before(holder, sheet_.focus(), "map " + spell(field));
    if (holder.child(Syntax::Lua)) throw refusal("this function is written in Lua", "remove its Lua body first");
    return edit_.add_function_part("return " + spell(field), false);
  }
  const std::string_view margin = edit_.margin(*field.node);
  if (!planned.text.empty() || (!field.record() && !is_loop(field))) {
    return edit_.set_expression(*field.node, indented(spell(field), margin));
  }
  if (!planned.head.empty() && field.body != field.node) {
    edit_.replace({field.node->span.begin, field.body->span.begin}, planned.head);
    edit_.replace({field.body->span.end, field.node->span.end}, "");
  } else if (!planned.head.empty()) {
    edit_.insert(field.node->span.begin, planned.head);
  }
  if (planned.children.empty() && planned.added.empty()) return;
  if (field.record()) return edit_.append_entries(*field.record(), members(planned));
  edit_.set_expression(*field.body, indented(spell_body(field), margin));
}

void Wiring::flush() {
  for (const Part* field : std::vector(order_)) {
    if (field->node || !field->parent) write(*field);
  }
  if (!keys_.empty()) {
    const Node& condition = *sheet_.focus()->condition();
    const std::string keys = fmt::to_string(fmt::join(keys_, " and "));
    const bool is_loose = condition.variant == Variant::Or || condition.kind == Syntax::If;
    if (is_loose) edit_.insert(condition.span.begin, "(");
    condition.kind == Syntax::Constant ? edit_.replace(condition.span, keys)
                                       : edit_.insert(condition.span.end, (is_loose ? ") and " : " and ") + keys);
  }
  if (actions_.empty()) return;
  const std::vector<const Node*> rules = sheet_.declaration().all(Syntax::Rule);
  const auto rule = std::ranges::find_if(rules, [](const Node* each) { return takes_inserts(*each); });
  if (rule != rules.end()) return edit_.append_entries(**rule, actions_);
  const std::string text = fmt::format("rule \"map\" {{\n  {}\n}}", fmt::join(actions_, "\n  "));
  edit_.append_entries(sheet_.declaration(), std::array{text});
}

}  // namespace tenon::ide::canvas
