#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace tenon::sync {

/// One value of an attribute. Text and bytes are themselves, and so is every value of a directory. A table's other
/// types are held as `sync/cells.h` says. A null is no cell at all.
using Cell = std::string_view;
using Cells = std::span<const Cell>;

/// What a target knows of an attribute or column.
struct Attribute {
  /// As the target spells it. Names that mean the same, such as `CN` and `commonName`, give the same one.
  std::string name;
  /// Appends the form that is the same for all values that the target takes as equal. Empty if they compare byte for
  /// byte. It is called only for keys, and for values whose bytes differ.
  std::function<void(Cell value, std::string& form)> normalize;
  /// False where the server cannot add or remove one value, as it has no matching rule: all are then replaced.
  bool has_equality = true;
};

/// Which entries to read, and what of them.
struct Search {
  /// Each has the type of one value. The first `key_count` are the key.
  std::span<const Field> attributes;
  size_t key_count = 1;
  /// If not empty: only the entries with these keys, of `key_count` cells each, are needed. Others may come too.
  Cells keys;
};

/// Gets an entry's DN (empty in a table) and the values of each attribute searched for. They last only for the call.
using EntryVisitor = std::function<void(std::string_view dn, std::span<const Cells> values)>;

struct Modification {
  enum class Kind : uint8_t { Replace, Add, Remove };
  Kind kind = Kind::Replace;
  /// Its place among the attributes.
  uint32_t attribute = 0;
  /// Replacing with none clears the attribute, whether or not it is there.
  std::vector<Cell> values;
};

/// One request to the target.
struct Write {
  enum class Kind : uint8_t { Insert, Modify, Rename, Delete };
  Kind kind = Kind::Insert;
  /// How a table finds the row.
  std::vector<Cell> key;
  /// How a directory finds the entry.
  std::string_view dn;
  /// For `Insert`, a `Replace` for each attribute that has values, with the key. A directory adds its `classes:`, and
  /// the values in the DN's first part, where they are missing.
  std::vector<Modification> modifications;
  /// For `Rename`: the whole new DN, perhaps under another parent, and whether the old first part's values stay.
  std::string_view new_dn;
  bool keeps_old_values = false;
};

/// A table or a directory, as a sync sees it. One thread at a time uses it. Errors are thrown as `Failure`, and hold no
/// value of an attribute. The sync itself orders the writes: parents before children, and names freed before reuse.
class Target {
 public:
  virtual ~Target() = default;

  /// Throws if the target has no such attribute. For "dn", a directory says how DNs compare.
  virtual Attribute attribute(std::string_view name) = 0;
  /// The DN under which a new entry goes by default; empty for a table.
  virtual std::string base() const = 0;

  /// Also gives the entries that have no key. A result that is cut short must throw.
  virtual void read(const Search& search, const EntryVisitor& visit) = 0;

  /// No write of one call depends on another, so several may be in flight; all have ended when it returns. `done` gets
  /// the place of each that succeeded. After a failure it starts no more, awaits the rest, and throws.
  virtual void write(std::span<const Field> attributes, size_t key_count, std::span<const Write> writes,
                     const std::function<void(size_t place)>& done) = 0;
  /// True where writes are seen at once. Otherwise they wait for `commit`, and are undone without it.
  virtual bool is_direct() const = 0;
  /// Does all that can still fail short of the commit.
  virtual void prepare() {}
  virtual void commit() = 0;
};

}  // namespace tenon::sync
