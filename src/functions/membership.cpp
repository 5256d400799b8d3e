#include "functions/membership.h"

#include <bit>
#include <mutex>

#include "functions/coercion.h"
#include "functions/ordering.h"
#include "values/gather.h"

namespace tenon::functions {
namespace {

/// Up to this many items, a search from the front is quicker than hashing.
constexpr size_t most_scanned = 12;

/// The items of one list. It refers only to its arena.
class ItemSet {
 public:
  ItemSet(Arena& arena, const Column& lists) {
    const Column& items = slice(arena, *lists.items, lists.ranges()[0].begin, lists.ranges()[0].size);
    const Text* keys = keys_of(arena, items);
    mask_ = std::bit_ceil(2 * size_t{items.size}) - 1;
    slots_ = arena.zeros<Text>(mask_ + 1);
    for (size_t item = 0; item < items.size; ++item) {
      has_null_ |= items.is_null(item);
      slot_for(keys[item]) = keys[item];
    }
  }

  const Column& search(Call& call) const {
    const Text* keys = keys_of(call.arena, *call.arguments[0]);
    const Column* key_column = &make_column(call.arena, call.rows, keys, any_null(call));
    Call keyed{call.rows, {&key_column, 1}, call.arena, call.faults};
    return map_rows(keyed, [this](Row& row, Text key) -> Bool {
      if (!slot_for(key).empty()) return true;
      return has_null_ ? row.null() : Bool{false};
    });
  }

 private:
  /// No key is empty, so an empty slot is free.
  Text& slot_for(Text key) const {
    for (size_t place = std::hash<Text>()(key);; ++place) {
      if (Text& slot = slots_[place & mask_]; slot.empty() || is_equal(slot, key)) return slot;
    }
  }

  Text* slots_;
  size_t mask_;
  bool has_null_ = false;
};

const Column& scan_lists(Call& call) {
  const Column& lists = *call.arguments[1];
  const bool nested = lists.items->layout == Layout::List || lists.items->layout == Layout::Record;
  const FlatItems flat = nested ? flatten_items(call.arena, lists) : FlatItems{lists.items, lists.ranges()};
  const Column* ranges = &make_column(call.arena, call.rows, flat.ranges, any_null(call));
  Call listed{call.rows, {&ranges, 1}, call.arena, call.faults};
  const Column& items = *flat.items;
  return with_comparable(call.arena, *call.arguments[0], items, [&](auto* wanted, auto* values) -> const Column& {
    return map_rows(listed, [&](Row& row, Range list) -> Bool {
      bool unknown = false;
      for (uint32_t item = list.begin; item < list.end(); ++item) {
        if (items.is_null(item)) {
          unknown = true;
        } else if (is_equal(wanted[row.index], values[item])) {
          return true;
        }
      }
      return unknown ? row.null() : Bool{false};
    });
  });
}

/// The set of a list that is the same all through the run, made by the first block that needs it.
struct KeptSet {
  std::once_flag made;
  Arena arena;
  std::optional<ItemSet> set;
};

}  // namespace

Kernel bind_membership(Site& site) {
  const auto common = common_type(site.type(0), site.type(1).item());
  if (!common) {
    site.reject(std::nullopt,
                fmt::format("`in` cannot look for {} in {}", site.type(0).to_string(), site.type(1).to_string()));
  }
  site.widen(0, *common);
  site.widen(1, Type::list(*common));
  const auto kept = site.constant(1).empty() ? nullptr : std::make_shared<KeptSet>();
  return [kept](Call& call) -> const Column& {
    const Column& lists = *call.arguments[1];
    if (!(kept || lists.constant) || lists.ranges()[0].size <= most_scanned) return scan_lists(call);
    if (!kept) return ItemSet(call.arena, lists).search(call);
    std::call_once(kept->made, [&] { kept->set.emplace(kept->arena, lists); });
    return kept->set->search(call);
  };
}

}  // namespace tenon::functions
