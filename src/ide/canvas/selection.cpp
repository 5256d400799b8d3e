#include "ide/canvas/selection.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "base/usage_error.h"
#include "check/type_parts.h"
#include "ide/canvas/spelling.h"
#include "ide/canvas/wiring.h"
#include "ide/refactor_guards.h"

namespace tenon::ide::canvas {
namespace {

using Parts = std::set<const Part*>;

bool is_key_list(const Node& step) {
  return step.kind == Syntax::Group || step.kind == Syntax::Order || step.kind == Syntax::Distinct;
}

class Deletion {
 public:
  Deletion(Sheet& sheet, std::span<const Id> ids) : sheet_(sheet), edit_(sheet), wiring_(sheet, edit_) {
    for (const Id& id : ids) {
      const Part& part = sheet.find(id);
      gone_.insert(part.sort == Sort::Loop ? part.parent : &part);
    }
  }

  Outcome finish() {
    // Parts are listed before those within them, whose text goes with theirs.
    for (const Part& part : sheet_.parts()) {
      const bool is_gone =
          gone_.contains(&part) || (part.takes_link() && gone_.contains(part.feed) && part.feed->sort == Sort::Box);
      if (is_gone && !is_within_removed(part)) remove(part);
    }
    remove_emptied_records();
    remove_keys();
    edit_.remove_entries(entries_);
    for (const std::string& text : orphans_) edit_.add_loose(text);
    wiring_.flush();
    return edit_.finish();
  }

 private:
  bool is_within_removed(const Part& part) const {
    return part.node && std::ranges::any_of(removed_, [&](Span span) { return contains(span, part.node->span); });
  }

  /// A sync needs a key and a rule.
  bool is_last_of_its_kind(const Part& part) const {
    const Syntax kind = part.node->kind;
    return (kind == Syntax::SyncKey || kind == Syntax::Rule) &&
           std::ranges::none_of(sheet_.parts(), [&](const Part& other) {
             return other.node && other.node->kind == kind && !gone_.contains(&other);
           });
  }

  void remove_emptied_records() {
    for (size_t index = 0; index < entries_.size(); ++index) {
      const Node* record = entries_[index]->parent;
      const auto is_gone = [&](const Node* member) { return std::ranges::count(entries_, member) > 0; };
      if (record->kind != Syntax::Record || record->parent->kind != Syntax::Member || is_gone(record->parent)) continue;
      if (std::ranges::all_of(record->children, is_gone)) entries_.push_back(record->parent);
    }
  }

  void release(const Part& box, bool is_cut_off) {
    const bool stays = !gone_.contains(&box);
    if (stays && is_cut_off && !is_literal(*box.node)) orphans_.push_back(spell_box(sheet_, box, {}, gone_));
    for (const Part* input : box.children) {
      if (own_box(*input)) release(*input->feed, !stays || gone_.contains(input));
    }
  }

  void remove(const Part& part) {
    if (part.takes_link()) return unlink(part);
    if (part.sort == Sort::Source || (part.sort == Sort::Box && part.parent)) return;
    if (part.sort == Sort::Box) {
      release(part, true);
      if (!part.owner) return edit_.set_expression(*part.node, "null");
      removed_.push_back(part.owner->span);
      if (part.owner->kind == Syntax::Binding) return keys_[part.owner->parent].push_back(part.owner);
      return part.is_loose ? edit_.remove_loose(part) : edit_.remove(*part.owner);
    }
    const Node& node = *part.node;
    const bool is_sync = node.parent->kind == Syntax::Sync;
    const bool is_needed = &node == node.parent->child(Syntax::From) || (node.kind == Syntax::Into && is_sync) ||
                           (node.kind == Syntax::Map && part.loop) || is_last_of_its_kind(part);
    if (is_needed) throw refusal("this cannot be left out", "change it instead");

    removed_.push_back(node.span);
    edit_.remove(node);
  }

  void unlink(const Part& place) {
    if (place.link == LinkKind::Spread && place.parent) return wiring_.assign(place, "null");
    if (!place.node) return;
    removed_.push_back(place.node->span);
    if (own_box(place)) release(*place.feed, true);
    const Node& holder = *place.node->parent;
    if (place.link == LinkKind::Key) return equalities_.push_back(place.owner);
    if (holder.kind == Syntax::Assign) return edit_.remove(holder);
    if (place.sort == Sort::Slot && is_key_list(*place.parent->node)) {
      return keys_[place.parent->node].push_back(place.owner);
    }
    const bool is_optional_argument = place.is_optional && holder.kind == Syntax::Argument &&
                                      (!holder.name.empty() || &holder == holder.parent->children.back());
    if (is_optional_argument || (holder.kind == Syntax::Member && (place.is_declared || place.is_missing))) {
      return entries_.push_back(&holder);
    }
    const bool is_condition = place.sort == Sort::Slot && place.type.is(Kind::Bool) && place.is_declared;
    const bool is_row = place.sort == Sort::Target && !place.parent && holder.kind == Syntax::Map;
    edit_.set_expression(*place.node, is_condition ? "true" : is_row ? "{}" : "null");
  }

  /// The conditions that stay of those that `and` joins.
  void keep_conditions(const Node& condition, std::vector<std::string_view>& kept) const {
    if (std::ranges::count(equalities_, &condition) > 0) return;
    if (without_brackets(condition).variant != Variant::And) return kept.push_back(sheet_.text(condition));
    for (const Node* side : without_brackets(condition).children) keep_conditions(*side, kept);
  }

