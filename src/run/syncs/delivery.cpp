#include "run/syncs/delivery.h"

#include "sync/writes.h"

namespace tenon::run {

Delivery::Delivery(sync::Target& target, std::shared_ptr<sync::Changes> changes, SyncOutcome& outcome,
                   bool keeps_changes)
    : target_(target), changes_(std::move(changes)), outcome_(outcome) {
  if (keeps_changes && !changes_->all.empty()) outcome.changes.push_back(changes_);
}

void Delivery::count(sync::Change& change) {
  change.is_written = true;
  ++outcome_.written[changes_->kind_of(change)];
}

void Delivery::write() {
  sync::Schema schema(target_, changes_->attributes, changes_->key_count);
  const sync::Send send = [&](std::span<const sync::Write> writes, const std::function<void(size_t)>& done) {
    target_.write(changes_->attributes, changes_->key_count, writes, done);
  };
  send_changes(*changes_, schema, send, [&](sync::Change& change) {
    if (target_.is_direct()) count(change);
  });
}

void Delivery::prepare() {
  if (!target_.is_direct()) write();
  target_.prepare();
}

void Delivery::commit() {
  if (target_.is_direct()) return write();
  target_.commit();
  for (sync::Change& change : changes_->all) count(change);
}

}  // namespace tenon::run
