#include <fmt/ranges.h>
#include <algorithm>

#include "plan/walk.h"
#include "sql/calls.h"
#include "sql/conversions.h"
#include "sql/expressions.h"
#include "sql/inputs.h"
#include "sql/steps.h"

namespace tenon::sql {
namespace {

using plan::Expr;
using plan::ExprKind;
using plan::JoinKind;

/// Undoes what `extract_keys` adds, so that the key is a plain column again and can use its index.
Term translate_key(Composer& composer, const Expr& key) {
  if (key.kind == ExprKind::If && key.at.span == key.operands[0].at.span) {
    const std::string tests = translate_condition(composer, key.operands[0]);
    return composer.when([&] { return tests; }, [&] { return translate_key(composer, key.operands[1]); });
  }
  if (key.kind != ExprKind::Call || !key.name.empty()) return translate(composer, key);
  Term value = translate(composer, key.operands[0]);
  const size_t first = composer.hazards.size();
  value = coerce(composer, std::move(value), key.type);
  composer.take_catchable(first);
  return value;
}

class Joiner {
 public:
  Joiner(Composer& composer, const plan::Join& join)
      : composer_(composer), join_(join), kind_(join.kind), at_(composer.at) {}

  void run() {
    if (kind_ == JoinKind::Nest) composer_.refuse("`nest` makes lists, which SQL does not have");
    if (kind_ == JoinKind::Lookup && composer_.settings.for_all_values)
      composer_.refuse("only Tenon counts the misses of a `lookup`");
    if (kind_ == JoinKind::Lookup && join_.condition)
      composer_.refuse("SQL finds a second match only where `on` has nothing but equalities");
    prepare_left();
    const Rows left = composer_.rows;
    prepare_right();
    const Rows right = std::exchange(composer_.rows, left);
    composer_.at = at_;
    std::string on = spell_on();
    const std::string table = composer_.layers[right.layer].name;
    if (kind_ == JoinKind::Semi || kind_ == JoinKind::Anti) {
      if (join_.condition || std::ranges::count(left_keys_, Kind::Text, &Term::kind))
        on = composer_.format("@on_text($1)", {on});
      return composer_.filter(
          fmt::format("{}EXISTS (SELECT 1 FROM {} WHERE {})", kind_ == JoinKind::Anti ? "NOT " : "", table, on),
          "join");
    }
    combine(right, table, on);
  }

 private:
  bool keeps_right() const { return kind_ == JoinKind::Right || kind_ == JoinKind::Full; }
  bool keeps_left() const { return kind_ == JoinKind::Left || kind_ == JoinKind::Full || kind_ == JoinKind::Lookup; }

  std::vector<Term> prepare_keys(const std::vector<Expr>& keys) {
    std::vector<Term> terms;
    for (const Expr& key : keys) {
      Term term = name_value(composer_, translate_key(composer_, key), "key");
      // An int that cannot be read equals nothing.
      terms.push_back(term.kind() == Kind::Int && !term.stored.empty() && !term.type.required() ? term
                                                                                                : composer_.use(term));
    }
    if (join_.condition && kind_ != JoinKind::Inner) use_columns(*join_.condition, &keys == &join_.right_keys);
    composer_.settle();
    return terms;
  }

  /// The stored values that `on` reads are checked on their own side.
  void use_columns(const Expr& expression, bool on_right) {
    const bool is_column = expression.kind == ExprKind::Field && expression.operands[0].kind == ExprKind::Variable;
    if (!is_column) return plan::for_each_child(expression, [&](const Expr& child) { use_columns(child, on_right); });
    const plan::Slot slot = expression.operands[0].index;
    if (composer_.slots.contains(slot) && on_right == (slot == join_.item.slot))
      composer_.use(translate(composer_, expression));
  }

  void set_faults_aside() {
    Rows& rows = composer_.rows;
    if (!rows.fault.empty())
      composer_.side_faults.emplace_back(composer_.layers[rows.layer].name, std::exchange(rows.fault, ""));
  }