  void remove_keys() {
    for (const auto& [step, keys] : keys_) {
      if (keys.size() < step->children.size() - !step->label().empty()) {
        entries_.insert(entries_.end(), keys.begin(), keys.end());
      } else if (step->kind == Syntax::Group) {
        const syntax::Tree& tree = sheet_.tree();
        const uint32_t by = tree.tokens()[tree.token_at(step->child(Syntax::Binding)->span.begin) - 1].span.begin;
        edit_.replace({by, step->span.end}, "all");
      } else {
        edit_.remove(*step);
      }
    }
    if (equalities_.empty()) return;
    std::vector<std::string_view> kept;
    const Node& condition = *sheet_.focus()->condition();
    keep_conditions(condition, kept);
    edit_.replace(condition.span, kept.empty() ? "false" : fmt::to_string(fmt::join(kept, " and ")));
  }

  Sheet& sheet_;
  Edit edit_;
  Wiring wiring_;
  Parts gone_;
  std::vector<Span> removed_;
  std::vector<const Node*> entries_;
  std::vector<const Node*> equalities_;
  std::map<const Node*, std::vector<const Node*>> keys_;
  std::vector<std::string> orphans_;
};

Parts boxes_among(Sheet& sheet, std::span<const Id> ids) {
  Parts boxes;
  for (const Id& id : ids) {
    if (const Part& part = sheet.find(id); part.sort == Sort::Box) boxes.insert(&part);
  }
  return boxes;
}

std::vector<const Part*> last_boxes(const Sheet& sheet, const Parts& chosen) {
  std::vector<const Part*> last;
  for (const Part* box : sheet.boxes()) {
    if (chosen.contains(box) && !(box->parent && chosen.contains(box->parent->parent))) last.push_back(box);
  }
  return last;
}

/// The inputs through which values come into the chosen boxes.
void find_entrances(const Part& box, const Parts& chosen, std::vector<const Part*>& entrances) {
  for (const Part* input : box.children) {
    if (own_box(*input) && chosen.contains(input->feed)) {
      find_entrances(*input->feed, chosen, entrances);
    } else if (input->node && (input->feed || is_null(input->node))) {
      entrances.push_back(input);
    }
  }
}

}  // namespace

Outcome delete_parts(Sheet& sheet, std::span<const Id> ids) { return Deletion(sheet, ids).finish(); }

std::string copy_boxes(Sheet& sheet, std::span<const Id> ids) {
  const Parts chosen = boxes_among(sheet, ids);
  Parts others;
  for (const Part* box : sheet.boxes()) {
    if (!chosen.contains(box) && box->name.empty()) others.insert(box);
  }
  std::vector<std::string> lines;
  for (const Part* box : last_boxes(sheet, chosen)) lines.push_back(spell_box(sheet, *box, {}, others));
  return fmt::to_string(fmt::join(lines, "\n"));
}

Outcome extract_function(Sheet& sheet, std::span<const Id> ids, std::string_view name, std::string_view group) {
  require_name(name);
  if (const std::string obstacle = obstacle_to_name(sheet.workspace(), sheet.file(), name); !obstacle.empty()) {
    throw refusal(obstacle, "choose another name");
  }
  const Parts chosen = boxes_among(sheet, ids);
  const std::vector<const Part*> last = last_boxes(sheet, chosen);
  if (last.size() != 1) throw refusal("a function has one result", "select boxes that all lead into one of them");
  std::vector<const Part*> entrances;
  find_entrances(*last[0], chosen, entrances);

  std::vector<std::string> names, parameters, arguments;
  std::vector<TextEdit> edits;
  for (const Part* input : entrances) {
    const std::string argument = one_line(sheet.text(*input->node));
    const size_t index = input->feed ? std::ranges::find(arguments, argument) - arguments.begin() : arguments.size();
    if (index == arguments.size()) {
      const std::string& like = input->feed && !input->feed->name.empty() ? input->feed->name : input->name;
      names.push_back(fresh_name(like, [&](const std::string& each) { return std::ranges::count(names, each) > 0; }));
      Type type = check::plain_type(sheet.type_of(input->node));
      // Other callers will have other amounts.
      if (type.is(Kind::Decimal)) type = Type::decimal(max_precision, type.scale());
      if (check::has_part(type, &Type::is_lazy)) throw refusal("a function cannot take a whole element of a schema");
      if (type.is_nested() && !is_spellable(type))
        throw refusal(fmt::format("the type of `{}` is not known yet", argument));
      const bool is_plain = type.is(Kind::Text) || !is_spellable(type);
      parameters.push_back(is_plain ? names.back() : fmt::format("{}: {}", names.back(), type.to_string()));
      arguments.push_back(argument);
    }
    edits.push_back(replacement(*input->node, names[index], last[0]->node));
  }
  settle_edits(edits);
  const std::string body = one_line(apply_edits(sheet.file().file().text(), last[0]->node->span, edits));
  const std::string head = fmt::format("function {}({})", name, fmt::join(parameters, ", "));
  Edit edit(sheet);
  edit.set_expression(*last[0]->node, fmt::format("{}({})", name, fmt::join(arguments, ", ")));
  edit.append_declaration(
      group.empty() ? fmt::format("{} = {}", head, body)
                    : fmt::format("{} {{\n  palette {}\n  return {}\n}}", head, syntax::spell_string(group), body));
  return edit.finish({last[0]->id});
}

}  // namespace tenon::ide::canvas
