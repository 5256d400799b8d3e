#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plan/expression.h"

namespace tenon::plan {

/// A name for each item of a list.
struct Binder {
  std::string name;
  Slot slot = no_slot;
  /// Where `origin(name)` is used: gets a value of `origin_type()`, which is null unless the item came from a file.
  Slot origin = no_slot;
};

/// `{ source: text, file: text, line: int, record: text }`
const Type& origin_type();

struct From {
  Binder item;
  Expr input;
};

enum class JoinKind : uint8_t { Inner, Left, Right, Full, Semi, Anti, Lookup, Nest };

struct Join {
  JoinKind kind = JoinKind::Inner;
  Binder item;
  Expr input;
  /// The checker puts all of `on` here. `optimize` moves its equalities to the keys, and leaves the rest, if any.
  std::optional<Expr> condition;
  /// For `nest`: the list of matches, which the name means after the step.
  Slot matches = no_slot;
  /// Pairs of one type. With none, all pairs of rows are compared.
  std::vector<Expr> left_keys;
  std::vector<Expr> right_keys;
};

struct Where {
  Expr condition;
};

struct Let {
  std::string name;
  Slot slot = no_slot;
  Expr value;
};

struct Require {
  Expr condition;
  Expr message;
};

struct Limit {
  /// An int that reads no name of its own query.
  Expr count;
};

/// Afterwards only the slots bound here, and those from outside the query, can be read.
struct Group {
  /// An earlier name, which becomes the list of its values.
  struct Collected {
    std::string name;
    Type item;
    Slot before = no_slot;
    Slot after = no_slot;
  };
  /// What `optimize` makes of `sum(…)` and its like over a collected name: `steps` and `value` run on the rows
  /// before the group, and the accumulator of `binding` folds the values.
  struct Aggregate {
    std::string name;
    Location at;
    Slot slot = no_slot;
    std::vector<Step> steps;
    Expr value;
    std::shared_ptr<const functions::Binding> binding;
  };

  /// Where a key is a call of `window`, a group is yielded once `time` passes the key plus `lifetime`. A nested query
  /// takes no notice of it.
  struct Window {
    size_t key = 0;
    Expr time;
    int64_t lifetime = 0;
  };

  /// None for `group all`, which gives one row even for no input.
  std::vector<Let> keys;
  std::vector<Collected> collected;
  std::vector<Aggregate> aggregates;
  std::optional<Window> window;
};

struct Order {
  struct Key {
    Expr value;
    bool descending = false;
  };
  std::vector<Key> keys;
  /// Set by `optimize` where a `limit` follows.
  std::optional<int64_t> top;
};

struct Distinct {
  std::vector<Expr> keys;
};

/// The checker lifts `row_number()` and its like out of a step into one of these just before it, so that they see
/// every row. An entry may read the slots of earlier entries.
struct Running {
  enum class Kind : uint8_t { RowNumber, Previous, LastSeen, Sum };
  struct Entry {
    Kind kind = Kind::RowNumber;
    Location at;
    Slot slot = no_slot;
    /// None for `RowNumber`. For `Sum` it already has the type of the result.
    std::optional<Expr> value;
  };
  std::vector<Entry> entries;
};

struct Pause {
  int64_t microseconds = 0;
};

/// Afterwards only the parts can be read. It stands only in a flow.
struct Extract {
  /// `earlier` reads only that earlier part, and `own` only the row at hand. They have one type.
  struct Equality {
    size_t part = 0;
    Expr earlier;
    Expr own;
  };
  struct Part {
    std::string name;
    Slot slot = no_slot;
    Expr value;
    std::optional<Expr> condition;
    Expr time;
    /// In the order of the earlier parts.
    std::vector<Equality> equalities;
  };
  enum class Duplicates : uint8_t { Queue, Newest, Oldest };

  std::vector<Part> parts;
  int64_t within = 0;
  bool timeouts = false;
  Duplicates duplicates = Duplicates::Queue;
  size_t buffer = 0;
};

struct Step {
  /// The `name:` before it, if any.
  std::string label;
  Location at;
  std::variant<From, Join, Where, Let, Require, Limit, Group, Order, Distinct, Running, Pause, Extract> action;
};

}  // namespace tenon::plan
