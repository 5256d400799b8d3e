#include "simd/dispatch.h"

#include <cstdlib>
#include <string_view>

namespace tenon::simd {
namespace {

Instructions detect_instructions() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("pclmul") || !__builtin_cpu_supports("aes"))
    return Instructions::Plain;
  const bool wide = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  return wide ? Instructions::Avx2 : Instructions::Sse4;
#else
  return Instructions::Plain;
#endif
}

}  // namespace

bool is_turned_off() {
  static const bool off = [] {
    const char* setting = std::getenv("TENON_SIMD");
    return setting && std::string_view(setting) == "off";
  }();
  return off;
}

Instructions instructions() {
  static const Instructions best = is_turned_off() ? Instructions::Plain : detect_instructions();
  return best;
}

}  // namespace tenon::simd
