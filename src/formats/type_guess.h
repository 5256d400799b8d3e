#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "types/type.h"

namespace tenon::formats {

/// Sees every value in one column, and picks the narrowest type that changes none of them: `00710`, `+1`, `0E12` and
/// ` 5` stay text. Nulls are not shown to it. It knows only plain spellings (`-1234.5`, `2024-01-31`).
class ValueGuess {
 public:
  /// A value from a file that has no types: a CSV cell, XML text.
  void see_text(std::string_view text);
  /// A value that the file marks as text. It may be a date or time, but never a number or bool.
  void see_string(std::string_view text);
  /// A value that the file marks as a number, in JSON's spelling.
  void see_number(std::string_view text);
  /// A value that the file marks as a bool, bytes, a date or a time.
  void see_kind(Kind kind);
  void merge(const ValueGuess& other);

  bool empty() const { return kinds_ == 0; }
  /// `text` if it saw nothing, and `mixed` if the values have no type in common.
  Type type(Kind mixed = Kind::Text) const;
  /// Whether it saw nothing but what a file marks as text.
  bool only_strings() const { return !saw_unquoted_; }

 private:
  void add(Kind kind) { kinds_ |= 1U << static_cast<unsigned>(kind); }
  bool has(Kind kind) const { return kinds_ >> static_cast<unsigned>(kind) & 1U; }
  bool see_digits(std::string_view text, bool marked);
  Type number_type(Kind mixed) const;

  uint32_t kinds_ = 0;
  int whole_digits_ = 0;
  int least_scale_ = INT32_MAX;
  int most_scale_ = 0;
  bool fits_float_ = true;
  bool saw_unquoted_ = false;
};

/// The same for one place in a nested document: it merges the shapes of all that stand there.
class ShapeGuess {
 public:
  /// How a format settles what one type cannot hold.
  enum class Style : uint8_t {
    /// Values of different kinds, or an object with a repeated key, give `json`. Objects whose keys are data give
    /// `{ *: T }`.
    Json,
    /// A name that repeats in one record gives a list. A value where there are also fields becomes the field `#text`.
    Markup,
  };

  struct Member {
    std::string name;
    std::unique_ptr<ShapeGuess> guess;
    uint64_t count = 0;    ///< How often it occurs in all.
    bool repeats = false;  ///< Whether it occurs twice in one record.
    uint64_t last_record = 0;
  };

  explicit ShapeGuess(Style style) : style_(style) {}

  /// For a value that is not nested.
  ValueGuess& value() { return value_; }
  /// Notes a list, and gives the guess for its items.
  ShapeGuess& see_list();
  /// Starts a record. One that never has a field counts for nothing in `Markup`.
  void see_record() { ++records_; }
  /// Notes a field of the latest record. The result is valid until the next call on this guess.
  ShapeGuess& see_field(std::string_view name);
  void merge(const ShapeGuess& other);
  void merge_all_but_items(const ShapeGuess& other);

  /// In the order of first appearance.
  const std::vector<Member>& members() const { return members_; }
  uint64_t records() const { return records_; }
  /// Null if no list was seen.
  const ShapeGuess* items() const { return items_.get(); }
  Type type() const;

 private:
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Member& member(std::string_view name);
  void merge_members_into_one();
  bool keys_are_data() const;
  Type json_type(int depth) const;
  Type markup_type() const;

  Style style_;
  ValueGuess value_;
  uint64_t records_ = 0;
  std::vector<Member> members_;
  std::unordered_map<std::string, size_t, NameHash, std::equal_to<>> positions_;
  size_t next_member_ = 0;
  std::unique_ptr<ShapeGuess> items_;
  /// Stands for all members once there are too many names to keep.
  std::unique_ptr<ShapeGuess> any_member_;
};

}  // namespace tenon::formats
