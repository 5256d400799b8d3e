#pragma once

#include <algorithm>
#include <cmath>

#include "functions/rows.h"
#include "simd/short_text.h"
#include "values/sort_key.h"

/// How stored values compare. As in PostgreSQL, NaN equals NaN and is the largest float.
namespace tenon::functions {

template <class T>
bool is_equal(T a, T b) {
  return a == b;
}
inline bool is_equal(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }
inline bool is_equal(Text a, Text b) { return simd::equal(a, b); }

template <class T>
bool is_less(T a, T b) {
  return a < b;
}
inline bool is_less(double a, double b) { return !std::isnan(a) && !(a >= b); }

/// For each row, text that compares as the value does, with null last.
inline const Text* keys_of(Arena& arena, const Column& column, bool descending = false) {
  const KeyPart part{&column, descending};
  return sort_keys(arena, {&part, 1}, column.size);
}

/// Calls `visit` with arrays that compare as the rows of two columns of one type do, where neither is null.
template <class Visit>
decltype(auto) with_comparable(Arena& arena, const Column& a, const Column& b, Visit visit) {
  switch (a.layout) {
    case Layout::Int:
      return visit(a.ints(), b.ints());
    case Layout::Decimal:
      return visit(a.decimals(), b.decimals());
    case Layout::Float:
      return visit(a.floats(), b.floats());
    case Layout::Text:
      return visit(a.texts(), b.texts());
    default:
      return visit(keys_of(arena, a), keys_of(arena, b));
  }
}

/// For each row of two columns of one type. Where either is null, the answer means nothing.
Bool* equal_rows(Arena& arena, const Column& a, const Column& b);
Bool* lesser_rows(Arena& arena, const Column& a, const Column& b);

}  // namespace tenon::functions
