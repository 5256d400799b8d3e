#include "sync/drafter.h"

#include <fmt/format.h>
#include <algorithm>

#include "functions/distinguished_name.h"
#include "sync/cells.h"

namespace tenon::sync {

using enum Modification::Kind;

Drafter::Drafter(Schema& schema, Entries& entries, std::string base)
    : schema_(schema),
      entries_(entries),
      base_(std::move(base)),
      base_form_(schema.name_form(base_)),
      before_(schema.size()),
      wanted_(schema.size()),
      rules_(schema.size() + 1, 0),
      is_replaced_(schema.size() + 1) {}

std::optional<std::string> Drafter::apply(const Verdicts& verdicts, const Row& row) {
  const std::string_view current = entries_.current(row.entry);
  is_new_ = current.empty();
  if (const uint16_t rule = verdicts.deleted_by[row.place]) {
    if (is_new_) return std::nullopt;
    Change& change = entries_.draft(row.entry);
    change.after.clear();
    std::ranges::fill(change.rules, 0);
    change.rules.back() = rule;
    change.is_removal = change.recreates = true;
    return std::nullopt;
  }
  wanted_ = before_.unpack(current);
  is_changed_ = is_new_;
  for (size_t part = 0; is_new_ && part < row.key.size(); ++part) wanted_.set(part, row.key.subspan(part, 1));
  if (row.dn)
    is_changed_ |= schema_.modify(wanted_, schema_.size(), Replace, {&*row.dn, row.dn->empty() ? size_t{0} : 1});
  if ((!apply_effects(verdicts, row.place) && is_new_) || !is_changed_) return std::nullopt;
  std::optional<std::string> problem = find_problem(row);
  if (!problem && schema_.is_directory()) problem = name_entry(row);
  if (!problem) keep_differences(row);
  return problem;
}

bool Drafter::apply_effects(const Verdicts& verdicts, uint32_t place) {
  std::ranges::fill(rules_, 0);
  std::ranges::fill(is_replaced_, 0);
  first_setter_ = 0;
  for (const Effect& effect : verdicts.effects) {
    if (effect.places[place] == no_row) continue;
    cells_.clear();
    if (effect.values) append_cells(*effect.values, effect.places[place], cells_);
    if (schema_.is_directory()) std::erase(cells_, "");
    // In a new row, a null overrides the column's default.
    if (schema_.modify(wanted_, effect.attribute, effect.kind, cells_) || is_new_) {
      rules_[effect.attribute] = effect.rule;
      is_changed_ = true;
    }
    is_replaced_[effect.attribute] |= effect.kind == Replace;
    const bool sets = effect.values && effect.kind != Remove && (!cells_.empty() || !schema_.is_directory());
    if (sets && !first_setter_) first_setter_ = effect.rule;
  }
  return first_setter_ != 0;
}

std::optional<std::string> Drafter::find_problem(const Row& row) {
  for (size_t attribute = 0; attribute < schema_.size(); ++attribute) {
    if (!rules_[attribute]) continue;
    const auto& [name, type] = schema_.attributes()[attribute];
    if (type.required() && wanted_[attribute].empty()) return fmt::format("`{}` may not be null", name);
    const bool is_pairing = attribute < row.key.size() && !row.is_delete;
    if (is_pairing && !schema_.contains(attribute, wanted_[attribute], row.key[attribute])) {
      return fmt::format("a rule changes the key `{}`, so that no later run would find this entry", name);
    }
    if (attribute < schema_.key_count() && !schema_.is_directory() && !is_new_) {
      return fmt::format("a rule changes the key `{}`, by which the row is found", name);
    }
  }
  return std::nullopt;
}

std::optional<std::string> Drafter::name_entry(const Row& row) {
  if (is_new_ && !row.dn && !is_replaced_.back()) {
    std::string value(3 * row.key[0].size(), '\0');
    value.resize(functions::escape_dn_value(value.data(), row.key[0]) - value.data());
    default_dn_ = fmt::format("{}={},{}", schema_.attributes()[0].name, value, base_);
    const Cell dn = default_dn_;
    wanted_.set(schema_.size(), {&dn, 1});
  }
  const std::string_view dn = wanted_.dn();
  if (dn.empty()) return "the entry's DN is null or empty";
  naming_ = schema_.naming_values(dn);
  const bool has_new_name = is_new_ || !schema_.contains(schema_.size(), before_[schema_.size()], dn);
  if (has_new_name && naming_.empty()) return fmt::format("{} is not a distinguished name", quote_value(dn));
  if (has_new_name && !row.is_delete && !schema_.name_form(dn).starts_with(base_form_)) {
    return fmt::format("{} is not below {}, so that no later run would find this entry", quote_value(dn), base_);
  }
  follow_name(row, has_new_name && !is_new_);
  return std::nullopt;
}

/// A directory keeps the values in an entry's name among its attributes.
void Drafter::follow_name(const Row& row, bool is_renamed) {
  for (const NamingValue& old : is_renamed ? schema_.naming_values(before_.dn()) : std::vector<NamingValue>()) {
    if (!old.attribute || is_replaced_[*old.attribute]) continue;
    const size_t attribute = *old.attribute;
    const Cell value = old.value;
    const bool is_key = attribute < schema_.key_count() &&
                        (row.key.empty() ? wanted_[attribute].size() == 1
                                         : schema_.contains(attribute, row.key.subspan(attribute, 1), value));
    if (!is_key) schema_.modify(wanted_, attribute, Remove, {&value, 1});
  }
  for (const NamingValue& part : naming_) {
    const Cell value = part.value;
    if (part.attribute) schema_.modify(wanted_, *part.attribute, Add, {&value, 1});
  }
}

void Drafter::keep_differences(const Row& row) {
  // Starting again from `before_` undoes what only respells a value.
  bool differs = is_new_;
  for (size_t place = 0; !is_new_ && place <= schema_.size(); ++place) {
    const bool is_different = schema_.modify(before_, place, Replace, wanted_[place]);
    if (!is_different) rules_[place] = 0;
    differs |= is_different;
  }
  if (!differs) return;
  (is_new_ ? wanted_ : before_).pack(packed_);
  Change& change = entries_.draft(row.entry);
  change.after = packed_;
  change.is_removal = row.is_delete;
  for (size_t place = 0; place < rules_.size(); ++place) {
    if (rules_[place]) change.rules[place] = rules_[place];
  }
  if (is_new_) change.rules.back() = first_setter_;
}

}  // namespace tenon::sync
