#include "sync/reconciler.h"

#include <fmt/format.h>
#include <algorithm>

#include "engine/eval/batch.h"
#include "sync/cells.h"
#include "sync/codes.h"

namespace tenon::sync {
namespace {

using plan::Sync;

constexpr size_t leavers_at_once = 4096;
/// A tree takes a pass for each of its levels.
constexpr int most_passes = 100;

std::shared_ptr<Changes> begin_changes(const plan::Flow& flow, std::string target) {
  auto changes = std::make_shared<Changes>(Changes{flow.name, std::move(target), flow.sync->is_directory,
                                                   flow.into->endpoint.options.texts("classes"), flow.sync->attributes,
                                                   flow.sync->key_count});
  for (const Sync::Rule& rule : flow.sync->rules) changes->rules.push_back({rule.title, rule.at.to_string()});
  changes->source_is_empty = !flow.sync->is_feed;
  return changes;
}

std::string describe_key(const Changes& changes, Cells key) {
  Image image(changes.attributes.size());
  for (size_t part = 0; part < key.size(); ++part) image.set(part, key.subspan(part, 1));
  return changes.describe_key(image);
}

}  // namespace

Reconciler::Reconciler(const plan::Flow& flow, Target& target, std::string name, const History& history,
                       FindSync find_sync)
    : flow_(flow),
      sync_(*flow.sync),
      find_sync_(std::move(find_sync)),
      changes_(begin_changes(flow, std::move(name))),
      schema_(target, changes_->attributes, sync_.key_count),
      entries_(target, schema_, *changes_),
      drafter_(schema_, entries_, target.base()),
      unique_(schema_, entries_),
      bench_{sync_, flow.slot_count, schema_, entries_, drafter_, history, news_} {
  if (!sync_.is_feed || sync_.uses_unique) entries_.read_all();
  answer_calls();
}

void Reconciler::answer_calls() {
  sync_.calls->unique = [this](functions::Call& call, uint32_t attribute) -> const Column& {
    const Column& wanted = *call.arguments[1];
    std::vector<Cell> values(call.rows);
    for (size_t row = 0; row < call.rows; ++row) {
      const std::optional<std::string> value =
          unique_.choose(call.arguments[0]->ints()[row], attribute,
                         wanted.is_null(row) ? std::nullopt : std::optional(wanted.texts()[row]));
      if (value) values[row] = call.arena.copy(*value);
    }
    return column_of_cells(call.arena, Kind::Text, values);
  };
  sync_.calls->dn_of = [this](functions::Call& call, std::span<const std::string> syncs) -> const Column& {
    const Cells keys(call.arguments[1]->texts(), call.rows);
    std::vector<Cell> names(call.rows);
    for (size_t row = 0; row < call.rows; ++row) {
      const std::string_view name = keys[row].empty() || !is_settling_ ? "" : find_name(keys[row], syncs);
      if (!name.empty()) names[row] = call.arena.copy(name);
      if (!keys[row].empty() && !is_settling_) guessers_.insert(call.arguments[0]->ints()[row]);
    }
    return column_of_cells(call.arena, Kind::Text, names);
  };
}

std::string_view Reconciler::find_name(Cell key, std::span<const std::string> syncs) {
  for (const std::string& name : syncs) {
    Reconciler* other = name == flow_.name ? this : find_sync_(name);
    if (!other) {
      Failure failure(codes::unknown_names,
                      fmt::format("`dn_of` needs the sync `{}`, which is not part of this run", name));
      failure.hint = fmt::format("run it too, or name the sync to look in, as in `dn_of(key, \"{}\")`", flow_.name);
      throw failure;
    }
    if (const std::string_view dn = other->name_of(key); !dn.empty()) return dn;
  }
  return "";
}

std::string_view Reconciler::name_of(Cell key) {
  std::string form;
  schema_.make_key_form({&key, 1}, form);
  entries_.read_keys({&key, 1});
  const uint32_t entry = entries_.find_or_add(form);
  return entry < names_.size() ? names_[entry] : Image(schema_.size()).unpack(entries_[entry].stored).dn();
}

bool Reconciler::read_event(const Column& events, uint32_t row, Block& block, Faults& faults) const {
  const std::string_view event = events.texts()[row];
  block.events[row] = event == "insert"   ? Sync::Insert
                      : event == "update" ? Sync::Update
                      : event == "delete" ? Sync::Delete
                                          : 0;
  if (block.events[row]) return true;
  faults.push_back({row, codes::invalid_event,
                    fmt::format(R"(the event is {}, not "insert", "update" or "delete")",
                                events.is_null(row) ? "null" : quote_value(event)),
                    "event"});
  return false;
}

Reconciler::Block Reconciler::pair(const Column& rows, Faults& faults) {
  const size_t width = sync_.key_count;
  Block block{&rows, std::vector(rows.size, no_row), std::vector<uint8_t>(sync_.is_feed ? rows.size : 0)};
  std::vector<Cell> keys;
  std::vector<uint32_t> keyed;
  for (uint32_t row = 0; row < rows.size; ++row) {
    append_key(schema_, rows, row, keys);
    if (keys.size() < (keyed.size() + 1) * width) {
      faults.push_back({row, codes::missing_key, sync_.is_directory ? "the key is null or empty" : "the key is null",
                        width == 1 ? sync_.attributes[0].name : ""});
    } else if (!sync_.is_feed || read_event(rows.field(width), row, block, faults)) {
      keyed.push_back(row);
    }
    keys.resize(keyed.size() * width);
  }
  entries_.read_keys(keys);
  std::string form;
  for (size_t place = 0; place < keyed.size(); ++place) {
    const Cells key = Cells(keys).subspan(place * width, width);
    schema_.make_key_form(key, form);
    const uint32_t entry = entries_.find_or_add(form);
    if (std::exchange(entries_[entry].has_row, true) && !sync_.is_feed) {
      faults.push_back({keyed[place], codes::repeated_key,
                        fmt::format("an earlier row also has {}{}", describe_key(*changes_, key),
                                    sync_.is_directory ? ", as the directory compares it" : "")});
    } else {
      block.entries[keyed[place]] = entry;
    }
  }
  return block;
}

/// A feed may change an entry several times: its second row goes in the second round, and so on.
void Reconciler::play_block(const Block& block, engine::Context& context, Faults& faults) {
  std::vector<std::vector<uint32_t>> rounds;
  std::unordered_map<uint32_t, uint32_t> turns;
  for (uint32_t row = 0; row < block.entries.size(); ++row) {
    if (block.entries[row] == no_row) continue;
    const uint32_t turn = sync_.is_feed ? turns[block.entries[row]]++ : 0;
    if (turn == rounds.size()) rounds.emplace_back();
    rounds[turn].push_back(row);
  }
  for (const std::vector<uint32_t>& rows : rounds) {
    scratch_.reset();
    std::vector<uint32_t> entries;
    std::vector<uint8_t> events;
    for (const uint32_t row : rows) {
      entries.push_back(block.entries[row]);
      if (sync_.is_feed) events.push_back(block.events[row]);
    }
    const Column& played = rows.size() == block.rows->size ? *block.rows : gather(scratch_, *block.rows, rows);
    for (Fault& fault : play(bench_, {played, entries, sync_.is_feed ? events.data() : nullptr}, context, scratch_)) {
      fault.row = rows[fault.row];
      faults.push_back(std::move(fault));
    }
  }
}

Faults Reconciler::take(const Column& rows, engine::Context& context) {
  Faults faults;
  changes_->source_is_empty &= rows.size == 0;
  Block block = pair(rows, faults);
  play_block(block, context, faults);
  engine::keep_first_per_row(faults);
  if (!sync_.uses_dn_of) return faults;
  std::erase_if(faults, [&](const Fault& fault) { return guessers_.contains(block.entries[fault.row]); });
  for (const Fault& fault : faults) block.entries[fault.row] = no_row;
  block.rows = &deep_copy(kept_rows_, rows);
  kept_.push_back(std::move(block));
  guessers_.clear();
  return faults;
}

void Reconciler::fail(const Fault& fault, const std::string& entry) const {
  Failure failure(fault.code, fmt::format("for {}: {}", entry, fault.message));
  failure.field = fault.field;
  failure.trace = plan::trace_of(flow_) + (fault.trace.empty() ? "" : " > " + fault.trace);
  throw failure;
}

void Reconciler::play_leavers(engine::Context& context) {
  std::vector<uint32_t> leavers;
  for (uint32_t entry = 0; entry < entries_.size(); ++entry) {
    if (entries_[entry].has_key && !entries_[entry].has_row && !entries_[entry].stored.empty())
      leavers.push_back(entry);
  }
  for (size_t start = 0; start < leavers.size(); start += leavers_at_once) {
    scratch_.reset();
    const RowNumbers some = RowNumbers(leavers).subspan(start, std::min(leavers_at_once, leavers.size() - start));
    const Faults faults = play(bench_, {make_nulls(scratch_, some.size(), flow_.rows.type.item()), some, nullptr, true},
                               context, scratch_);
    if (!faults.empty())
      fail(faults[0], changes_->describe_key(Image(schema_.size()).unpack(entries_[some[faults[0].row]].stored)));
  }
}

bool Reconciler::note_names() {
  Image image(schema_.size());
  bool has_changed = false;
  for (uint32_t entry = 0; entry < entries_.size(); ++entry) {
    if (entry == names_.size()) names_.emplace_back(image.unpack(entries_[entry].stored).dn());
    const std::string_view dn = image.unpack(entries_.current(entry)).dn();
    has_changed |= names_[entry] != dn;
    names_[entry] = dn;
  }
  return has_changed;
}

Reconciler::Holders Reconciler::find_holders() {
  Holders holders;
  Image image(schema_.size());
  const auto describe = [&](uint32_t entry) {
    return entries_[entry].has_key ? changes_->describe_key(image.unpack(entries_.current(entry)))
                                   : "an entry that has no key";
  };
  for (uint32_t entry = 0; entry < names_.size(); ++entry) {
    if (names_[entry].empty()) continue;
    const auto [holder, is_free] = holders.emplace(schema_.name_form(names_[entry]), entry);
    if (is_free) continue;
    Failure failure(codes::name_taken, fmt::format("{} would be the name of both {} and {}", names_[entry],
                                                   describe(holder->second), describe(entry)));
    failure.hint = "`unique(value, attribute)` gives each entry a value of its own";
    throw failure;
  }
  return holders;
}

/// An entry goes along when its parent is renamed, unless the `dn` clause keeps it below the parent's successor.
void Reconciler::find_new_parents(const Holders& holders) {
  Image image(schema_.size());
  std::unordered_set<std::string> handed_over;
  for (uint32_t entry = 0; entry < names_.size(); ++entry) {
    const std::string_view old_dn = image.unpack(entries_[entry].stored).dn();
    if (old_dn.empty() || old_dn == names_[entry]) continue;
    const auto holder = holders.find(schema_.name_form(old_dn));
    if (holder != holders.end() && holder->second != entry) handed_over.insert(holder->first);
  }
  for (uint32_t entry = 0; sync_.dn && !handed_over.empty() && entry < names_.size(); ++entry) {
    if (!entries_[entry].has_row || !handed_over.contains(schema_.name_form(split_dn(names_[entry]).second))) continue;
    if (image.unpack(entries_[entry].stored).dn() != names_[entry]) continue;
    std::string current(entries_.current(entry));
    entries_.draft(entry).after = std::move(current);
    entries_.draft(entry).changes_parent = true;
  }
}

void Reconciler::settle(bool has_leavers, engine::Context& context) {
  has_leavers &= !sync_.is_feed;
  is_settling_ = true;
  if (sync_.uses_dn_of) note_names();
  for (int pass = 0; sync_.uses_dn_of; ++pass) {
    if (pass == most_passes)
      throw Failure(codes::unknown_names, "the DNs never settle: through `dn_of`, some entry's name depends on itself");
    entries_.drop_drafts();
    unique_.reset();
    news_ = {};
    std::optional<std::pair<Fault, const Block*>> first_fault;
    for (const Block& block : kept_) {
      Faults faults;
      play_block(block, context, faults);
      engine::keep_first_per_row(faults);
      if (!faults.empty() && !first_fault) first_fault = {faults[0], &block};
    }
    if (has_leavers) play_leavers(context);
    if (note_names()) continue;
    if (!first_fault) break;
    std::vector<Cell> key;
    append_key(schema_, *first_fault->second->rows, first_fault->first.row, key);
    fail(first_fault->first, describe_key(*changes_, key));
  }
  if (has_leavers && !sync_.uses_dn_of) play_leavers(context);
  if (sync_.is_directory && (note_names() || sync_.uses_dn_of)) find_new_parents(find_holders());
  entries_.take_drafts(changes_->all);
  if (!sync_.is_feed || count_removals(*changes_) > harmless_removals) changes_->target_size = entries_.count_stored();
}

}  // namespace tenon::sync
