#include "check/syncs.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "check/coercions.h"
#include "check/constants.h"
#include "check/expressions.h"
#include "check/options.h"
#include "check/queries.h"
#include "check/records.h"
#include "check/sync_rules.h"
#include "check/tests.h"
#include "check/type_parts.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace tenon::check {
namespace {

using plan::Slot;

/// A change names its rule in 16 bits.
constexpr size_t most_rules = 10'000;

class SyncChecker {
 public:
  SyncChecker(Frame& frame, const Node& node, plan::Flow& flow)
      : frame_(frame),
        node_(node),
        flow_(flow),
        sync_(*flow.sync),
        attributes_(frame, *node.child(Syntax::Into), sync_),
        scope_{node, sync_, attributes_},
        chain_{frame, 0} {
    flow.into = plan::Target{attributes_.endpoint()};
  }

  void check() {
    frame_.sync = &scope_;
    read_options();
    sync_.entry_slot = frame_.new_slot();
    late_ = {sync_.entry_slot};
    name_keys();
    check_steps(chain_, node_);
    take_late_lets();
    check_clauses();
    check_rules();
    carry_names();
    flow_.rows = finish_chain(std::move(chain_), make_record(std::move(members_), flow_.at), frame_.at(node_));
    frame_.sync = nullptr;
  }

 private:
  void read_options() {
    static const OptionSpec specs[] = {
        {"adaptive", OptionKind::Bool, "If false, an event that does not fit the target is a bad record."}};
    sync_.is_adaptive = check_options(frame_, node_, specs, "a sync").options.flag("adaptive").value_or(true);
    sync_.is_feed = node_.child(Syntax::Event) != nullptr;
    for (const Node* argument : positional_arguments(node_)) {
      frame_.error(codes::wrong_arguments, *argument, "a sync takes its options by name", "such as `adaptive: false`");
    }
    if (!sync_.is_adaptive && !sync_.is_feed) {
      frame_.error(codes::invalid_option, *find_option(node_, "adaptive"), "`adaptive:` needs an `event` clause");
    }
  }

  /// They are the first attributes.
  void name_keys() {
    for (const Node* key : node_.all(Syntax::SyncKey)) {
      const std::optional<uint32_t> attribute = attributes_.find(key->name, frame_.name_at(*key));
      if (attribute == plan::Sync::dn_attribute) {
        frame_.name_error(codes::misplaced, *key, "the key is an attribute, which stays when an entry is renamed",
                          "to pair by name, write for example `key uid = rdn_value(row.dn)`");
      } else if (attribute && *attribute < keys_.size()) {
        frame_.name_error(codes::repeated_name, *key, fmt::format("`{}` is already in the key", key->name));
      } else if (attribute) {
        keys_.push_back(key);
      }
    }
    sync_.key_count = keys_.size();
  }

  bool is_late(const Expr& expression) const {
    return std::ranges::any_of(plan::free_slots(expression), [&](Slot slot) { return late_.contains(slot); });
  }

  void refuse_if_late(const Expr& expression) const {
    if (!is_late(expression)) return;
    frame_.error(codes::misplaced, expression.at,
                 "this is needed before rows are paired with entries, so it cannot depend on `unique` or `dn_of`",
                 "use them in a `let`, the `dn` clause or a rule");
  }

  void take_late_lets() {
    std::vector<plan::Step> early;
    for (plan::Step& step : chain_.steps) {
      if (auto* let = std::get_if<plan::Let>(&step.action); let && is_late(let->value)) {
        late_.insert(let->slot);
        sync_.late_lets.push_back(std::move(*let));
        continue;
      }
      if (std::holds_alternative<plan::Group>(step.action) && !sync_.late_lets.empty()) {
        refuse_if_late(sync_.late_lets[0].value);
      }
      plan::for_each_child(std::as_const(step), [&](const Expr& child) { refuse_if_late(child); });
      early.push_back(std::move(step));
    }
    chain_.steps = std::move(early);
  }

  void check_clauses() {
    for (uint32_t index = 0; index < keys_.size(); ++index) {
      Expr key = attributes_.fit(index, check_expression(frame_, *keys_[index]->value()));
      if (key.type.is(Kind::List))
        key = frame_.error(codes::wrong_type, key.at, "a key is one value, but this is a list");
      members_.emplace_back(keys_[index]->name, std::move(key));
    }
    if (const Node* event = node_.child(Syntax::Event)) {
      members_.emplace_back("event",
                            coerce(frame_, check_expression(frame_, *event->value()), Kind::Text, "the event"));
    }
    for (const auto& [name, value] : members_) refuse_if_late(value);
    if (const Node* dn = node_.child(Syntax::EntryName)) {
      sync_.dn = coerce(frame_, check_expression(frame_, *dn->value()), Kind::Text, "a DN");
      if (!sync_.is_directory) frame_.error(codes::misplaced, *dn, "a table's rows have no DN");
    }
  }

