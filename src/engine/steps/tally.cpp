#include "engine/steps/tally.h"

#include <fmt/format.h>

namespace tenon::engine {
namespace {

std::string chain(const std::string& outer, const std::string& inner) {
  return outer.empty() || inner.empty() ? outer + inner : outer + " > " + inner;
}

}  // namespace

StepTally::StepTally(const std::string& owner, std::string label, std::string kind, Location at)
    : label(std::move(label)), kind(std::move(kind)), line(at.line()) {
  const std::string name = this->label.empty() ? this->kind : "step " + this->label;
  trace = fmt::format("{} > {} ({})", owner, name, at.to_string());
}

void StepTally::meter(Batch& batch, Worker& worker) {
  const auto entered_at = std::exchange(worker.left_at, std::chrono::steady_clock::now());
  nanoseconds.fetch_add(std::chrono::nanoseconds(worker.left_at - entered_at).count(), std::memory_order_relaxed);
  worker.left_with = batch.size();
  if (batch.size()) rows_out.fetch_add(batch.size(), std::memory_order_relaxed);
  blame(batch);
}

void StepTally::blame(Batch& batch) {
  for (BadRecord& record : batch.bad) {
    if (!record.step) record.step = this;
  }
}

StepOutcome StepTally::outcome(uint64_t rows_in) const {
  return {.name = label,
          .kind = kind,
          .line = line,
          .rows_in = rows_in,
          .rows_out = rows_out,
          .rejected = rejected,
          .misses = kind == "lookup" ? std::optional(misses.load()) : std::nullopt,
          .spilled_bytes = spilled_bytes,
          .seconds = static_cast<double>(nanoseconds) / 1e9};
}

void Meter::push(Batch& batch, Worker& worker, bool last) {
  const auto entered_at = worker.left_at;
  const size_t rows_in = worker.left_with;
  tally_.meter(batch, worker);
  if (settings_.trace && !tally_.label.empty() && rows_in + batch.size() > 0) {
    const std::chrono::duration<double> time = worker.left_at - entered_at;
    settings_.trace({tally_.trace, rows_in, batch.size(), time.count()});
  }
  next_.push(batch, worker, last);
}

std::string whole_trace(const BadRecord& record) { return chain(record.step->trace, record.fault.trace); }

Failure failure_of(const Fault& fault, const std::string& outer) {
  Failure failure(fault.code, fault.message);
  failure.field = fault.field;
  failure.trace = chain(outer, fault.trace);
  return failure;
}

Failure failure_of(const BadRecord& record, Places& places) {
  const Origin origin = places.origin_of(record.tag, record.fault.row);
  Failure failure = failure_of(record.fault, record.step->trace);
  failure.file = origin.file.value_or("");
  failure.line = origin.line.value_or(0);
  return failure;
}

void fail_on_bad_record(Batch& batch, StepTally& step, Places& places) {
  if (batch.bad.empty()) return;
  step.blame(batch);
  throw failure_of(batch.bad.front(), places);
}

}  // namespace tenon::engine
