#include "base/secrets.h"
#include "functions/catalog.h"
#include "functions/ordering.h"
#include "values/gather.h"

namespace tenon::functions {
namespace {

template <bool Greatest>
const Column& choose_extremes(Call& call) {
  const Column* best = call.arguments[0];
  for (const Column* next : call.arguments.subspan(1)) {
    const Bool* better = Greatest ? lesser_rows(call.arena, *best, *next) : lesser_rows(call.arena, *next, *best);
    uint32_t* chosen = call.arena.allocate<uint32_t>(call.rows);
    for (uint32_t row = 0; row < call.rows; ++row) {
      chosen[row] = row + (best->is_null(row) || (better[row] && !next->is_null(row))) * best->size;
    }
    const Column* both[] = {best, next};
    best = &gather(call.arena, concatenate(call.arena, both), {chosen, call.rows});
  }
  return *best;
}

template <bool Greatest>
Kernel bind_extreme(Site& site) {
  site.binding.result = site.unify();
  return choose_extremes<Greatest>;
}

const Column& null_if_equal(Call& call) {
  const Column& unwanted = *call.arguments[1];
  Bool* equal = equal_rows(call.arena, *call.arguments[0], unwanted);
  if (unwanted.nulls) {
    for (size_t row = 0; row < call.rows; ++row) equal[row] &= ~unwanted.nulls[row];
  }
  return with_nulls(call.arena, *call.arguments[0], equal);
}

const Column& fail_every_row(Call& call) {
  const Column& messages = *call.arguments[0];
  for (uint32_t row = 0; row < call.rows; ++row) {
    const Text message = messages.is_null(row) ? "`fail` was called" : messages.texts()[row];
    call.faults.push_back({row, codes::requirement_failed, hide_secrets(message)});
  }
  return make_nulls(call.arena, call.rows, Kind::Null);
}

}  // namespace

void add_choices(Catalog& catalog) {
  catalog.group("Numbers");
  catalog.add("least(...values: T) -> T", "The least of the values that are not null, of any one type.",
              {"least(3, null, 1.5) == 1.5"}, bind_extreme<false>);
  catalog.add("greatest(...values: T) -> T", "The greatest of the values that are not null, of any one type.",
              {R"(greatest("a", "c", null) == "c")"}, bind_extreme<true>);
  catalog.group("Choice");
  catalog.add("nullif(x: T, unwanted: T) -> T", "Null if `x` equals `unwanted`, and otherwise `x`.",
              {R"(nullif("n/a", "n/a") is null)", "nullif(1, null) == 1"}, [](Site& site) -> Kernel {
                site.binding.result = site.unify();
                return null_if_equal;
              });
  catalog.add("fail(message: text) -> null", "Makes the row a bad record. It can stand in a branch of any type.",
              {R"(try(if 1 > 0 then fail("too big") else 1) is null)"},
              [](Site& site) { return site.fallible(fail_every_row); });
}

}  // namespace tenon::functions
