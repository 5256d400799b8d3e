#include "check/extract.h"

#include <fmt/format.h>
#include <algorithm>

#include "check/coercions.h"
#include "check/expressions.h"
#include "check/options.h"
#include "check/type_parts.h"
#include "plan/walk.h"

namespace tenon::check {
namespace {

using plan::Extract;
using syntax::Role;

void read_options(Frame& frame, const Node& step, Extract& extract) {
  using enum OptionKind;
  static const OptionSpec specs[] = {
      {"within", Duration, "How long after the first part the others may come."},
      {"timeouts", Bool, "A match that expires yields a row, with its missing parts null."},
      {"duplicates", Text, "What a second first part with the same key does.", {"queue", "newest", "oldest"}},
      {"buffer", Int, "How many matches may wait, 1,000,000 by default."},
  };
  const Options options = check_options(frame, step, specs, "`extract`").options;
  if (!find_option(step, "within") || !positional_arguments(step).empty()) {
    frame.error(codes::wrong_arguments, step, "`extract` needs `within:`, and takes its options by name",
                "for example `extract(within: 30s)`");
  }
  for (const char* name : {"within", "buffer"}) {
    if (options.number(name).value_or(1) > 0) continue;
    frame.error(codes::invalid_option, *find_option(step, name), fmt::format("`{}:` must be above zero", name));
  }
  extract.within = options.number("within").value_or(0);
  extract.timeouts = options.flag("timeouts").value_or(false);
  extract.buffer = static_cast<size_t>(options.number("buffer").value_or(1'000'000));
  const std::string duplicates = options.text("duplicates").value_or("queue");
  extract.duplicates = duplicates == "queue"    ? Extract::Duplicates::Queue
                       : duplicates == "newest" ? Extract::Duplicates::Newest
                                                : Extract::Duplicates::Oldest;
}

/// The earlier part that is all the expression reads.
std::optional<size_t> earlier_part_read(const Expr& side, const Extract& extract) {
  const std::set<plan::Slot> read = plan::free_slots(side);
  if (read.size() != 1) return std::nullopt;
  const auto part = std::ranges::find(extract.parts, *read.begin(), &Extract::Part::slot);
  return part == extract.parts.end() ? std::nullopt : std::optional<size_t>(part - extract.parts.begin());
}

bool reads_earlier_part(const Expr& expression, const Extract& extract) {
  const std::set<plan::Slot> read = plan::free_slots(expression);
  return std::ranges::any_of(extract.parts, [&](const Extract::Part& part) { return read.contains(part.slot); });
}

Expr of_own_row(Frame& frame, Expr expression, const Extract& extract) {
  if (!reads_earlier_part(expression, extract)) return expression;
  return frame.error(codes::misplaced, expression.at, "only the equalities after `on` can read an earlier part");
}

void add_equalities(Frame& frame, const Node& node, const Extract& extract, Extract::Part& part) {
  if (node.kind == Syntax::Brackets) return add_equalities(frame, *node.value(), extract, part);
  if (node.variant == syntax::Variant::And) {
    add_equalities(frame, *node.child(Role::Left), extract, part);
    return add_equalities(frame, *node.child(Role::Right), extract, part);
  }
  if (node.variant == syntax::Variant::Equal) {
    Expr sides[] = {check_expression(frame, *node.child(Role::Left)),
                    check_expression(frame, *node.child(Role::Right))};
    if (!is_sound(unify(frame, sides, "the sides of `==`"))) return;
    if (reads_earlier_part(sides[1], extract)) std::swap(sides[0], sides[1]);
    const std::optional<size_t> earlier = earlier_part_read(sides[0], extract);
    if (earlier && !reads_earlier_part(sides[1], extract)) {
      for (const Expr& side : sides) use_whole(frame, side);
      return part.equalities.push_back({*earlier, std::move(sides[0]), std::move(sides[1])});
    }
  }
  frame.error(codes::misplaced, node, "`on` takes equalities between this part and one earlier part, joined by `and`",
              "test the part itself with `where`, and anything else in a step after `extract`");
}

Extract::Part check_part(Frame& frame, const Node& node, const Extract& extract) {
  if (std::ranges::count(extract.parts, node.name, &Extract::Part::name) > 0) {
    frame.name_error(codes::repeated_name, node, fmt::format("there is already a part `{}`", node.name));
  }
  Extract::Part part{.name = std::string(node.name),
                     .value = of_own_row(frame, check_expression(frame, *node.value()), extract)};
  part.slot = frame.bind(node, part.value.type);
  if (node.condition()) {
    part.condition = of_own_row(frame, check_condition(frame, *node.condition(), "the condition of `where`"), extract);
  }
  part.time = of_own_row(frame, check_expression(frame, *node.child(Role::Time)), extract);
  const Type& time = part.time.type;
  const Type& first = extract.parts.empty() ? time : extract.parts[0].time.type;
  const bool is_time = time.is(Kind::Timestamp) || time.is(Kind::DateTime);
  if (is_sound(time) && is_sound(first) && (!is_time || time != first)) {
    frame.error(
        codes::wrong_type, *node.child(Role::Time),
        fmt::format("`at` takes timestamps for all parts, or datetimes for all, but this is {}", describe(time)));
  }
  if (const Node* match = node.child(Role::Match)) add_equalities(frame, *match, extract, part);
  std::ranges::stable_sort(part.equalities, {}, &Extract::Equality::part);
  return part;
}

}  // namespace

Action check_extract(Chain& chain, const Node& step) {
  Frame& frame = chain.frame;
  frame.running = nullptr;
  Extract extract;
  read_options(frame, step, extract);
  const size_t names_before = frame.names.size();
  for (const Node* part : step.all(Syntax::Part)) extract.parts.push_back(check_part(frame, *part, extract));
  if (extract.parts.size() == 1) frame.error(codes::wrong_arguments, step, "`extract` needs two or more parts");
  if (step.parent->kind == Syntax::Query) {
    frame.error(codes::misplaced, step, "`extract` cannot stand in a nested query", "give it a flow of its own");
  }
  frame.names.erase(frame.names.begin() + static_cast<ptrdiff_t>(chain.first_name),
                    frame.names.begin() + static_cast<ptrdiff_t>(names_before));
  return extract;
}

void find_window(Frame& frame, plan::Group& group) {
  for (size_t index = 0; index < group.keys.size(); ++index) {
    const Expr& key = group.keys[index].value;
    if (key.kind != ExprKind::Call || key.name != "window") continue;
    if (group.window) frame.error(codes::misplaced, key.at, "a group can have only one `window`");
    group.window = plan::Group::Window{.key = index};
    for (size_t i = 0; i < key.operands.size(); ++i) {
      const Expr& operand = key.operands[i];
      if (key.parameters[i] == 0) {
        group.window->time = operand;
      } else if (operand.constant.empty() || operand.constant.is_null() || operand.constant.as_int() < 0) {
        frame.error(codes::not_constant, operand.at, "`late:` must be a constant that is not negative");
      } else {
        group.window->lifetime += operand.constant.as_int();
      }
    }
  }
}

}  // namespace tenon::check
