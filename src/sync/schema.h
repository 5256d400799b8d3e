#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "sync/image.h"

namespace tenon::sync {

/// One `attribute=value` in the first part of a DN.
struct NamingValue {
  std::string_view name;
  std::string value;
  /// Its place, if the sync names that attribute.
  std::optional<uint32_t> attribute;
};

/// The attributes that a sync names, and how the target compares their values. The DN is one more, after the others.
class Schema {
 public:
  Schema(Target& target, std::span<const Field> attributes, size_t key_count);

  std::span<const Field> attributes() const { return fields_; }
  size_t size() const { return fields_.size(); }
  size_t key_count() const { return key_count_; }
  bool is_directory() const { return is_directory_; }
  bool has_equality(size_t attribute) const { return known_[attribute].has_equality; }

  /// Appends what is the same for all equal values.
  void append_form(size_t attribute, Cell value, std::string& form) const;
  /// The same for a whole key.
  void make_key_form(Cells key, std::string& form) const;

  /// Changes the attribute as the target would, so a value that stays keeps its spelling. False if nothing changes.
  bool modify(Image& image, size_t attribute, Modification::Kind kind, Cells values);
  bool contains(size_t attribute, Cells values, Cell value);

  /// The same for all equal DNs. It begins with that of each ancestor, and each part ends in `part_end`.
  std::string name_form(std::string_view dn);
  static constexpr char part_end = '\1';
  /// Empty if it is no DN. The names point into it.
  std::vector<NamingValue> naming_values(std::string_view dn);

 private:
  Cell form_of(size_t attribute, Cell value);
  /// Those of the values that equal none of the others.
  std::vector<Cell> without(size_t attribute, Cells values, Cells others);
  void drop_repeats(size_t attribute, std::vector<Cell>& values);

  Target& target_;
  std::span<const Field> fields_;
  size_t key_count_;
  bool is_directory_;
  std::vector<Attribute> known_;

  /// For each attribute, the forms that have been needed. Both sides are in `arena_`.
  std::vector<std::unordered_map<Cell, Cell>> forms_;
  Arena arena_;
  std::map<std::string, std::string, std::less<>> parent_forms_;
  std::map<std::string, std::optional<uint32_t>, std::less<>> naming_attributes_;
};

/// The first part of a DN, and all after its comma.
std::pair<std::string_view, std::string_view> split_dn(std::string_view dn);

}  // namespace tenon::sync
