#include "functions/catalog.h"
#include "functions/coercion.h"
#include "functions/exact.h"
#include "functions/membership.h"
#include "functions/ordering.h"

namespace tenon::functions {
namespace {

/// Every comparison is `==` or `<`, with its sides swapped or its answer inverted.
struct Relation {
  bool ordered;
  bool swapped;
  bool inverted;
};

const Column& compare(Call& call, Relation relation) {
  const Column& a = *call.arguments[relation.swapped];
  const Column& b = *call.arguments[!relation.swapped];
  Bool* answers = relation.ordered ? lesser_rows(call.arena, a, b) : equal_rows(call.arena, a, b);
  const size_t rows = call.rows;
  const uint8_t* nulls = any_null(call);
  if (nulls) {
    for (size_t row = 0; row < rows; ++row) answers[row] = (answers[row] ^ relation.inverted) & ~nulls[row];
  } else if (relation.inverted) {
    for (size_t row = 0; row < rows; ++row) answers[row] ^= 1;
  }
  return make_column(call.arena, rows, answers, nulls);
}

[[noreturn]] void reject_comparison(const Site& site) {
  const size_t text = site.kind(1) == Kind::Text;
  const Type& other = site.type(1 - text);
  std::string hint;
  if (site.kind(text) == Kind::Text && !other.is_nested()) {
    hint = fmt::format("convert the text with `{}(…)`", kind_name(other.kind()));
  } else if (site.type(0).is(Kind::List) != site.type(1).is(Kind::List)) {
    hint = "to look for a value in a list, write `x in list`";
  }
  site.reject(std::nullopt,
              fmt::format("{} cannot be compared with {}", site.type(0).to_string(), site.type(1).to_string()), hint);
}

Kernel bind_relation(Site& site, Relation relation) {
  const auto common = common_type(site.type(0), site.type(1));
  if (!common) reject_comparison(site);
  const auto fits = [&](size_t i) {
    return site.kind(i) == Kind::Null || whole_digits(site.type(i)) <= whole_digits(*common);
  };
  if (!common->is(Kind::Decimal) || (fits(0) && fits(1))) {
    site.unify();
    return [relation](Call& call) -> const Column& { return compare(call, relation); };
  }
  // No decimal holds both sides, and a comparison must not overflow.
  for (const size_t i : {0, 1}) site.widen(i, as_decimal(site.type(i)));
  return site.each_row([relation, left = site.type(0).scale(), right = site.type(1).scale()](Int128 a, Int128 b) {
    const int order = compare_decimals(a, left, b, right);
    return (!relation.ordered ? order == 0 : relation.swapped ? order > 0 : order < 0) != relation.inverted;
  });
}

template <bool Ordered, bool Swapped, bool Inverted>
Kernel bind_comparison(Site& site) {
  return bind_relation(site, {Ordered, Swapped, Inverted});
}

Kernel bind_differs(Site& site) {
  return [unequal = bind_comparison<false, false, true>(site)](Call& call) -> const Column& {
    const Column& known = unequal(call);
    if (!known.nulls) return known;
    Bool* answers = call.arena.allocate<Bool>(call.rows);
    for (size_t row = 0; row < call.rows; ++row) {
      answers[row] = known.bools()[row] | (call.arguments[0]->is_null(row) != call.arguments[1]->is_null(row));
    }
    return make_column(call.arena, call.rows, answers);
  };
}

Kernel bind_is_null(Site& site) {
  site.binding.reads_outline_only = true;
  return +[](Call& call) -> const Column& {
    const uint8_t* nulls = call.arguments[0]->nulls;
    return make_column(call.arena, call.rows, nulls ? nulls : call.arena.zeros<Bool>(call.rows));
  };
}

}  // namespace

void add_comparisons(Catalog& catalog) {
  catalog.group("Operators");
  catalog.add("==(a: T, b: T) -> bool",
              "Whether the values are equal, or null if either is null. Lists and records compare item by item, and "
              "there null equals null.",
              {"1 == 1.00", "[1, null] == [1, null]", "(1 == null) is null"}, bind_comparison<false, false, false>);
  catalog.add("!=(a: T, b: T) -> bool", "Whether the values are not equal, or null if either is null.",
              {R"("a" != "A")"}, bind_comparison<false, false, true>);
  catalog.add("<(a: T, b: T) -> bool",
              "Less than. Text compares by code point, false comes before true, and NaN is the largest float.",
              {R"("Z" < "a")", "[1, 2] < [1, 3]"}, bind_comparison<true, false, false>);
  catalog.add("<=(a: T, b: T) -> bool", "Less than or equal.", {"2 <= 2.0"}, bind_comparison<true, true, true>);
  catalog.add(">(a: T, b: T) -> bool", "Greater than.", {"1h > 59m"}, bind_comparison<true, true, false>);
  catalog.add(">=(a: T, b: T) -> bool", "Greater than or equal.", {"1e3 >= 1000"}, bind_comparison<true, false, true>);
  catalog.add("in(x: T, list: [T]) -> bool",
              "Written `x in list` or `x not in list`. Whether an item equals `x`. As in SQL, it is null if none does "
              "and one is null.",
              {"2 in [1, 2]", R"("c" not in ["a", "b"])", "(3 in [1, null]) is null"}, bind_membership);
  catalog.add("is null(x: any) -> bool", "Written `x is null` or `x is not null`. It is never null itself.",
              {"null is null", R"("" is not null)"}, bind_is_null);
  catalog.add("not(x: bool) -> bool", "Written `not x`. True for false, false for true, and null for null.",
              {"not false"}, per_row([](Bool x) { return !x; }));
  catalog.group("Tests");
  catalog.add("differs(a: T, b: T) -> bool", "Like `!=`, but never null: null differs from every value but null.",
              {"differs(1, null)", "not differs(null, null)"}, bind_differs);
}

}  // namespace tenon::functions
