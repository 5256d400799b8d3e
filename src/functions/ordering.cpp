#include "functions/ordering.h"

namespace tenon::functions {

Bool* equal_rows(Arena& arena, const Column& a, const Column& b) {
  return with_comparable(arena, a, b, [&arena, size = a.size](const auto* left, const auto* right) {
    Bool* answers = arena.allocate<Bool>(size);
    for (size_t row = 0, rows = size; row < rows; ++row) answers[row] = is_equal(left[row], right[row]);
    return answers;
  });
}

Bool* lesser_rows(Arena& arena, const Column& a, const Column& b) {
  return with_comparable(arena, a, b, [&arena, size = a.size](const auto* left, const auto* right) {
    Bool* answers = arena.allocate<Bool>(size);
    for (size_t row = 0, rows = size; row < rows; ++row) answers[row] = is_less(left[row], right[row]);
    return answers;
  });
}

}  // namespace tenon::functions
