#include "sync/writes.h"

#include <fmt/format.h>
#include <xxhash.h>
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "sync/outbox.h"
#include "sync/unique_values.h"

namespace tenon::sync {
namespace {

using enum Change::Kind;

/// After so many waves, entries that wait for a name are parked, so that a long chain of renames takes no wave for
/// each.
constexpr int patient_waves = 3;

/// Calls `test` with the form of each ancestor, the nearest first, until it gives true.
template <class Test>
bool any_ancestor(std::string_view form, Test test) {
  while (form.size() > 1) {
    form = form.substr(0, form.rfind(Schema::part_end, form.size() - 2) + 1);
    if (!form.empty() && test(form)) return true;
  }
  return false;
}

/// One change to a directory on its way.
struct Task {
  Change* change;
  Change::Kind kind;
  /// Where the entry is now, as a DN and as a form, and the form of where it goes.
  std::string dn;
  std::string here;
  std::string there;
  bool keeps_old_values = false;
  bool is_parked = false;
  /// What is left to write once all entries have their names.
  std::vector<Modification> last;
};

/// Gives each entry its name in waves: parents come before children and go after them, and a name is freed before it is
/// taken again.
class TreeWriter {
 public:
  TreeWriter(Schema& schema, Outbox& outbox, const std::function<void(Change&)>& on_written)
      : schema_(schema), outbox_(outbox), on_written_(on_written), before_(schema.size()), after_(schema.size()) {}

  void write(Changes& changes) {
    for (Change& change : changes.all) add_task(change, changes.kind_of(change));
    outbox_.flush();
    for (int wave = 0; !pending_.empty(); ++wave) {
      std::ranges::stable_sort(pending_, {},
                               [](const Task* task) { return std::ranges::count(task->here, Schema::part_end); });
      const bool has_progressed = send_wave(false);
      const bool has_parked = (!has_progressed || wave >= patient_waves) && park(!has_progressed);
      // The server then says what is wrong.
      if (!has_progressed && !has_parked) send_wave(true);
    }
    for (Task& task : tasks_) outbox_.modify(before_, task.dn, std::move(task.last), task.change);
  }

 private:
  using Forms = std::unordered_set<std::string_view>;

  void add_task(Change& change, Change::Kind kind) {
    before_.unpack(change.before);
    after_.unpack(change.after);
    Task& task = tasks_.emplace_back(&change, kind, std::string(before_.dn()), schema_.name_form(before_.dn()));
    if (kind == Update) {
      task.last = outbox_.differences(before_, after_);
      return;
    }
    task.there = schema_.name_form(after_.dn());
    pending_.push_back(&task);
    if (kind == Move) prepare_move(task);
    // Were it parked, a later run must still find it by its key.
    if (kind == Delete) {
      task.keeps_old_values = std::ranges::any_of(schema_.naming_values(before_.dn()), [&](const NamingValue& part) {
        return part.attribute && *part.attribute < schema_.key_count();
      });
    }
  }

  /// All that can be is written before the rename: were the run to stop in between, the next would still see a move.
  void prepare_move(Task& task) {
    const std::vector<NamingValue> old_values = schema_.naming_values(before_.dn());
    const std::vector<NamingValue> new_values = schema_.naming_values(after_.dn());
    task.keeps_old_values = std::ranges::any_of(old_values, [&](const NamingValue& old) {
      return old.attribute && schema_.contains(*old.attribute, after_[*old.attribute], old.value);
    });
    Image middle = after_;
    for (const auto* values : {&old_values, &new_values}) {
      for (const NamingValue& part : *values) {
        if (part.attribute) middle.set(*part.attribute, before_[*part.attribute]);
      }
    }
    outbox_.modify(before_, task.dn, outbox_.differences(before_, middle), nullptr);
    for (const auto* values : {&old_values, &new_values}) {
      for (const NamingValue& part : *values) {
        if (!part.attribute || (values == &old_values && task.keeps_old_values)) continue;
        const Cell value = part.value;
        schema_.modify(middle, *part.attribute,
                       values == &old_values ? Modification::Kind::Remove : Modification::Kind::Add, {&value, 1});
      }
    }
    for (uint32_t attribute = 0; attribute < schema_.size(); ++attribute) {
      const Cells wanted = after_[attribute];
      if (!are_same_cells(middle[attribute], wanted))
        task.last.push_back({Modification::Kind::Replace, attribute, {wanted.begin(), wanted.end()}});
    }
  }

