#include "connect/ldap/entry_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "connect/ldap/codes.h"

namespace tenon::connect::ldap {
namespace {

constexpr size_t most_orphans = 1'000'000;

std::string_view parent_of(std::string_view form) {
  const size_t comma = form.find(',');
  return comma == std::string_view::npos ? std::string_view() : form.substr(comma + 1);
}

/// Whether the entry is to blame, so that other rows may fare better.
bool is_about_entry(int code) {
  return LDAP_ATTR_ERROR(code) || LDAP_NAME_ERROR(code) || LDAP_UPDATE_ERROR(code) ||
         code == LDAP_INSUFFICIENT_ACCESS || code == LDAP_UNWILLING_TO_PERFORM;
}

std::string_view advice_for(int code) {
  if (code == LDAP_ALREADY_EXISTS) return "; `mode: \"upsert\"` changes entries that are there";
  return code == LDAP_NO_SUCH_OBJECT ? "; its parent is missing" : "";
}

}  // namespace

Faults EntryLoader::load(std::vector<NewEntry> entries, bool stop_at_first) {
  stop_at_first_ = stop_at_first;
  ready_.assign(std::move_iterator(entries.begin()), std::move_iterator(entries.end()));
  while (!ready_.empty() || !pipeline_.empty()) {
    const bool has_stopped = failure_ || (stop_at_first && !faults_.empty()) || link_.is_interrupted();
    if (!has_stopped && !ready_.empty() && !must_wait(ready_.front())) {
      NewEntry entry = std::move(ready_.front());
      ready_.pop_front();
      send(std::move(entry));
    } else if (!pipeline_.empty()) {
      settle_one();
    } else {
      break;
    }
  }
  if (failure_) throw Failure(*failure_);
  link_.throw_if_interrupted();
  std::ranges::sort(faults_, {}, &Fault::row);
  return std::exchange(faults_, {});
}

bool EntryLoader::must_wait(const NewEntry& entry) const {
  const auto is_related = [&](const NewEntry& other) {
    return entry.form.ends_with(other.form) || other.form.ends_with(entry.form);
  };
  return pipeline_.is_full() || std::ranges::any_of(std::views::values(in_flight_), is_related);
}

void EntryLoader::send(NewEntry entry) {
  if (orphans_.contains(parent_of(entry.form))) return hold(std::move(entry));
  pipeline_.send(entry.request, sent_);
  in_flight_.emplace(sent_++, std::move(entry));
}

void EntryLoader::settle_one() {
  const auto [tag, outcome] = pipeline_.take();
  NewEntry entry = std::move(in_flight_.extract(tag).mapped());
  const bool adds = entry.request.kind == Request::Kind::Insert;
  if (outcome.code == LDAP_SUCCESS) {
    ++written_;
    const auto [first, end] = orphans_.equal_range(entry.form);
    for (auto child = end; child != first;) ready_.push_front(std::move((--child)->second));
    orphans_.erase(first, end);
  } else if (adds && upserts_ && outcome.code == LDAP_ALREADY_EXISTS) {
    entry.request.kind = Request::Kind::Modify;
    entry.request.changes.resize(entry.mapped);
    written_ += entry.mapped == 0;
    if (entry.mapped > 0) send(std::move(entry));
  } else if (adds && stop_at_first_ && outcome.code == LDAP_NO_SUCH_OBJECT) {
    hold(std::move(entry));
  } else {
    Failure failure = outcome.to_failure(codes::change_refused, entry.request.describe_failure());
    failure.message += advice_for(outcome.code);
    if (entry.row && is_about_entry(outcome.code))
      return faults_.push_back({*entry.row, failure.code, failure.message});
    if (!failure_) failure_ = std::move(failure);
  }
}

void EntryLoader::hold(NewEntry entry) {
  if (orphans_.size() == most_orphans) finish();
  entry.row.reset();
  std::string parent(parent_of(entry.form));
  orphans_.emplace(std::move(parent), std::move(entry));
}

void EntryLoader::finish() const {
  if (orphans_.empty()) return;
  const auto nearest_to_top = [](const auto& held) { return std::pair(held.first.size(), held.second.form); };
  const Request& request = std::ranges::min_element(orphans_, {}, nearest_to_top)->second.request;
  Failure failure(codes::change_refused, request.describe_failure() + ": its parent is missing");
  if (orphans_.size() > 1) failure.hint = fmt::format("{} entries in all wait for a parent", orphans_.size());
  throw failure;
}

}  // namespace tenon::connect::ldap
