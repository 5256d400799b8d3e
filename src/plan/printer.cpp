#include "plan/printer.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <ranges>
#include <set>

#include "base/single_line.h"
#include "plan/sync.h"
#include "plan/walk.h"

namespace tenon::plan {
namespace {

/// What a line says, and how that is done.
struct Line {
  std::string text;
  std::string how;
};

std::string written(const Expr& expression) {
  constexpr size_t longest = 60;
  const std::string text = single_line(expression.at.text());
  const size_t cut = text.size() > longest ? text.rfind(' ', longest) : std::string::npos;
  return cut == std::string::npos ? text : text.substr(0, cut) + " …";
}

template <class Items, class Spell>
std::string listed(const Items& items, Spell spell) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + std::string(spell(item));
  return text;
}

std::string endpoint_text(const Endpoint& endpoint) {
  // The path is unknown while a param in it has no value.
  return endpoint.path.empty() ? single_line(endpoint.at.text())
                               : fmt::format("{}(\"{}\")", endpoint.format, endpoint.path);
}

std::string input_text(const Expr& input) {
  return input.kind == ExprKind::Query ? "(the query below)" : written(input);
}

Line describe(const From& from) { return {fmt::format("from {} in {}", from.item.name, input_text(from.input))}; }
Line describe(const Where& where) { return {"where " + written(where.condition)}; }
Line describe(const Let& let) { return {fmt::format("let {} = {}", let.name, written(let.value))}; }
Line describe(const Require& require) { return {"require " + written(require.condition)}; }
Line describe(const Limit& limit) { return {"limit " + written(limit.count)}; }
Line describe(const Pause& pause) { return {fmt::format("pause {}ms", pause.microseconds / 1000)}; }

Line describe(const Distinct& distinct) {
  return {"distinct by " + listed(distinct.keys, written), "keeps the keys that it has seen"};
}

Line describe(const Running& running) {
  return {listed(running.entries, [](const Running::Entry& entry) { return single_line(entry.at.text()); }),
          "takes the rows in order"};
}

Line describe(const Extract& extract) {
  return {"extract " + listed(extract.parts, [](const Extract::Part& part) { return part.name; }),
          fmt::format("holds up to {} waiting matches, each for {}ms", extract.buffer, extract.within / 1000)};
}

Line describe(const Join& join) {
  static constexpr std::string_view kinds[] = {"join",      "left join", "right join", "full join",
                                               "semi join", "anti join", "lookup",     "nest"};
  Line line{fmt::format("{} {} in {}", kinds[static_cast<size_t>(join.kind)], join.item.name, input_text(join.input))};
  for (size_t i = 0; i < join.left_keys.size(); ++i) {
    line.how += fmt::format("{}{} == {}", i == 0 ? "by hash on " : ", ", written(join.left_keys[i]),
                            written(join.right_keys[i]));
  }
  if (join.left_keys.empty()) line.how = "compares all pairs";
  if (join.condition) line.how += (join.left_keys.empty() ? ": " : ", then checks ") + written(*join.condition);
  return line;
}

Line describe(const Group& group) {
  const auto key = [](const Let& let) { return fmt::format("{} = {}", let.name, written(let.value)); };
  Line line{group.keys.empty() ? "group all" : "group by " + listed(group.keys, key)};
  if (!group.aggregates.empty()) {
    const auto call = [](const Group::Aggregate& aggregate) { return written({.at = aggregate.at}); };
    line.how = fmt::format("works out {} as rows arrive; ", listed(group.aggregates, call));
  }
  const auto name = [](const Group::Collected& collected) { return collected.name; };
  line.how += group.collected.empty() ? "keeps no lists" : "keeps lists of " + listed(group.collected, name);
  return line;
}

Line describe(const Order& order) {
  const auto key = [](const Order::Key& each) { return written(each.value) + (each.descending ? " desc" : ""); };
  return {"order by " + listed(order.keys, key),
          order.top ? fmt::format("keeps only the top {}", *order.top) : "sorts all rows"};
}

class Printer {
 public:
  Printer(const Program& program, const Locate& locate) : program_(program), locate_(locate) {}

  /// What it reads comes first.
  void flow(size_t index, bool is_written) {
    if (!seen_.emplace(ExprKind::Flow, index).second) return;
    const Flow& flow = program_.flows[index];
    inputs_of(flow.rows);
    for_each_formula(flow, [&](const Expr& formula) { inputs_of(formula); });
    heading((flow.sync ? "sync " : "flow ") + flow.name);
    flow.sync ? steps(flow.rows, 1, index) : query(flow.rows, 1, flow.map_label, index);
    if (flow.into && is_written)
      print(1, located({"into " + endpoint_text(flow.into->endpoint)}, index, flow.rows.steps.size() + 1));
    if (flow.rejects) print(1, {"rejects into " + endpoint_text(flow.rejects->endpoint)});
    if (flow.sync) rules(*flow.sync, flow.rows.operands[0]);
  }

  std::vector<size_t> written_flows;
  std::string text;

