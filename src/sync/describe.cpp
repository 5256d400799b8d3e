#include "sync/describe.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "sync/cells.h"
#include "values/json_text.h"
#include "values/utf8.h"

namespace tenon::sync {
namespace {

using enum Change::Kind;

constexpr std::string_view mask = "********";

const Changes::Rule* rule_of(const Changes& changes, size_t number) {
  return number ? &changes.rules[number - 1] : nullptr;
}

std::string shown(const Difference& difference, const std::string& value) {
  return difference.is_masked || !difference.type.is(Kind::Text) ? value : quote_json(value);
}

std::string shown(const Difference& difference, const std::vector<std::string>& values) {
  std::string text;
  for (const std::string& value : values) text += (text.empty() ? "" : ", ") + shown(difference, value);
  return values.empty() ? "null" : text;
}

std::string cited(const Changes::Rule* rule) { return rule ? fmt::format("  (rule {})", quote_json(rule->title)) : ""; }

std::string diff_lines(const Description& change, const Difference& difference) {
  const std::string rule = difference.rule == change.rule ? "" : cited(difference.rule);
  std::string text;
  const auto add = [&](const std::string& values) {
    text += fmt::format("    {}: {}{}\n", difference.attribute, values, rule);
  };
  if (change.kind == Insert || change.kind == Delete) {
    add(shown(difference, change.kind == Insert ? difference.added : difference.removed));
  } else if (!difference.is_partial && difference.removed.size() <= 1 && difference.added.size() <= 1) {
    add(shown(difference, difference.removed) + " -> " + shown(difference, difference.added));
  } else {
    for (const std::string& value : difference.removed) add("- " + shown(difference, value));
    for (const std::string& value : difference.added) add("+ " + shown(difference, value));
  }
  return text;
}

std::string json_value(const Type& type, const std::string& value) {
  const bool is_bare = type.is(Kind::Bool) || (type.is_number() && value.back() >= '0' && value.back() <= '9');
  return is_bare && value != mask ? value : quote_json(value);
}

std::string json_values(const Type& type, const std::vector<std::string>& values) {
  std::string text;
  for (const std::string& value : values) text += (text.empty() ? "" : ", ") + json_value(type, value);
  return "[" + text + "]";
}

std::string json_rule(const Changes::Rule* rule) {
  return rule ? fmt::format(R"("rule": {}, "at": {})", quote_json(rule->title), quote_json(rule->place))
              : R"("rule": null, "at": null)";
}

std::string json_change(const Changes& changes, const Change& change) {
  const Description described = describe(changes, change);
  Image image(changes.attributes.size());
  image.unpack(change.before.empty() ? change.after : change.before);
  std::vector<std::string> key;
  for (const auto& [name, type] : std::span(changes.attributes).first(changes.key_count)) {
    key.push_back(fmt::format("{}: {}", quote_json(name), json_value(type, spell_cell(type, image[key.size()][0]))));
  }
  std::vector<std::string> attributes;
  for (const Difference& each : described.differences) {
    attributes.push_back(fmt::format(R"({{"name": {}, "removed": {}, "added": {}, {}}})", quote_json(each.attribute),
                                     json_values(each.type, each.removed), json_values(each.type, each.added),
                                     json_rule(each.rule)));
  }
  return fmt::format(R"({{"sync": {}, "event": "{}", "key": {{{}}}, "dn": {}, {}, "attributes": [{}]}})",
                     quote_json(changes.sync), name_of(described.kind), fmt::join(key, ", "),
                     changes.is_directory ? quote_json(described.dn) : "null", json_rule(described.rule),
                     fmt::join(attributes, ", "));
}

}  // namespace

bool is_secret(std::string_view attribute) {
  std::string name(attribute);
  std::ranges::transform(name, name.begin(), ascii_lower);
  return std::ranges::any_of(std::array{"passw", "passphrase", "pwd", "secret", "token", "privatekey", "private_key"},
                             [&](const char* part) { return name.contains(part); });
}

Description describe(const Changes& changes, const Change& change) {
  const size_t count = changes.attributes.size();
  Image before(count);
  Image after(count);
  before.unpack(change.before);
  after.unpack(change.after);
  const Image& known = change.before.empty() ? after : before;
  Description described{changes.kind_of(change), changes.describe_key(known), std::string(known.dn()),
                        rule_of(changes, change.rules.back())};
  const bool is_whole = described.kind == Insert || described.kind == Delete;
  for (size_t turn = described.kind == Move ? 0 : 1; turn <= count; ++turn) {
    const size_t place = turn == 0 ? count : turn - 1;
    if (are_same_cells(before[place], after[place]) ||
        (is_whole && place < changes.key_count && known[place].size() == 1))
      continue;
    Difference difference{turn == 0 ? std::string_view("dn") : changes.attributes[place].name,
                          turn == 0 ? Kind::Text : changes.attributes[place].type};
    difference.is_masked = is_secret(difference.attribute);
    const auto spell = [&](Cell cell) {
      return difference.is_masked ? std::string(mask) : spell_cell(difference.type, cell);
    };
    std::ranges::transform(cells_not_in(before[place], after[place]), std::back_inserter(difference.removed), spell);
    std::ranges::transform(cells_not_in(after[place], before[place]), std::back_inserter(difference.added), spell);
    difference.is_partial = difference.removed.size() < before[place].size();
    difference.rule = described.kind == Delete ? described.rule : rule_of(changes, change.rules[place]);
    if (!described.rule) described.rule = difference.rule;
    described.differences.push_back(std::move(difference));
  }
  return described;
}

std::string describe_counts(const Counts& counts, bool are_written) {
  std::vector<std::string> parts;
  for (const Change::Kind kind : {Insert, Update, Move, Delete}) {
    const uint64_t count = counts.of[static_cast<size_t>(kind)];
    if (kind == Move && count == 0) continue;
    parts.push_back(are_written
                        ? fmt::format("{} {}{}", fmt::group_digits(count), name_of(kind), kind == Insert ? "ed" : "d")
                        : fmt::format("{} to {}", fmt::group_digits(count), name_of(kind)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

void print_diff(const Changes& changes, const Print& print) {
  for (const Change& change : changes.all) {
    const Description described = describe(changes, change);
    std::string text = fmt::format(
        "{} {} {}{}{}\n", "+~>-"[static_cast<size_t>(described.kind)], name_of(described.kind), described.key,
        changes.is_directory && described.kind != Move ? " at " + described.dn : "", cited(described.rule));
    for (const Difference& difference : described.differences) text += diff_lines(described, difference);
    print(text);
  }
}

void print_json_members(std::span<const Changes* const> all, bool only_written, const Print& print) {
  Counts total;
  for (const Changes* changes : all) total += changes->count(only_written);
  for (const Change::Kind kind : {Insert, Update, Move, Delete})
    print(fmt::format("  \"{}\": {},\n", name_of(kind), total[kind]));
  print(R"(  "changes": [)");
  bool is_first = true;
  for (const Changes* changes : all) {
    for (const Change& change : changes->all) {
      if (change.is_written || !only_written)
        print((std::exchange(is_first, false) ? "\n    " : ",\n    ") + json_change(*changes, change));
    }
  }
  print(is_first ? "]" : "\n  ]");
}

}  // namespace tenon::sync
