#include <algorithm>

#include "functions/accumulators.h"
#include "functions/catalog.h"
#include "functions/exact.h"
#include "functions/ordering.h"
#include "values/gather.h"

namespace tenon::functions {
namespace {

/// Treats each list as one group.
Kernel fold_lists(Site& site, std::function<std::unique_ptr<Accumulator>()> make) {
  site.binding.make_accumulator = make;
  return [make = std::move(make)](Call& call) -> const Column& {
    const FlatItems flat = flatten_items(call.arena, *call.arguments[0]);
    const auto accumulator = make();
    accumulator->add(*flat.items, flat.owners, call.rows);
    return accumulator->results(0, call.rows, call.arena, call.faults);
  };
}

Kernel bind_count(Site& site) {
  site.binding.reads_outline_only = true;
  return [counted = fold_lists(site, count_accumulator)](Call& call) -> const Column& {
    const Column& lists = *call.arguments[0];
    if (lists.items->nulls) return counted(call);
    int64_t* counts = call.arena.allocate<int64_t>(call.rows);
    std::transform(lists.ranges(), lists.ranges() + call.rows, counts, [](Range list) { return list.size; });
    return make_column(call.arena, call.rows, counts);
  };
}

Kernel bind_sum(Site& site) {
  const Type item = site.type(0).item();
  site.binding.result = item.is(Kind::Decimal) ? computed_decimal(item.scale()) : Type(item.kind());
  return site.fallible(fold_lists(site, [item] { return sum_accumulator(item); }));
}

Kernel bind_average(Site& site) {
  const Type item = site.type(0).item();
  const int scale = std::max(item.scale(), least_quotient_scale);
  site.binding.result = item.is(Kind::Int) || item.is(Kind::Decimal) ? computed_decimal(scale) : Type(item.kind());
  return site.fallible(fold_lists(site, [item, scale] { return average_accumulator(item, scale); }));
}

/// `choose` gives the item that each list yields, or `no_row`.
template <class Choose>
const Column& choose_items(Call& call, const Range* lists, const Column& items, Choose choose) {
  uint32_t* chosen = call.arena.allocate<uint32_t>(call.rows);
  for (size_t row = 0; row < call.rows; ++row) chosen[row] = lists[row].size ? choose(lists[row], row) : no_row;
  return gather_or_null(call.arena, items, {chosen, call.rows});
}

template <Pick Which>
const Column& pick_items(Call& call) {
  const Column& lists = *call.arguments[0];
  if constexpr (Which == Pick::First || Which == Pick::Last) {
    return choose_items(call, lists.ranges(), *lists.items,
                        [](Range list, size_t) { return Which == Pick::First ? list.begin : list.end() - 1; });
  } else {
    const FlatItems flat = flatten_items(call.arena, lists);
    const Text* keys = keys_of(call.arena, *flat.items, Which == Pick::Greatest);
    return choose_items(call, flat.ranges, *flat.items, [keys](Range list, size_t) {
      return static_cast<uint32_t>(std::min_element(keys + list.begin, keys + list.end()) - keys);
    });
  }
}

template <Pick Which>
Kernel bind_pick(Site& site) {
  const Type item = site.binding.result = site.type(0).item().with_required(false);
  if (item.is_nested()) return pick_items<Which>;
  Kernel folded = fold_lists(site, [item] { return pick_accumulator(item, Which); });
  return Which == Pick::First || Which == Pick::Last ? Kernel(pick_items<Which>) : folded;
}

const Column& nth_items(Call& call) {
  const Column& lists = *call.arguments[0];
  return choose_items(call, lists.ranges(), *lists.items, [places = call.arguments[1]->ints()](Range list, size_t row) {
    return places[row] >= 1 && places[row] <= list.size ? list.begin + static_cast<uint32_t>(places[row]) - 1 : no_row;
  });
}

}  // namespace

void add_aggregates(Catalog& catalog) {
  catalog.group("Lists");
  catalog.add("count(list: [any]) -> int", "The number of items that are not null. A null list has none.",
              {"count([1, null, 3]) == 2", "count(null) == 0"}, bind_count);
  catalog.add("sum(list: [number | duration]) -> T", "The total of the items that are not null, or 0 if there is none.",
              {R"(text(sum([1.10, null, 2])) == "3.10")", "sum([]) == 0"}, bind_sum);
  catalog.add("avg(list: [number | duration]) -> T",
              "The mean of the items that are not null, rounded as `/` does, or null if there is none.",
              {R"(text(avg([1, 2, 2])) == "1.666667")", "avg([]) is null"}, bind_average);
  catalog.add("min(list: [T]) -> T", "The least item that is not null, or null if there is none.",
              {"min([3, null, 2]) == 2"}, bind_pick<Pick::Least>);
  catalog.add("max(list: [T]) -> T", "The greatest item that is not null. Records compare field by field.",
              {R"(max(["a", "b"]) == "b")", R"(max([{ n: 2, s: "a" }, { n: 1, s: "b" }]).s == "a")"},
              bind_pick<Pick::Greatest>);
  catalog.add("any(list: [bool]) -> bool", "Whether some item is true. Over no items it is false.",
              {"any([false, null, true])", "not any([])"},
              [](Site& site) { return fold_lists(site, [] { return logic_accumulator(false); }); });
  catalog.add("all(list: [bool]) -> bool", "Whether no item is false. Over no items it is true.",
              {"all([true, null])", "all([])"},
              [](Site& site) { return fold_lists(site, [] { return logic_accumulator(true); }); });
  catalog.add("first(list: [T]) -> T", "The first item, even if it is null. An empty list gives null.",
              {"first([7, 8]) == 7", "first([null, 8]) is null"}, bind_pick<Pick::First>);
  catalog.add("last(list: [T]) -> T", "The last item, even if it is null. An empty list gives null.",
              {"last([7, 8]) == 8"}, bind_pick<Pick::Last>);
  catalog.add("nth(list: [T], n: int) -> T", "The item in place `n`, counted from 1, or null if there is none.",
              {"nth([7, 8], 2) == 8", "nth([7, 8], 3) is null"}, [](Site& site) -> Kernel {
                site.binding.result = site.type(0).item().with_required(false);
                return nth_items;
              });
}

}  // namespace tenon::functions
