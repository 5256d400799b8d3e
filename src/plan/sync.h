#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/expression.h"

namespace tenon::plan {

/// What `unique` and `dn_of` call. The sync that is running fills it in. The arguments begin with the entry's number.
struct SyncCalls {
  std::function<const Column&(functions::Call& call, uint32_t attribute)> unique;
  /// `syncs` names those whose entries are searched, in order.
  std::function<const Column&(functions::Call& call, std::span<const std::string> syncs)> dn_of;
};

/// What a sync adds to its flow. The flow's row holds the keys, then a feed's event, then the `carried` names. All the
/// expressions here are worked out once that row is paired with an entry, in the slots of the flow.
struct Sync {
  /// A move is also an update.
  enum Event : uint8_t { Insert = 1, Update = 2, Move = 4, Delete = 8 };
  /// In the order of their bits.
  static constexpr std::array<std::string_view, 4> event_names = {"insert", "update", "move", "delete"};
  /// Stands for the DN where an attribute is named.
  static constexpr uint32_t dn_attribute = UINT32_MAX;

  struct Action {
    enum class Kind : uint8_t { Let, Set, Add, Remove, Abort, Stop, Delete };
    enum class Guard : uint8_t { None, UnlessNull, UnlessEmpty, UnlessBlank, When };

    Kind kind = Kind::Set;
    Location at;
    uint32_t attribute = 0;
    /// For `Let`.
    Slot slot = no_slot;
    /// One value of the attribute's type, or in a directory a list of them. `clear` is a `Set` with none.
    std::optional<Expr> value;
    Guard guard = Guard::None;
    std::optional<Expr> condition;
    std::optional<Expr> otherwise;
    bool clears_otherwise = false;
  };

  struct Rule {
    std::string title;
    Location at;
    uint8_t events = 0;
    std::optional<Expr> condition;
    std::vector<Action> actions;
  };

  /// One `changed(x)`.
  struct Watch {
    /// `x` as it is written, under which the state keeps it.
    std::string text;
    /// Text that stands for the value.
    Expr digest;
    /// Gets the answer.
    Slot slot = no_slot;
  };

  /// In a test: a list with one attribute's values for each entry that is there before the run.
  struct Given {
    uint32_t attribute = 0;
    Value values;
  };

  bool is_directory = false;
  bool is_feed = false;
  bool is_adaptive = true;
  bool uses_unique = false;
  bool uses_dn_of = false;

  /// Those that the script names, each with the type of one value. The first `key_count` are the key.
  std::vector<Field> attributes;
  size_t key_count = 0;
  std::vector<Slot> carried;

  Slot entry_slot = no_slot;
  Slot event_slot = no_slot;
  /// `no_slot` if nothing reads `existing`.
  Slot existing_slot = no_slot;
  /// The type of `existing`, and of a test's entries, and the attribute behind each of its fields.
  Type entry;
  std::vector<uint32_t> entry_attributes;

  /// The `let` steps that need the entry, as they use `unique` or `dn_of`.
  std::vector<Let> late_lets;
  std::optional<Expr> dn;
  std::vector<Watch> watches;
  std::vector<Rule> rules;
  std::shared_ptr<SyncCalls> calls = std::make_shared<SyncCalls>();

  std::vector<Given> given;
  /// In a test: the source that yields the entries after the run.
  std::optional<size_t> result_source;
};

struct Flow;

/// Visits the expressions of the flow's sync, if it has one.
void for_each_formula(const Flow& flow, const std::function<void(Expr&)>& visit);

}  // namespace tenon::plan
