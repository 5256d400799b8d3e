#include "functions/membership.h"

#include <bit>
#include <mutex>
#include <numeric>

#include "functions/coercion.h"
#include "functions/ordering.h"
#include "functions/site.h"
#include "values/digits.h"
#include "values/gather.h"

namespace tenon::functions {
namespace {

/// Up to this many items, a search from the front is quicker than hashing.
constexpr size_t most_scanned = 12;

/// A hash table of the items of a list, as bytes that can be copied: a word for the mask, a word for each slot, and the
/// sort keys. A slot is 0, or a key's place and the top of its hash. The bytes are empty for a null list.
class ItemIndex {
 public:
  static Text build(Arena& arena, const Column& lists) {
    if (lists.is_null(0)) return empty_text;
    const Column& items = slice(arena, *lists.items, lists.ranges()[0].begin, lists.ranges()[0].size);
    const std::span keys(keys_of(arena, items), items.size);
    const size_t slots = std::bit_ceil(2 * keys.size());
    size_t size = word * (1 + slots);
    char* bytes =
        arena.reserve(std::transform_reduce(keys.begin(), keys.end(), size, std::plus(), std::mem_fn(&Text::size)));
    std::fill_n(bytes, size, 0);
    store_word(bytes, slots - 1);
    for (const Text key : keys) {
      const Probe probe = ItemIndex({bytes, size}).probe(key, hash_of(key));
      if (probe.found) continue;
      store_word(bytes + probe.slot, (hash_of(key) & ~place_bits) | size);
      size += key.copy(bytes + size, key.size());
    }
    return arena.keep(bytes + size);
  }

  explicit ItemIndex(Text bytes) : bytes_(bytes) {}

  const Column& search(Call& call) const {
    if (bytes_.empty()) return make_nulls(call.arena, call.rows, Kind::Bool);
    const Text null_key = *keys_of(call.arena, make_nulls(call.arena, 1, Kind::Null));
    const bool has_null = probe(null_key, hash_of(null_key)).found;
    const Text* keys = keys_of(call.arena, *call.arguments[0]);
    uint64_t* hashes = call.arena.allocate<uint64_t>(call.rows);
    for (size_t row = 0; row < call.rows; ++row) __builtin_prefetch(&bytes_[slot_of(hashes[row] = hash_of(keys[row]))]);
    return map_rows(call, [&](Row& row) -> Bool {
      if (probe(keys[row.index], hashes[row.index]).found) return true;
      return has_null ? row.null() : Bool{false};
    });
  }

 private:
  static constexpr size_t word = sizeof(uint64_t);
  static constexpr uint64_t place_bits = (uint64_t{1} << 40) - 1;

  struct Probe {
    bool found;
    size_t slot;
  };

  static uint64_t hash_of(Text key) { return std::hash<Text>()(key); }
  size_t slot_of(uint64_t hash) const { return word * (1 + (hash & load_word(bytes_.data()))); }

  Probe probe(Text key, uint64_t hash) const {
    for (uint64_t step = hash;; ++step) {
      const uint64_t entry = load_word(&bytes_[slot_of(step)]);
      // No sort key is a prefix of another.
      const bool found = entry && (entry ^ hash) <= place_bits && bytes_.substr(entry & place_bits).starts_with(key);
      if (found || entry == 0) return {found, slot_of(step)};
    }
  }

  Text bytes_;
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

/// The index of a constant list, made by the first block that needs it.
struct KeptIndex {
  std::once_flag made;
  Arena arena;
  Text bytes;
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
  const auto kept = site.constant(1).empty() ? nullptr : std::make_shared<KeptIndex>();
  return [kept](Call& call) -> const Column& {
    const Column& lists = *call.arguments[1];
    if (!(kept || lists.constant) || lists.ranges()[0].size <= most_scanned) return scan_lists(call);
    if (!kept) return ItemIndex(ItemIndex::build(call.arena, lists)).search(call);
    std::call_once(kept->made, [&] { kept->bytes = ItemIndex::build(kept->arena, lists); });
    return ItemIndex(kept->bytes).search(call);
  };
}

Binding list_indexing(const Type& list) {
  const auto kernel = +[](Call& call) -> const Column& {
    const Text bytes = ItemIndex::build(call.arena, *call.arguments[0]);
    return map_rows(call, [bytes]() { return bytes; });
  };
  return {.arguments = {list}, .result = Kind::Bytes, .kernel = kernel, .can_fail = false};
}

Binding index_search(const Type& item) {
  const auto kernel =
      +[](Call& call) -> const Column& { return ItemIndex(call.arguments[1]->texts()[0]).search(call); };
  return {.arguments = {item, Kind::Bytes}, .result = Kind::Bool, .kernel = kernel, .can_fail = false};
}

}  // namespace tenon::functions
