#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/fault.h"
#include "sync/image.h"

namespace tenon::sync {

/// What becomes of one entry.
struct Change {
  enum class Kind : uint8_t { Insert, Update, Move, Delete };

  /// Packed images; empty where there is no entry.
  std::string before;
  std::string after;
  /// For each attribute, for the DN, and last for the entry as a whole: the rule behind it, from 1, or 0 for none.
  std::u16string rules;
  /// It comes of a `delete` action or event, so it counts toward the safety limit.
  bool is_removal = false;
  /// It inserts what the change before it deletes.
  bool recreates = false;
  /// Its DN stays, but another entry takes its parent's name, and so it moves.
  bool changes_parent = false;
  bool is_written = false;
};

/// How many changes there are of each `Change::Kind`.
struct Counts {
  uint64_t& operator[](Change::Kind kind) { return of[static_cast<size_t>(kind)]; }
  void operator+=(const Counts& more) { std::ranges::transform(of, more.of, of, std::plus()); }
  uint64_t total() const { return of[0] + of[1] + of[2] + of[3]; }

  uint64_t of[4] = {};
};

/// All that one sync would change, complete without its script.
struct Changes {
  struct Rule {
    std::string title;
    std::string place;
  };

  Change::Kind kind_of(const Change& change) const;
  Counts count(bool only_written) const;
  /// Such as `id = 7`.
  std::string describe_key(const Image& image) const;

  std::string sync;
  /// For messages.
  std::string target;
  bool is_directory = false;
  /// The object classes of a new entry.
  TextList classes;
  std::vector<Field> attributes;
  size_t key_count = 0;
  std::vector<Rule> rules;

  std::deque<Change> all;
  /// The entries that have a key. A feed counts them only where the safety limit needs it.
  uint64_t target_size = 0;
  bool source_is_empty = false;
};

/// "insert" and so on.
std::string_view name_of(Change::Kind kind);

/// So many removals are never refused, unless the source is empty.
inline constexpr uint64_t harmless_removals = 5;
uint64_t count_removals(const Changes& changes);
/// Why the changes must not be written, if they pass the safety limit. `allowed` is from `--allow-deletes`.
std::optional<Failure> find_refusal(const Changes& changes, uint64_t allowed);

}  // namespace tenon::sync