  /// Adds the attributes that are read as `existing.name`, and gives those names. Nothing if `existing` is not used.
  std::optional<std::vector<std::string_view>> find_existing() {
    std::optional<std::vector<std::string_view>> spellings;
    syntax::walk(node_, [&](const Node& use) {
      if (use.kind != Syntax::Name || use.name != "existing" || !use.enclosing(Syntax::Rule)) return;
      if (!spellings) spellings.emplace();
      const Node& outer = *use.parent;
      if (outer.kind != Syntax::Field && outer.kind != Syntax::Unary) attributes_.add_all(frame_.at(use));
      if (outer.kind == Syntax::Field && attributes_.find(outer.name, frame_.name_at(outer)))
        spellings->push_back(outer.name);
    });
    return spellings;
  }

  void check_rules() {
    const std::vector<const Node*> rules = node_.all(Syntax::Rule);
    if (rules.size() > most_rules) frame_.name_error(codes::too_large, node_, "a sync takes at most 10,000 rules");
    step_names_ = frame_.names;
    scope_.first_rule_slot = frame_.slot_count;
    if (!sync_.is_directory && !attributes_.endpoint().table) attributes_.add_all(flow_.at);
    const auto spellings = find_existing();
    sync_.event_slot = frame_.new_slot();
    if (spellings) sync_.existing_slot = frame_.new_slot();
    frame_.names.push_back({"event", Kind::Text, sync_.event_slot, &node_});
    frame_.names.push_back({"existing", Type(), sync_.existing_slot, &node_});
    // A first pass, in which `existing` has no type, finds all the attributes and what the rules give them.
    for (const Node* rule : spellings ? rules : std::vector<const Node*>()) check_rule(frame_, *rule);
    if (spellings) {
      read_given();
      attributes_.settle_types();
      attributes_.make_entry_type(*spellings);
      frame_.names.back().type = sync_.entry;
    }
    for (const Node* rule : rules) sync_.rules.push_back(check_rule(frame_, *rule));
    if (spellings) return;
    read_given();
    attributes_.settle_types();
    attributes_.make_entry_type({});
  }

  /// In a test, `given NAME = […]` stands in for what the target holds.
  void read_given() {
    const Node* given = find_given(frame_.session, node_);
    if (!given) return;
    Frame frame{frame_.session, frame_.scope, Place::Trial};
    const Value entries = constant_value(frame, check_expression(frame, *given->value()), "what a sync is given");
    const Location at = frame.at(*given->value());
    if (entries.empty() || innermost(entries.type()).is(Kind::Null)) return;
    if (!entries.type().is(Kind::List) || !entries.type().item().is(Kind::Record)) {
      frame.error(codes::wrong_type, at, "a sync is given a list of records: its target's entries before the run");
      return;
    }
    const Type& entry = entries.type().item();
    if (sync_.is_directory && !entry.find_field("dn")) frame.error(codes::wrong_type, at, "each entry needs a `dn`");
    for (size_t index = 0; index < entry.fields().size(); ++index) {
      const std::optional<uint32_t> attribute = attributes_.find(entry.fields()[index].name, at);
      if (!attribute) continue;
      const Slot slot = frame_.new_slot();
      const Expr item = plan::make_reference(ExprKind::Variable, slot, entry, at);
      Expr value = attributes_.fit(*attribute, make_field(frame_, item, index, at));
      const Type type = Type::list(value.type);
      Expr values = plan::make_expression(ExprKind::Query, type, at, std::move(value));
      values.steps.push_back({.at = at, .action = plan::From{{"entry", slot}, plan::make_constant(entries, at)}});
      sync_.given.push_back({*attribute, constant_value(frame_, std::move(values), "what a sync is given")});
    }
  }

  void carry_names() {
    std::set<Slot> read;
    plan::for_each_formula(flow_, [&](const Expr& formula) { read.merge(plan::free_slots(formula)); });
    for (const auto& [item, origin] : frame_.origins) {
      if (std::ranges::count(step_names_, item, &Name::slot))
        step_names_.push_back({"origin", plan::origin_type(), origin});
    }
    for (const Name& name : step_names_) {
      if (!read.contains(name.slot) || late_.contains(name.slot)) continue;
      sync_.carried.push_back(name.slot);
      members_.emplace_back(name.text, plan::make_reference(ExprKind::Variable, name.slot, name.type, flow_.at));
    }
  }

  Frame& frame_;
  const Node& node_;
  plan::Flow& flow_;
  plan::Sync& sync_;
  SyncAttributes attributes_;
  SyncScope scope_;
  Chain chain_;
  std::vector<const Node*> keys_;
  /// The slots that are known only once a row has its entry.
  std::set<Slot> late_;
  std::vector<Name> step_names_;
  /// The fields of the flow's row.
  std::vector<std::pair<std::string, Expr>> members_;
};

}  // namespace

plan::Flow check_sync(Frame& frame, const Node& node) {
  plan::Flow flow{.name = std::string(node.name), .at = frame.name_at(node), .sync = std::make_shared<plan::Sync>()};
  SyncChecker checker(frame, node, flow);
  if (!frame.session.environment.targets_only) checker.check();
  return flow;
}

}  // namespace tenon::check
