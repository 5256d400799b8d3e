#pragma once

#include <cstddef>

// A file of Highway kernels includes this first, and calls each kernel through `TENON_DISPATCH`; see scan.cpp.
// Highway's own dispatcher is in a shared library that takes 4 ms to load, so only its headers are used.

#ifdef __x86_64__
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL)
#define TENON_DISPATCH(kernel) \
  ::tenon::simd::choose(&HWY_STATIC_DISPATCH(kernel), HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel))
#else
#define HWY_COMPILE_ONLY_STATIC
#define TENON_DISPATCH(kernel) HWY_STATIC_DISPATCH(kernel)
#endif

namespace tenon::simd {

enum class Instructions { Plain, Sse4, Avx2 };

/// The best that the machine has, or `Plain` with `TENON_SIMD=off`.
Instructions instructions();
bool is_turned_off();

template <class Kernel, class Sse4, class Avx2>
Kernel choose(Kernel baseline, Sse4 sse4, Avx2 avx2) {
  const Instructions best = instructions();
  const Kernel chosen = best == Instructions::Avx2 ? Kernel{avx2} : best == Instructions::Sse4 ? Kernel{sse4} : nullptr;
  return chosen ? chosen : baseline;
}

}  // namespace tenon::simd
