#pragma once

#include <functional>
#include <string>

#include "sync/changes.h"
#include "sync/schema.h"

/// Changes as people and programs read them. The values of passwords and other secrets are never shown.
namespace tenon::sync {

/// Gets the text piece by piece.
using Print = std::function<void(std::string_view text)>;

/// One attribute, or the DN, of a change.
struct Difference {
  std::string_view attribute;
  Type type;
  std::vector<std::string> removed;
  std::vector<std::string> added;
  bool is_masked = false;
  /// Whether some values stay.
  bool is_partial = false;
  /// Null for the key of a new entry, and for what the `dn` clause does.
  const Changes::Rule* rule = nullptr;
};

struct Description {
  Change::Kind kind;
  std::string key;
  /// Before the change, or of a new entry.
  std::string dn;
  /// The rule that creates or deletes the entry, or else the first that changes it.
  const Changes::Rule* rule = nullptr;
  std::vector<Difference> differences;
};

bool is_secret(std::string_view attribute);
Description describe(const Changes& changes, const Change& change);

/// "3 to insert, 1 to update, 0 to delete", or "3 inserted, …". Moves are left out where there are none.
std::string describe_counts(const Counts& counts, bool are_written);

void print_diff(const Changes& changes, const Print& print);
/// The members `insert`, `update`, `move`, `delete` and `changes` of a JSON object.
void print_json_members(std::span<const Changes* const> all, bool only_written, const Print& print);
/// The writes to a directory, in order, as the change records of RFC 2849.
void print_ldif(Changes& changes, Schema& schema, const Print& print);

}  // namespace tenon::sync
