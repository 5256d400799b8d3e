#pragma once

#include <optional>
#include <string_view>

#include "check/frame.h"
#include "plan/sync.h"

namespace tenon::check {

/// The attributes or columns that a sync names, which it adds to the plan as they are met. A table's types come from
/// its shape or the catalogue, and otherwise from the first value that each column is given.
class SyncAttributes {
 public:
  /// Checks the value of the sync's `into`.
  SyncAttributes(Frame& frame, const Node& into, plan::Sync& sync);

  const plan::Endpoint& endpoint() const { return endpoint_; }
  /// Nothing after reporting that the target lacks it.
  std::optional<uint32_t> find(std::string_view name, Location at);
  /// Adds all that the shape or the catalogue has.
  void add_all(Location at);
  /// Converts a value for the attribute.
  Expr fit(uint32_t attribute, Expr value);
  /// Makes text of each column that has no type yet.
  void settle_types();
  /// Gives `Sync::entry` a field for each attribute, and for each of these other spellings.
  void make_entry_type(const std::vector<std::string_view>& spellings);

 private:
  std::optional<Field> look_up(std::string_view name, Location at) const;
  Expr as_directory_value(Expr value);

  Frame& frame_;
  plan::Sync& sync_;
  plan::Endpoint endpoint_;
  /// The declared shape, or else a record with no fields.
  Type shape_ = Type::record({});
};

/// The endpoint that an Into node writes, itself or through a `target`. Null if there is no such target.
const Node* find_endpoint(const project::Scope& scope, const Node& into);

}  // namespace tenon::check
