#include "engine/steps/flow_end.h"

#include <fmt/format.h>

#include "engine/codes.h"

namespace tenon::engine {
namespace {

const Column& reject_rows(const std::vector<BadRecord>& bad, Places& places, Arena& arena) {
  std::vector<Origin> origins;
  for (const BadRecord& record : bad) origins.push_back(places.origin_of(record.tag, record.fault.row));
  Column& rows = make_origins(arena, origins, plan::reject_type().fields().size());
  size_t field = plan::origin_type().fields().size();
  const auto add = [&](const std::function<std::string(const BadRecord&)>& describe) {
    rows.fields[field++] =
        &column_of<std::string_view>(arena, bad, [&](const BadRecord& record) { return arena.copy(describe(record)); });
  };
  add([](const BadRecord& record) { return std::string(record.fault.code.category()); });
  add([](const BadRecord& record) { return std::string(record.fault.code.id); });
  add([](const BadRecord&) { return "error"; });
  add([](const BadRecord& record) { return std::string(record.fault.code.name); });
  add([](const BadRecord& record) { return record.fault.message; });
  add([](const BadRecord& record) {
    return whole_trace(record) + (record.fault.field.empty() ? "" : " > field " + record.fault.field);
  });
  return rows;
}

Failure with_cause(Code code, const std::string& message, Failure cause) {
  cause.message = fmt::format("{}: {}", message, cause.message);
  cause.code = code;
  return cause;
}

}  // namespace

const Column& TargetWriter::fit(const Column& rows, Arena& arena, Faults& faults) const {
  const Column* const arguments[] = {&rows};
  functions::Call call{rows.size, arguments, arena, faults, now_};
  return target_.fit ? target_.fit(call) : rows;
}

formats::BlockWriter& TargetWriter::block(Worker& worker) {
  if (!blocks_[worker]) blocks_[worker] = writer_.make_block_writer();
  return *blocks_[worker];
}

void FlowEnd::push(Batch& batch, Worker& worker, bool last) {
  if (!targets_.into && !targets_.rejects) {
    tally_.written += batch.size();
    return next_.push(batch, worker, last);
  }
  Departure departure{batch};
  if (targets_.into && batch.size()) encode_rows(departure, worker);
  // Which rows a database refuses shows only when they are written, and they take their places among the rejects.
  const bool may_be_refused = departure.rows && targets_.into->refuses_rows();
  if (!may_be_refused) settle_bad_records(departure, worker);
  {
    const Turn turn(turnstile_, worker, last);
    if (may_be_refused) {
      offer_rows(departure);
      settle_bad_records(departure, worker);
    }
    if (targets_.rejects) count_rejects(batch.bad);
    if (departure.rejects) departure.rejects->write();
    if (departure.rows) departure.rows->write();
    tally_.written += batch.size();
    if (targets_.into) tally_.steps.back().meter(batch, worker);
    if (departure.fatal) throw failure_of(*departure.fatal, places_);
  }
  batch.bad.clear();
  next_.push(batch, worker, last);
}

void FlowEnd::encode_rows(Departure& departure, Worker& worker) {
  Batch& batch = departure.batch;
  Faults faults;
  const Column* rows = &targets_.into->fit(*batch.frame->find(item_slot), batch.arena(), faults);
  rows = &set_aside(departure, *rows, std::exchange(faults, {}));
  formats::BlockWriter& block = targets_.into->block(worker);
  while (rows->size > 0) {
    block.encode(*rows, batch.arena(), faults);
    const bool has_faults = !faults.empty();
    rows = &set_aside(departure, *rows, std::exchange(faults, {}));
    if (!has_faults || targets_.rejects) {
      departure.rows = &block;
      departure.encoded = rows;
      return;
    }
    // Only the rows before the fault may be written.
    block.discard();
  }
}

/// Gives the rows that are still to be written.
const Column& FlowEnd::set_aside(Departure& departure, const Column& rows, Faults faults) {
  Batch& batch = departure.batch;
  keep_first_per_row(faults);
  if (!faults.empty() && !departure.fatal && !targets_.into->may_reject_rows()) {
    departure.fatal = BadRecord{0, faults.front(), batch.frame->tag(), &tally_.steps.back()};
  }
  const Column* left = &rows;
  batch.drop_faulty(std::move(faults), {&left, 1});
  tally_.steps.back().blame(batch);
  if (targets_.rejects || batch.bad.empty()) return *left;
  batch.keep(all_rows(batch.arena(), batch.bad.front().position));
  return slice(batch.arena(), *left, 0, batch.size());
}

void FlowEnd::offer_rows(Departure& departure) {
  Faults refused = std::exchange(departure.rows, nullptr)->write_or_refuse(!targets_.rejects);
  if (!refused.empty()) set_aside(departure, *departure.encoded, std::move(refused));
}

void FlowEnd::settle_bad_records(Departure& departure, Worker& worker) {
  if (departure.batch.bad.empty()) return;
  if (targets_.rejects) return encode_rejects(departure, worker);
  departure.fatal = departure.batch.bad.front();
}

void FlowEnd::encode_rejects(Departure& departure, Worker& worker) {
  const Batch& batch = departure.batch;
  Faults faults;
  const Column& rows = targets_.rejects->fit(reject_rows(batch.bad, places_, batch.arena()), batch.arena(), faults);
  departure.rejects = &targets_.rejects->block(worker);
  departure.rejects->encode(rows, batch.arena(), faults);
  if (faults.empty() || departure.fatal) return;
  keep_first_per_row(faults);
  departure.fatal = batch.bad[faults.front().row];
  departure.fatal->fault.message += ", and the reject cannot be written: " + faults.front().message;
}

void FlowEnd::count_rejects(const std::vector<BadRecord>& bad) {
  for (const BadRecord& record : bad) {
    ++record.step->rejected;
    if (!tally_.first_reject) tally_.first_reject = failure_of(record, places_);
    if (++tally_.rejected <= targets_.max_rejects.value_or(UINT64_MAX)) continue;
    throw with_cause(codes::too_many_rejects,
                     fmt::format("more rows are rejected than the {} that --max-rejects allows", *targets_.max_rejects),
                     failure_of(record, places_));
  }
}

void FlowEnd::finish(Crew& crew) {
  if (tally_.first_reject && tally_.has_rejected_every_row()) {
    throw with_cause(codes::too_many_rejects, "every row was rejected, the first for this", *tally_.first_reject);
  }
  tally_.end = FlowTally::Clock::now();
  is_finished_ = true;
  next_.finish(crew);
}

}  // namespace tenon::engine
