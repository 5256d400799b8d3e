#include <algorithm>
#include <numeric>

#include "functions/catalog.h"
#include "functions/ordering.h"
#include "values/gather.h"
#include "values/utf8.h"

namespace tenon::functions {
namespace {

using Items = std::span<uint32_t>;

/// `arrange` reorders the numbers of one list's items, and says how many from the front stay.
template <class Arrange>
const Column& rearrange(Call& call, const FlatItems& flat, Arrange arrange) {
  const Items order = all_rows(call.arena, flat.items->size);
  Range* ranges = call.arena.allocate<Range>(call.rows);
  for (size_t row = 0; row < call.rows; ++row) {
    const Range list = flat.ranges[row];
    ranges[row] = {list.begin, static_cast<uint32_t>(arrange(order.subspan(list.begin, list.size)))};
  }
  return make_list(call.arena, call.rows, ranges, gather(call.arena, *flat.items, order), call.arguments[0]->nulls);
}

/// Items with equal keys keep their order.
void sort_by_key(Items items, const Text* keys) {
  std::sort(items.begin(), items.end(), [keys](uint32_t a, uint32_t b) {
    const int order = keys[a].compare(keys[b]);
    return order ? order < 0 : a < b;
  });
}

Kernel compile_sort(const Settings& settings) {
  return [descending = settings.find("descending")->as_bool()](Call& call) -> const Column& {
    const FlatItems flat = flatten_items(call.arena, *call.arguments[0]);
    return rearrange(call, flat, [keys = keys_of(call.arena, *flat.items, descending)](Items items) {
      sort_by_key(items, keys);
      return items.size();
    });
  };
}

const Column& distinct_items(Call& call) {
  const FlatItems flat = flatten_items(call.arena, *call.arguments[0]);
  const Text* keys = keys_of(call.arena, *flat.items);
  std::vector<uint32_t> slots;
  return rearrange(call, flat, [&](Items items) {
    slots.assign(std::bit_ceil(2 * items.size()), no_row);
    size_t kept = 0;
    for (const uint32_t item : items) {
      for (size_t place = std::hash<Text>()(keys[item]);; ++place) {
        uint32_t& slot = slots[place & (slots.size() - 1)];
        if (slot == no_row) items[kept++] = slot = item;
        if (is_equal(keys[slot], keys[item])) break;
      }
    }
    return kept;
  });
}

Text reverse_text(Arena& arena, Text s) {
  char* out = arena.allocate<char>(s.size());
  for (size_t at = 0, size = 0; at < s.size(); at += size) {
    size = code_point_size(s[at]);
    for (size_t i = 0; i < size; ++i) out[s.size() - at - size + i] = s[at + i];
  }
  return {out, s.size()};
}

Kernel bind_reverse(Site& site) {
  site.binding.result = site.type(0);
  if (site.kind(0) == Kind::Text) return site.each_row([](Arena& arena, Text s) { return reverse_text(arena, s); });
  return +[](Call& call) -> const Column& {
    return rearrange(call, flatten_items(call.arena, *call.arguments[0]), [](Items items) {
      std::ranges::reverse(items);
      return items.size();
    });
  };
}

const Column& flatten_lists(Call& call) {
  const FlatItems outer = flatten_items(call.arena, *call.arguments[0]);
  const FlatItems inner = flatten_items(call.arena, *outer.items);
  Range* ranges = call.arena.zeros<Range>(call.rows);
  for (size_t row = 0; row < call.rows; ++row) {
    const Range lists = outer.ranges[row];
    if (lists.size == 0) continue;
    const uint32_t begin = inner.ranges[lists.begin].begin;
    ranges[row] = {begin, inner.ranges[lists.end() - 1].end() - begin};
  }
  return make_list(call.arena, call.rows, ranges, *inner.items, call.arguments[0]->nulls);
}

const Column& make_ranges(Call& call) {
  size_t total = 0;
  const Column& lists = map_rows(call, [&](Row& row, int64_t first, int64_t last) -> Range {
    const Int128 size = std::max<Int128>(0, Int128{last} - first + 1);
    if (size > max_list_items) {
      return row.fail(codes::overflow, "range({}, {}) has more than {} items", first, last, max_list_items);
    }
    return {static_cast<uint32_t>(std::exchange(total, total + size)), static_cast<uint32_t>(size)};
  });
  if (total > 16 * max_list_items) {
    throw Failure(codes::limit_exceeded, fmt::format("`range` would make {} items for {} rows", total, call.rows));
  }
  int64_t* items = call.arena.allocate<int64_t>(total);
  for (size_t row = 0; row < call.rows; ++row) {
    const Range list = lists.ranges()[row];
    for (uint32_t i = 0; i < list.size; ++i) items[list.begin + i] = call.arguments[0]->ints()[row] + i;
  }
  return make_list(call.arena, call.rows, lists.ranges(), make_column(call.arena, total, items), lists.nulls);
}

const Column& number_items(Call& call) {
  const FlatItems flat = flatten_items(call.arena, *call.arguments[0]);
  const size_t count = flat.items->size;
  int64_t* numbers = call.arena.allocate<int64_t>(count);
  for (const Range list : std::span(flat.ranges, call.rows)) std::iota(numbers + list.begin, numbers + list.end(), 1);
  const Column* fields[] = {&make_column(call.arena, count, numbers), flat.items};
  return make_list(call.arena, call.rows, flat.ranges, make_record(call.arena, count, fields),
                   call.arguments[0]->nulls);
}

}  // namespace

void add_list_functions(Catalog& catalog) {
  catalog.group("Lists");
  catalog.add("distinct(list: [T]) -> [T]", "Without repeats. The first of each stays in its place, a null too.",
              {"distinct([2, 1, 2, null, null]) == [2, 1, null]"}, [](Site& site) -> Kernel {
                site.binding.result = site.type(0);
                return distinct_items;
              });
  catalog.add(
      "sort(list: [T], descending: bool = false) -> [T]", "In order, with nulls last. Records sort field by field.",
      {"sort([3, null, 1]) == [1, 3, null]", "sort([1, null, 3], descending: true) == [3, 1, null]"}, [](Site& site) {
        site.binding.result = site.type(0);
        return site.compile({"descending"}, compile_sort);
      });
  catalog.add("reverse(list: [T] | text) -> T", "The items of a list, or the code points of text, from last to first.",
              {"reverse([1, 2, 3]) == [3, 2, 1]", R"(reverse("abcdé") == "édcba")"}, bind_reverse);
  catalog.add("flatten(lists: [[T]]) -> [T]", "The items of the inner lists, end to end.",
              {"flatten([[1, 2], [], null, [3]]) == [1, 2, 3]"}, [](Site& site) -> Kernel {
                site.binding.result = site.type(0).item().with_required(false);
                return flatten_lists;
              });
  catalog.add(
      "range(first: int, last: int) -> [int]",
      "The ints from `first` to `last`, with both ends, up to 16,777,216 of them. It is empty if `last` is less.",
      {"range(2, 4) == [2, 3, 4]", "is_empty(range(4, 3))"}, [](Site& site) { return site.fallible(make_ranges); });
  catalog.add("numbered(list: [T]) -> [{ n: int, value: T }]", "Each item with its place, counted from 1.",
              {R"(numbered(["a", "b"]) == [{ n: 1, value: "a" }, { n: 2, value: "b" }])"}, [](Site& site) -> Kernel {
                site.binding.result = Type::list(Type::record({{"n", Kind::Int}, {"value", site.type(0).item()}}));
                return number_items;
              });
}

}  // namespace tenon::functions