  std::string mark_rows(std::string_view name) {
    return composer_.layers.add_column(composer_.rows.layer, "1", fmt::format("has_{}", name), false) + " IS NOT NULL";
  }

  void prepare_left() {
    left_keys_ = prepare_keys(join_.left_keys);
    if (!keeps_right()) return;
    if (!composer_.rows.order.empty())
      composer_.rows.order = {composer_.format("@ascending($1)", {composer_.position()})};
    const std::string found = mark_rows("left");
    for (auto& [slot, value] : composer_.slots) optional_left_[slot] = make_optional(composer_, value, found, "left");
  }

  void prepare_right() {
    const Term item = open_input(composer_, join_.input, join_.item.name);
    composer_.settle();
    composer_.slots[join_.item.slot] = item;
    right_keys_ = prepare_keys(join_.right_keys);
    if (kind_ == JoinKind::Lookup) {
      std::vector<std::string> keys;
      for (const Term& key : right_keys_) keys.push_back(key_column(composer_, key, "key").sql);
      matches_ = composer_.column(fmt::format("count(*) OVER (PARTITION BY {})", fmt::join(keys, ", ")), "matches");
    }
    composer_.settle();
    set_faults_aside();
    found_ = mark_rows(join_.item.name);
    optional_right_ = make_optional(composer_, item, found_, join_.item.name);
  }

  std::string spell_on() {
    std::vector<std::string> tests;
    composer_.in_on = composer_.in_condition = true;
    for (size_t i = 0; i < left_keys_.size(); ++i)
      tests.push_back(equals(composer_, left_keys_[i], right_keys_[i]).sql);
    if (join_.condition && kind_ != JoinKind::Inner)
      tests.push_back(bracketed(translate_condition(composer_, *join_.condition)));
    composer_.in_on = composer_.in_condition = false;
    std::erase_if(composer_.hazards, [](const Hazard& hazard) { return hazard.is_of_source; });
    if (!composer_.hazards.empty()) composer_.refuse("SQL cannot report a bad record from the `on` of such a join");
    return tests.empty() ? "TRUE" : fmt::format("{}", fmt::join(tests, " AND "));
  }

  void combine(const Rows& right, const std::string& table, const std::string& on) {
    // A bad record stays, though it matches nothing.
    const bool saves_faults = !keeps_left() && !composer_.rows.fault.empty();
    const std::string_view full = left_keys_.empty() ? "@full_join_without_keys" : "@full_join";
    const std::string words = keeps_left() || saves_faults ? composer_.format(keeps_right() ? full : "LEFT JOIN")
                                                           : std::string(keeps_right() ? "RIGHT JOIN" : "JOIN");
    composer_.stack("join", {fmt::format("{} {} ON {}", words, table, on)});
    composer_.layers[composer_.rows.layer].is_open = false;
    Rows& rows = composer_.rows;
    if (!rows.order.empty()) rows.order.insert(rows.order.end(), right.order.begin(), right.order.end());
    for (auto& [slot, value] : optional_left_) composer_.slots[slot] = std::move(value);
    if (keeps_left()) composer_.slots[join_.item.slot] = optional_right_;
    if (saves_faults) composer_.filter(found_, "matched");
    if (kind_ == JoinKind::Lookup) composer_.add_hazard(codes::repeated_value, matches_ + " > 1");
    if (kind_ == JoinKind::Inner && join_.condition) composer_.filter(translate_condition(composer_, *join_.condition));
  }

  Composer& composer_;
  const plan::Join& join_;
  JoinKind kind_;
  Location at_;
  std::vector<Term> left_keys_;
  std::vector<Term> right_keys_;
  Slots optional_left_;
  Term optional_right_;
  std::string found_;
  std::string matches_;
};

}  // namespace

void translate_join(Composer& composer, const plan::Join& join) { Joiner(composer, join).run(); }

}  // namespace tenon::sql
