#pragma once

#include <optional>
#include <string>

#include "sync/entries.h"
#include "sync/rules.h"

namespace tenon::sync {

/// Applies what the rules said of a row to that row's entry.
class Drafter {
 public:
  struct Row {
    /// Its place in the verdicts.
    uint32_t place;
    uint32_t entry;
    bool is_delete;
    /// Empty for an entry that has no row.
    Cells key;
    /// The value of the `dn` clause, which is empty for a null. Nothing where there is no clause.
    std::optional<Cell> dn;
  };

  Drafter(Schema& schema, Entries& entries, std::string base);

  /// Gives why the entry cannot be as the rules say, and then changes nothing.
  std::optional<std::string> apply(const Verdicts& verdicts, const Row& row);

 private:
  /// False if no action sets anything.
  bool apply_effects(const Verdicts& verdicts, uint32_t place);
  std::optional<std::string> find_problem(const Row& row);
  std::optional<std::string> name_entry(const Row& row);
  void follow_name(const Row& row, bool is_renamed);
  void keep_differences(const Row& row);

  Schema& schema_;
  Entries& entries_;
  std::string base_;
  std::string base_form_;

  bool is_new_ = false;
  Image before_;
  Image wanted_;
  /// For each attribute and the DN: the last rule that changed it, and whether any replaced it.
  std::u16string rules_;
  std::vector<uint8_t> is_replaced_;
  uint16_t first_setter_ = 0;
  bool is_changed_ = false;
  // What `wanted_` may point into.
  std::string default_dn_;
  std::vector<NamingValue> naming_;
  std::vector<Cell> cells_;
  std::string packed_;
};

}  // namespace tenon::sync
