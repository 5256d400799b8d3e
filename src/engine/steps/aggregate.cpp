#include "engine/steps/aggregate.h"

#include <numeric>

#include "engine/eval/row_steps.h"
#include "engine/store/fault_bytes.h"

namespace tenon::engine {

Aggregate::Aggregate(const plan::Group::Aggregate& plan)
    : plan_(plan), accumulator_(plan.binding->make_accumulator()) {}

Aggregate::Values Aggregate::evaluate(Frame& frame, Context& context) const {
  Values values;
  if (plan_.steps.empty()) {
    values.column = &engine::evaluate(plan_.value, frame, context, values.faults);
    return values;
  }
  int64_t* rows = frame.arena().allocate<int64_t>(frame.size());
  std::iota(rows, rows + frame.size(), 0);
  Batch batch{&frame.view()};
  batch.frame->set_tag(&make_column(frame.arena(), frame.size(), rows));
  for (const plan::Step& step : plan_.steps) run_row_step(step, batch, context);
  values.column = &evaluate_or_drop(plan_.value, batch, context);
  values.rows = batch.frame->tag()->ints();
  for (BadRecord& record : batch.bad) {
    record.fault.row = static_cast<uint32_t>(record.tag->ints()[record.fault.row]);
    values.faults.push_back(std::move(record.fault));
  }
  return values;
}

void Aggregate::add(const Values& values, const uint32_t* groups, size_t group_count, bool sparse, Arena& arena) {
  for (const Fault& fault : values.faults) {
    const uint32_t group = groups[fault.row];
    if (group != no_row && !faults_.contains(group)) faults_[group] = fault_to_bytes(fault);
  }
  if (!values.rows && !sparse) return accumulator_->add(*values.column, groups, group_count);
  uint32_t* kept = arena.allocate<uint32_t>(values.column->size);
  uint32_t* kept_groups = arena.allocate<uint32_t>(values.column->size);
  size_t count = 0;
  for (uint32_t i = 0; i < values.column->size; ++i) {
    kept[count] = i;
    kept_groups[count] = groups[values.rows ? values.rows[i] : i];
    count += kept_groups[count] != no_row;
  }
  accumulator_->add(gather(arena, *values.column, {kept, count}), kept_groups, group_count);
}

void Aggregate::bind_results(size_t first, Frame& frame) const {
  Arena& arena = frame.arena();
  Faults faults;
  const Column& results = accumulator_->results(first, frame.size(), arena, faults);
  std::string_view* kept = arena.allocate<std::string_view>(frame.size());
  std::fill_n(kept, frame.size(), empty_text);
  for (Fault& fault : faults) {
    fault.trace = describe_place(plan_.at);
    kept[fault.row] = arena.copy(fault_to_bytes(fault));
  }
  for (size_t row = 0; !faults_.empty() && row < frame.size(); ++row) {
    const auto found = faults_.find(static_cast<uint32_t>(first + row));
    if (found != faults_.end()) kept[row] = arena.copy(found->second);
  }
  const Column* const fields[] = {&results, &make_column(arena, frame.size(), kept)};
  frame.bind(plan_.slot, &make_record(arena, frame.size(), fields));
}

void Aggregate::save(SavedWriter& saved) const {
  accumulator_->save(saved);
  saved.number(std::ssize(faults_));
  for (const auto& [group, fault] : faults_) {
    saved.number(group);
    saved.text(fault);
  }
}

void Aggregate::load(SavedReader& saved) {
  accumulator_->load(saved);
  for (size_t count = saved.size(); count > 0; --count) {
    const auto group = static_cast<uint32_t>(saved.number());
    faults_[group] = saved.text();
  }
}

size_t Aggregate::bytes_held() const {
  constexpr size_t usual_fault_size = 256;
  return accumulator_->bytes_held() + faults_.size() * usual_fault_size;
}

}  // namespace tenon::engine
