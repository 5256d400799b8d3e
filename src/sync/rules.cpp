#include "sync/rules.h"

#include <fmt/format.h>
#include <algorithm>

#include "engine/eval/batch.h"

namespace tenon::sync {
namespace {

using plan::Sync;
using Action = Sync::Action;

/// Some of the rows.
struct Selection {
  engine::Frame* frame;
  RowNumbers rows;
};

/// What a guard makes of one value.
enum Outcome : uint8_t { Applied, Otherwise, Nothing };

Outcome judge(Action::Guard guard, const Column& values, size_t row) {
  using enum Action::Guard;
  if (values.is_null(row)) return guard == UnlessEmpty ? Nothing : Otherwise;
  const bool is_empty = values.layout == Layout::Text ? values.texts()[row].empty()
                                                      : values.layout == Layout::List && values.ranges()[row].size == 0;
  return is_empty && guard != UnlessNull ? Otherwise : Applied;
}

class RuleRun {
 public:
  RuleRun(const Sync& sync, engine::Frame& frame, engine::Context& context, Faults& faults)
      : sync_(sync),
        arena_(frame.arena()),
        all_{&frame, all_rows(arena_, frame.size())},
        context_(context),
        faults_(faults),
        ended_(arena_.zeros<uint8_t>(frame.size())),
        aborted_(arena_.zeros<uint8_t>(frame.size())),
        deleted_by_(arena_.zeros<uint16_t>(frame.size())) {}

  Verdicts run(const uint8_t* events) {
    for (const Sync::Rule& rule : sync_.rules) {
      ++number_;
      Selection rows = where(all_, [&](size_t row) { return !ended_[row] && (events[row] & rule.events); });
      if (rule.condition) {
        const uint8_t* holds = engine::truth(evaluate(*rule.condition, rows));
        rows = where(rows, [&](size_t place) { return holds[place]; });
      }
      for (const Action& action : rule.actions) {
        if (rows.rows.empty() || !perform(action, rows)) break;
      }
    }
    return {std::move(effects_), aborted_, deleted_by_};
  }

 private:
  template <class Test>
  Selection where(Selection from, Test test) {
    uint32_t* places = arena_.allocate<uint32_t>(from.rows.size());
    uint32_t* rows = arena_.allocate<uint32_t>(from.rows.size());
    size_t count = 0;
    for (uint32_t place = 0; place < from.rows.size(); ++place) {
      places[count] = place;
      rows[count] = from.rows[place];
      count += test(place) ? 1 : 0;
    }
    return count == from.rows.size() ? from : Selection{&from.frame->select({places, count}), {rows, count}};
  }

  const Column& evaluate(const plan::Expr& expression, Selection rows, const Action* action = nullptr) {
    const size_t known = faults_.size();
    const Column& values = engine::evaluate(expression, *rows.frame, context_, faults_);
    const Sync::Rule& rule = sync_.rules[number_ - 1];
    for (Fault& fault : std::span(faults_).subspan(known)) {
      fault.row = rows.rows[fault.row];
      ended_[fault.row] = 1;
      fault.trace = fmt::format("rule {} ({}){}{}", quote_value(rule.title), rule.at.to_string(),
                                fault.trace.empty() ? "" : " > ", fault.trace);
      if (action && action->attribute < sync_.attributes.size()) fault.field = sync_.attributes[action->attribute].name;
    }
    return values;
  }

  /// False if no further action of the rule runs.
  bool perform(const Action& action, Selection rows) {
    using enum Action::Kind;
    if (action.kind == Let) {
      rows.frame->bind(action.slot, &evaluate(*action.value, rows));
    } else if (action.kind == Delete) {
      for (const uint32_t row : rows.rows) deleted_by_[row] = number_;
    } else if (action.kind == Abort || action.kind == Stop) {
      for (const uint32_t row : rows.rows) {
        ended_[row] = 1;
        aborted_[row] = action.kind == Abort;
      }
      return false;
    } else {
      assign(action, rows);
    }
    return true;
  }

  void assign(const Action& action, Selection rows) {
    using enum Modification::Kind;
    const Modification::Kind kind = action.kind == Action::Kind::Set   ? Replace
                                    : action.kind == Action::Kind::Add ? Add
                                                                       : Remove;
    Selection otherwise{rows.frame};
    if (action.guard == Action::Guard::When) {
      const uint8_t* holds = engine::truth(evaluate(*action.condition, rows, &action));
      otherwise = where(rows, [&](size_t place) { return !holds[place]; });
      rows = where(rows, [&](size_t place) { return holds[place]; });
    }
    const Column* values = action.value ? &evaluate(*action.value, rows, &action) : nullptr;
    uint32_t* places = add_effect(kind, action, values, rows);
    if (values && action.guard != Action::Guard::None && action.guard != Action::Guard::When) {
      otherwise = where(rows, [&](size_t place) {
        const Outcome outcome = judge(action.guard, *values, place);
        if (outcome != Applied) places[rows.rows[place]] = no_row;
        return outcome == Otherwise;
      });
    }
    if (otherwise.rows.empty()) return;
    if (action.clears_otherwise) add_effect(Replace, action, nullptr, otherwise);
    if (action.otherwise) add_effect(kind, action, &evaluate(*action.otherwise, otherwise, &action), otherwise);
  }

  uint32_t* add_effect(Modification::Kind kind, const Action& action, const Column* values, Selection rows) {
    uint32_t* places = arena_.allocate<uint32_t>(all_.rows.size());
    std::fill_n(places, all_.rows.size(), no_row);
    for (uint32_t place = 0; place < rows.rows.size(); ++place) places[rows.rows[place]] = place;
    effects_.push_back({kind, std::min<uint32_t>(action.attribute, sync_.attributes.size()), number_, values, places});
    return places;
  }

  const Sync& sync_;
  Arena& arena_;
  Selection all_;
  engine::Context& context_;
  Faults& faults_;
  uint8_t* ended_;
  uint8_t* aborted_;
  uint16_t* deleted_by_;
  std::vector<Effect> effects_;
  /// Of the rule that runs, from 1.
  uint16_t number_ = 0;
};

}  // namespace

Verdicts run_rules(const Sync& sync, engine::Frame& frame, const uint8_t* events, engine::Context& context,
                   Faults& faults) {
  return RuleRun(sync, frame, context, faults).run(events);
}

}  // namespace tenon::sync
