#include "sync/round.h"

#include <fmt/format.h>
#include <algorithm>

#include "engine/eval/batch.h"
#include "sync/cells.h"
#include "sync/codes.h"

namespace tenon::sync {
namespace {

using plan::Sync;

class Player {
 public:
  Player(const Workbench& bench, const Round& round, engine::Context& context, Arena& arena)
      : bench_(bench),
        sync_(bench.sync),
        round_(round),
        context_(context),
        arena_(arena),
        size_(round.entries.size()),
        frame_(engine::Frame::make(arena, size_, bench.slot_count)),
        events_(arena.allocate<uint8_t>(size_)),
        image_(bench.schema.size()) {}

  Faults play() {
    bind_row();
    bind_events();
    if (sync_.existing_slot != plan::no_slot) bind_existing();
    for (const plan::Let& let : sync_.late_lets) {
      frame_.bind(let.slot, round_.is_of_leavers ? &make_nulls(arena_, size_, let.value.type)
                                                 : &engine::evaluate(let.value, frame_, context_, faults_));
    }
    if (sync_.dn) find_moves();
    if (!sync_.watches.empty()) bind_watches();
    draft(run_rules(sync_, frame_, events_, context_, faults_));
    engine::keep_first_per_row(faults_);
    return std::move(faults_);
  }

 private:
  void bind_row() {
    size_t field = sync_.key_count + sync_.is_feed;
    for (const plan::Slot slot : sync_.carried) frame_.bind(slot, &round_.rows.field(field++));
    int64_t* entries = arena_.allocate<int64_t>(size_);
    std::ranges::copy(round_.entries, entries);
    frame_.bind(sync_.entry_slot, &make_column(arena_, size_, entries));
  }

  void bind_events() {
    const Cell insert = arena_.copy("insert");
    const Cell update = arena_.copy("update");
    const Cell remove = arena_.copy("delete");
    Cell* names = arena_.allocate<Cell>(size_);
    for (uint32_t row = 0; row < size_; ++row) {
      const bool exists = !bench_.entries.current(round_.entries[row]).empty();
      const uint8_t said = round_.is_of_leavers ? uint8_t{Sync::Delete} : round_.events ? round_.events[row] : 0;
      names[row] = said == Sync::Delete ? remove : exists ? update : insert;
      // No rule runs for the deletion of what is not there.
      events_[row] = said == Sync::Delete ? (exists ? said : 0) : uint8_t{exists ? Sync::Update : Sync::Insert};
      if (sync_.is_adaptive || events_[row] == said) continue;
      faults_.push_back({row, codes::invalid_event,
                         exists ? "this inserts a key that the target already has"
                                : fmt::format("this {} a key that the target does not have",
                                              said == Sync::Delete ? "deletes" : "updates")});
    }
    frame_.bind(sync_.event_slot, &make_column(arena_, size_, names));
  }

  void bind_existing() {
    std::vector<std::string_view> images;
    for (const uint32_t entry : round_.entries) images.push_back(bench_.entries.current(entry));
    frame_.bind(sync_.existing_slot, &column_of_entries(arena_, sync_, images));
  }

  void find_moves() {
    uint8_t* is_named = arena_.allocate<uint8_t>(size_);
    for (size_t row = 0; row < size_; ++row) is_named[row] = (events_[row] & (Sync::Insert | Sync::Update)) != 0;
    const RowNumbers rows = engine::rows_where(arena_, is_named, size_);
    const size_t known = faults_.size();
    const Column& names = engine::evaluate(*sync_.dn, frame_.select(rows), context_, faults_);
    for (Fault& fault : std::span(faults_).subspan(known)) fault.row = rows[fault.row];
    names_.resize(size_);
    for (size_t place = 0; place < rows.size(); ++place) {
      const uint32_t row = rows[place];
      const Cell dn = *(names_[row] = names.texts()[place]);
      if (events_[row] != Sync::Update || dn.empty()) continue;
      image_.unpack(bench_.entries.current(round_.entries[row]));
      if (!bench_.schema.contains(image_.dn_place(), image_[image_.dn_place()], dn)) events_[row] |= Sync::Move;
    }
  }

  void bind_watches() {
    std::string form;
    for (size_t row = 0; row < size_; ++row) {
      key_.clear();
      append_key(bench_.schema, round_.rows, row, key_);
      if (round_.is_of_leavers) image_.unpack(bench_.entries.current(round_.entries[row]));
      while (key_.size() < sync_.key_count) key_.push_back(image_[key_.size()][0]);
      bench_.schema.make_key_form(key_, form);
      key_forms_.push_back(arena_.copy(form));
    }
    for (const Sync::Watch& watch : sync_.watches) {
      const Cell* digests = engine::evaluate(watch.digest, frame_, context_, faults_).texts();
      uint8_t* changed = arena_.allocate<uint8_t>(size_);
      for (size_t row = 0; row < size_; ++row) {
        const History& last = bench_.news.knows(watch.text, key_forms_[row]) ? bench_.news : bench_.history;
        changed[row] = events_[row] == Sync::Insert || !last.has(watch.text, key_forms_[row], digests[row]);
      }
      frame_.bind(watch.slot, &make_column(arena_, size_, changed));
      digests_.push_back(digests);
    }
  }

  void draft(const Verdicts& verdicts) {
    uint8_t* failed = arena_.zeros<uint8_t>(size_);
    for (const Fault& fault : faults_) failed[fault.row] = 1;
    for (uint32_t row = 0; row < size_; ++row) {
      if (failed[row] || verdicts.aborted[row] || !events_[row]) continue;
      key_.clear();
      append_key(bench_.schema, round_.rows, row, key_);
      const Drafter::Row drafted{row, round_.entries[row], events_[row] == Sync::Delete, key_,
                                 names_.empty() ? std::nullopt : names_[row]};
      if (std::optional<std::string> problem = bench_.drafter.apply(verdicts, drafted)) {
        faults_.push_back({row, codes::invalid_entry, std::move(*problem)});
      } else if (!digests_.empty()) {
        remember(row);
      }
    }
  }

  void remember(uint32_t row) {
    const bool exists = !bench_.entries.current(round_.entries[row]).empty();
    for (size_t index = 0; index < digests_.size(); ++index) {
      const Sync::Watch& watch = sync_.watches[index];
      if (!exists) {
        bench_.news.forget(watch.text, key_forms_[row]);
      } else if (frame_.find(watch.slot)->bools()[row]) {
        bench_.news.set(watch.text, key_forms_[row], digests_[index][row]);
      }
    }
  }

  const Workbench& bench_;
  const Sync& sync_;
  const Round& round_;
  engine::Context& context_;
  Arena& arena_;
  size_t size_;
  engine::Frame& frame_;
  uint8_t* events_;
  Faults faults_;
  /// What the `dn` clause gives.
  std::vector<std::optional<Cell>> names_;
  std::vector<Cell> key_forms_;
  /// For each watch and row.
  std::vector<const Cell*> digests_;
  Image image_;
  std::vector<Cell> key_;
};

}  // namespace

void append_key(const Schema& schema, const Column& rows, size_t row, std::vector<Cell>& key) {
  for (size_t part = 0; part < schema.key_count(); ++part) {
    const size_t known = key.size();
    append_cells(rows.field(part), row, key);
    if (schema.is_directory() && key.size() > known && key.back().empty()) key.pop_back();
  }
}

Faults play(const Workbench& bench, const Round& round, engine::Context& context, Arena& arena) {
  return Player(bench, round, context, arena).play();
}

}  // namespace tenon::sync
