// Included once for each Highway target, after <hwy/highway.h>.
#if defined(TENON_SIMD_WORD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_SIMD_WORD_INL_H
#undef TENON_SIMD_WORD_INL_H
#else
#define TENON_SIMD_WORD_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>
#include <string_view>

HWY_BEFORE_NAMESPACE();
namespace tenon::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::CappedTag<uint8_t, 64>;

template <class Mask>
HWY_INLINE uint64_t mask_bits(Mask mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(Bytes(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

/// Which of the 64 bytes at `word` equal `byte`.
HWY_INLINE uint64_t match_word(const uint8_t* word, char byte) {
  const auto wanted = hn::Set(Bytes(), static_cast<uint8_t>(byte));
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t at = 0; at < 64; at += hn::Lanes(Bytes()))
    bits |= mask_bits(hn::Eq(hn::LoadU(Bytes(), word + at), wanted)) << at;
  return bits;
}

HWY_INLINE uint64_t non_ascii_word(const uint8_t* word) {
  const auto high = hn::Set(Bytes(), 0x80);
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t at = 0; at < 64; at += hn::Lanes(Bytes()))
    bits |= mask_bits(hn::TestBit(hn::LoadU(Bytes(), word + at), high)) << at;
  return bits;
}

/// Bit `i` becomes the parity of bits 0 to `i`.
HWY_INLINE uint64_t running_parity(uint64_t bits) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || !HWY_ARCH_X86
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
#else
  const hn::Full128<uint64_t> pair;
  return hn::GetLane(hn::CLMulLower(hn::Set(pair, bits), hn::Set(pair, ~uint64_t{0})));
#endif
}

/// Text as words of 64 bytes. The last word is a copy, filled up with `filler`.
class Words {
 public:
  HWY_INLINE Words(std::string_view text, char filler)
      : text_(reinterpret_cast<const uint8_t*>(text.data())), whole_(text.size() / 64), size_((text.size() + 63) / 64) {
    std::memset(last_, filler, sizeof last_);
    text.copy(reinterpret_cast<char*>(last_), 64, whole_ * 64);
  }

  HWY_INLINE size_t size() const { return size_; }
  HWY_INLINE const uint8_t* operator[](size_t word) const { return word < whole_ ? text_ + word * 64 : last_; }

 private:
  const uint8_t* text_;
  size_t whole_;
  size_t size_;
  uint8_t last_[64];
};

}  // namespace tenon::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
