#pragma once

namespace tenon::simd {

/// Applies `TENON_SIMD=off`, once. A file of Highway kernels calls it before each `HWY_DYNAMIC_DISPATCH`.
void choose_instructions();

}  // namespace tenon::simd