 private:
  void inputs_of(const Expr& expression) {
    const uint32_t index = expression.index;
    if (expression.kind == ExprKind::Flow) flow(index, std::ranges::count(written_flows, index) > 0);
    if (expression.kind == ExprKind::Source && seen_.emplace(ExprKind::Source, index).second) {
      const Source& source = program_.sources[index];
      heading(fmt::format("source {} = {}", source.name, endpoint_text(source.endpoint)));
    }
    if (expression.kind == ExprKind::Global && seen_.emplace(ExprKind::Global, index).second) {
      const Global& global = program_.globals[index];
      inputs_of(global.value);
      heading(fmt::format("let {} = {}", global.name, input_text(global.value)));
      print(1, {global.value.type.is(Kind::List) ? "worked out once, and held in memory" : "worked out once"});
      queries_in(global.value, 1);
    }
    for_each_child(expression, [&](const Expr& child) { inputs_of(child); });
  }

  Line located(Line line, std::optional<size_t> flow, size_t step) const {
    const Whereabouts place = flow ? locate_(*flow, step) : Whereabouts();
    if (place.text.empty()) return line;
    line.how = place.is_in_tenon && !line.how.empty() ? line.how + "; " + place.text : place.text;
    return line;
  }

  void rules(const Sync& sync, const Expr& row) {
    const auto key = [&](size_t part) {
      return fmt::format("{} = {}", sync.attributes[part].name, written(row.operands[part]));
    };
    const auto name = [](const Field& field) { return field.name; };
    print(1, {"key " + listed(std::views::iota(size_t{0}, sync.key_count), key),
              fmt::format("reads {} of {}, and pairs by hash", listed(sync.attributes, name),
                          sync.is_feed && !sync.uses_unique ? "the entries that the feed names" : "all entries")});
    if (sync.is_feed)
      print(1, {"event " + written(row.operands[sync.key_count]), sync.is_adaptive ? "adaptive" : "strict"});
    for (const Let& let : sync.late_lets) print(1, {describe(let).text, "once the row has its entry"});
    if (sync.dn) print(1, {"dn " + written(*sync.dn)});
    for (const Sync::Watch& watch : sync.watches)
      print(1, {fmt::format("changed({})", watch.text), "keeps a digest for each key in the state"});
    for (const Sync::Rule& rule : sync.rules) {
      std::vector<std::string_view> events;
      for (size_t bit = 0; bit < Sync::event_names.size(); ++bit) {
        if (rule.events >> bit & 1) events.push_back(Sync::event_names[bit]);
      }
      print(1, {fmt::format("rule \"{}\" on {}{}", rule.title, fmt::join(events, ", "),
                            rule.condition ? " when " + written(*rule.condition) : "")});
      Location last;
      for (const Sync::Action& action : rule.actions) {
        if (std::exchange(last, action.at).span != action.at.span) print(2, {written({.at = action.at})});
      }
    }
    if (sync.uses_dn_of) print(1, {"dn_of", "keeps the rows, and runs the rules again until no DN changes"});
  }

  void steps(const Expr& query, int depth, std::optional<size_t> flow) {
    for (const Step& step : query.steps) {
      const Line line = std::visit([](const auto& action) { return describe(action); }, step.action);
      print(depth, located(line, flow, &step - query.steps.data()), step.label);
      for_each_child(step, [&](const Expr& child) { queries_in(child, depth + 1); });
    }
  }

  void query(const Expr& query, int depth, const std::string& map_label = {}, std::optional<size_t> flow = {}) {
    steps(query, depth, flow);
    const Expr& row = query.operands[0];
    const auto name = [](const Field& field) { return spell_field_name(field.name); };
    const bool is_record = row.kind == ExprKind::Record;
    const Line line{"map " + (is_record ? "{ " + listed(row.type.fields(), name) + " }" : written(row))};
    print(depth, located(line, flow, query.steps.size()), map_label);
    queries_in(row, depth + 1);
  }

  void queries_in(const Expr& expression, int depth) {
    if (expression.kind == ExprKind::Query) return query(expression, depth);
    for_each_child(expression, [&](const Expr& child) { queries_in(child, depth); });
  }

  void heading(const std::string& line) {
    const bool follows_source = line.starts_with("source ") && last_heading_.starts_with("source ");
    text += fmt::format("{}{}\n", text.empty() || follows_source ? "" : "\n", line);
    last_heading_ = line;
  }

  void print(int depth, const Line& line, const std::string& label = {}) {
    text += fmt::format("{:{}}{}{}{}\n", "", 2 * depth, label.empty() ? "" : label + ": ", line.text,
                        line.how.empty() ? "" : "  [" + line.how + "]");
  }

  const Program& program_;
  const Locate& locate_;
  std::set<std::pair<ExprKind, size_t>> seen_;
  std::string last_heading_;
};

}  // namespace

std::string print_plan(const Program& program, const std::vector<size_t>& flows, const Locate& locate) {
  Printer printer(program, locate);
  printer.written_flows = flows;
  for (const size_t flow : flows) printer.flow(flow, true);
  return std::move(printer.text);
}

}  // namespace tenon::plan