  /// False if no task was ready. With `forces`, the first is sent anyway.
  bool send_wave(bool forces) {
    Forms held;
    Forms coming;
    Forms parents;
    Forms moving;
    for (const Task* task : pending_) {
      if (task->kind != Insert) held.insert(task->here);
      if (task->kind != Delete) coming.insert(task->there);
      any_ancestor(task->here, [&](std::string_view form) { return !parents.insert(form).second; });
    }
    const auto is_ready = [&](const Task& task) {
      if (any_ancestor(task.here, [&](std::string_view form) { return moving.contains(form); })) return false;
      if (task.kind == Delete) return !parents.contains(task.here);
      return (task.here == task.there || !held.contains(task.there)) &&
             !any_ancestor(task.there,
                           [&](std::string_view form) { return coming.contains(form) || moving.contains(form); });
    };
    std::vector<Task*> waiting;
    for (Task* task : pending_) {
      if (forces ? task != pending_.front() : !is_ready(*task)) {
        waiting.push_back(task);
        continue;
      }
      if (task->kind == Move) moving.insert(task->here);
      send(*task);
    }
    finish_wave();
    return std::exchange(pending_, waiting).size() > waiting.size();
  }

  void send(Task& task) {
    if (task.kind == Insert) return outbox_.insert(*task.change);
    if (task.kind == Delete) return outbox_.remove(*task.change, task.dn);
    Change* completed = task.last.empty() ? task.change : nullptr;
    // It may have come along with its parent.
    if (task.here != task.there) return rename(task, std::string(after_.unpack(task.change->after).dn()), completed);
    if (completed) on_written_(*completed);
  }

  void rename(Task& task, std::string dn, Change* completed) {
    outbox_.rename(task.dn, dn, task.keeps_old_values && !task.is_parked, completed);
    renamed_[task.here] = std::move(dn);
  }

  /// Renames the entries that hold a name which another wants. False if there are none. One that is to be deleted
  /// may have to make way too, where its children are to move below its successor.
  bool park(bool parks_leavers) {
    Forms wanted;
    Forms moving;
    for (const Task* task : pending_) wanted.insert(task->there);
    for (Task* task : pending_) {
      if ((task->kind != Move && !(task->kind == Delete && parks_leavers)) || task->is_parked ||
          task->here == task->there || !wanted.contains(task->here))
        continue;
      if (any_ancestor(task->here, [&](std::string_view form) { return moving.contains(form); })) continue;
      const auto [first, parent] = split_dn(task->dn);
      const uint64_t number = XXH3_64bits(task->change->before.data(), task->change->before.size());
      rename(*task, fmt::format("{}={}{:016x},{}", first.substr(0, first.find('=')), parking_prefix, number, parent),
             nullptr);
      task->is_parked = true;
      moving.insert(task->here);
    }
    finish_wave();
    return !moving.empty();
  }

  /// A renamed entry takes all below it along.
  void finish_wave() {
    outbox_.flush();
    if (renamed_.empty()) return;
    for (Task& task : tasks_) {
      std::string_view rest = task.dn;
      const auto follow = [&](std::string_view form) {
        const auto found = renamed_.find(std::string(form));
        if (found == renamed_.end()) {
          rest = split_dn(rest).second;
          return false;
        }
        task.dn = task.dn.substr(0, task.dn.size() - rest.size()) + found->second;
        return true;
      };
      if (!task.here.empty() && (follow(task.here) || any_ancestor(task.here, follow)))
        task.here = schema_.name_form(task.dn);
    }
    renamed_.clear();
  }

  Schema& schema_;
  Outbox& outbox_;
  const std::function<void(Change&)>& on_written_;
  Image before_;
  Image after_;
  std::deque<Task> tasks_;
  std::vector<Task*> pending_;
  /// The new DNs of this wave, by the forms of the old.
  std::unordered_map<std::string, std::string> renamed_;
};

/// Deletions come first, as they free unique values.
void write_table(Changes& changes, const Schema& schema, Outbox& outbox) {
  Image before(schema.size());
  Image after(schema.size());
  for (const Change::Kind kind : {Delete, Update, Insert}) {
    for (Change& change : changes.all) {
      if (changes.kind_of(change) != kind) continue;
      if (kind == Delete) outbox.remove(change, "");
      if (kind == Insert) outbox.insert(change);
      if (kind == Update)
        outbox.modify(before, "", outbox.differences(before.unpack(change.before), after.unpack(change.after)),
                      &change);
    }
    outbox.flush();
  }
}

}  // namespace

void send_changes(Changes& changes, Schema& schema, const Send& send, const std::function<void(Change&)>& on_written) {
  Outbox outbox(schema, send, on_written);
  if (!changes.is_directory) return write_table(changes, schema, outbox);
  TreeWriter(schema, outbox, on_written).write(changes);
  outbox.flush();
}

}  // namespace tenon::sync
