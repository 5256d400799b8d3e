#include "engine/store/waiting_matches.h"

namespace tenon::engine {
namespace {

absl::string_view lookup_key(std::string_view key) { return {key.data(), key.size()}; }

}  // namespace

WaitingMatches::Match& WaitingMatches::add(int64_t deadline, uint64_t arrival) {
  ByDeadline::iterator place;
  if (spare_) {
    spare_.key() = {deadline, arrival};
    place = matches_.insert(matches_.end(), std::move(spare_));
  } else {
    place = matches_.try_emplace(matches_.end(), {deadline, arrival});
  }
  Match& match = place->second;
  match.place_ = place;
  match.parts = 0;
  match.bytes.clear();
  return match;
}

void WaitingMatches::clear_key(Match& match) {
  if (!match.next_) return;
  const auto first = first_by_key_.find(match.key_);
  if (match.next_ == &match) {
    first_by_key_.erase(first);
  } else if (first->second == &match) {
    first->second = match.next_;
  }
  match.next_->previous_ = match.previous_;
  match.previous_->next_ = match.next_;
  match.next_ = match.previous_ = nullptr;
}

void WaitingMatches::set_key(Match& match, std::string_view key) {
  clear_key(match);
  if (key.empty()) return;
  match.key_ = key;
  Match& first = *first_by_key_.try_emplace(match.key_, &match).first->second;
  match.previous_ = &first == &match ? &match : first.previous_;
  match.next_ = &first;
  match.previous_->next_ = first.previous_ = &match;
}

void WaitingMatches::remove(Match& match) {
  clear_key(match);
  spare_ = matches_.extract(match.place_);
}

WaitingMatches::Match* WaitingMatches::first_with(std::string_view key) const {
  const auto found = first_by_key_.find(lookup_key(key));
  return found == first_by_key_.end() ? nullptr : found->second;
}

WaitingMatches::Match* WaitingMatches::behind(const Match& match) const {
  return match.next_ == first_with(match.key_) ? nullptr : match.next_;
}

std::vector<const WaitingMatches::Match*> WaitingMatches::in_queue_order() const {
  std::vector<const Match*> all;
  for (const auto& [place, match] : matches_) {
    if (!match.next_) all.push_back(&match);
  }
  for (const auto& [key, first] : first_by_key_) {
    const Match* match = first;
    do {
      all.push_back(match);
    } while ((match = match->next_) != first);
  }
  return all;
}

}  // namespace tenon::engine
