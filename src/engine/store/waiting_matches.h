#pragma once

#include <absl/container/flat_hash_map.h>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::engine {

/// The matches of an `extract` that lack a part: by deadline, and by the key that their next part must have.
class WaitingMatches {
 public:
  struct Match;
  /// The deadline, and then the order of arrival.
  using ByDeadline = std::map<std::pair<int64_t, uint64_t>, Match>;

  struct Match {
    /// How many parts it has, and what the caller keeps of them.
    size_t parts = 0;
    std::string bytes;

   private:
    friend class WaitingMatches;
    ByDeadline::iterator place_;
    std::string key_;
    /// In the ring of those with the same key, which goes by arrival. Null while it has no key.
    Match* next_ = nullptr;
    Match* previous_ = nullptr;
  };

  Match& add(int64_t deadline, uint64_t arrival);
  /// Puts it behind the others with that key, in place of any key that it had. An empty key is none.
  void set_key(Match& match, std::string_view key);
  void remove(Match& match);

  /// The one that has had the key longest, or null.
  Match* first_with(std::string_view key) const;
  /// The next with the same key, or null.
  Match* behind(const Match& match) const;
  /// The one with the earliest deadline, or null.
  Match* oldest() { return matches_.empty() ? nullptr : &matches_.begin()->second; }
  static int64_t deadline_of(const Match& match) { return match.place_->first.first; }
  static uint64_t arrival_of(const Match& match) { return match.place_->first.second; }

  size_t size() const { return matches_.size(); }
  /// In an order in which adding them again gives the same queues.
  std::vector<const Match*> in_queue_order() const;

 private:
  void clear_key(Match& match);

  ByDeadline matches_;
  /// A removed match's memory serves the next one.
  ByDeadline::node_type spare_;
  absl::flat_hash_map<std::string, Match*> first_by_key_;
};

}  // namespace tenon::engine
